package forecast

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Fit gives every task its walk-forward R1, R2 and admission: a forecast sees
// the outcomes with r ≤ t, whenever they were stored.
func Fit(d *Dataset, s Settings) *Baselines { return fit(d, s, false) }

// FitAsStored is Fit for a live study, where an outcome is known only once it
// is stored. History and replayed tasks take their turn when their outcome is
// stored, so loading them never changes a baseline that was already frozen.
func FitAsStored(d *Dataset, s Settings) *Baselines { return fit(d, s, true) }

// event is the forecast or the resolution of an item: an index into Tasks, or
// the complement of one into Baselines.Past.
type event struct {
	effective, nominal Instant
	item               int32
	// turn numbers the item within its stratum.
	turn int32
}

func (e event) compare(o event) int {
	if e.effective != o.effective {
		return cmp.Compare(e.effective, o.effective)
	}
	return cmp.Compare(e.nominal, o.nominal)
}

type fitter struct {
	d        *Dataset
	b        *Baselines
	s        Settings
	asStored bool
}

func fit(d *Dataset, s Settings, asStored bool) *Baselines {
	b := &Baselines{Source: Fitted, Offset: make([]int32, len(d.Tasks)), Admitted: make([]bool, len(d.Tasks))}
	items := make([][]int32, len(d.Strata))
	size := 0
	for i := range d.Tasks {
		stratum := d.Tasks[i].Stratum
		b.Offset[i] = int32(size)
		size += len(d.Strata[stratum].Answers)
		items[stratum] = append(items[stratum], int32(i))
	}
	b.R1, b.R2 = make([]float64, size), make([]float64, size)

	b.Past = joinHistory(d)
	for i, past := range b.Past {
		items[past.Stratum] = append(items[past.Stratum], ^int32(i))
	}
	f := fitter{d, b, s, asStored}
	InParallel(len(d.Strata), maxWorkers, func(i int) { f.walk(len(d.Strata[i].Answers), items[i]) })
	return b
}

// joinHistory puts each outcome of history into every stratum of its type that has its answer.
func joinHistory(d *Dataset) (joined []PastBaseline) {
	ofType := map[string][]int32{}
	for i, stratum := range d.Strata {
		ofType[stratum.Type] = append(ofType[stratum.Type], int32(i))
	}
	for i := range d.History {
		past := &d.History[i]
		for _, stratum := range ofType[past.Type] {
			if _, ok := slices.BinarySearch(d.Strata[stratum].Answers, past.Answer); ok {
				joined = append(joined, PastBaseline{History: int32(i), Stratum: stratum})
			}
		}
	}
	return joined
}

// taskOf gives an item as a task. History counts as issued one horizon before it resolved.
func taskOf(d *Dataset, b *Baselines, item int32) Task {
	if item >= 0 {
		return d.Tasks[item]
	}
	joined := b.Past[^item]
	past, stratum := &d.History[joined.History], &d.Strata[joined.Stratum]
	span := stratum.Span
	if span <= 0 {
		span = time.Second
	}
	outcome, _ := slices.BinarySearch(stratum.Answers, past.Answer)
	return Task{
		ID: past.TaskID, Target: past.Target, Stratum: joined.Stratum, Series: past.Series, Outcome: int16(outcome),
		Replayed: true, T: past.R - Instant(max(span.Microseconds(), 1)), R: past.R, StoredAt: past.StoredAt,
	}
}

func idOf(d *Dataset, b *Baselines, item int32) string {
	if item >= 0 {
		return d.Tasks[item].ID
	}
	return d.History[b.Past[^item].History].TaskID
}

// schedule orders a stratum's events. Forecasts change no state, so their ties need no breaking.
func (f fitter) schedule(items []int32) (forecasts, resolutions []event) {
	forecasts, resolutions = make([]event, 0, len(items)), make([]event, 0, len(items))
	for turn, item := range items {
		task := taskOf(f.d, f.b, item)
		issue, resolve := event{task.T, task.T, item, int32(turn)}, event{task.R, task.R, item, int32(turn)}
		if f.asStored && task.StoredAt != 0 {
			resolve.effective = max(task.R, task.StoredAt)
			if task.Replayed {
				issue.effective = max(task.T, task.StoredAt)
			}
		}
		forecasts = append(forecasts, issue)
		if task.Outcome >= 0 {
			resolutions = append(resolutions, resolve)
		}
	}
	slices.SortFunc(forecasts, event.compare)
	slices.SortFunc(resolutions, func(x, y event) int {
		if c := x.compare(y); c != 0 {
			return c
		}
		if c := strings.Compare(idOf(f.d, f.b, x.item), idOf(f.d, f.b, y.item)); c != 0 {
			return c
		}
		a, b := taskOf(f.d, f.b, x.item), taskOf(f.d, f.b, y.item)
		return cmp.Or(strings.Compare(f.d.Targets[a.Target].ID, f.d.Targets[b.Target].ID), cmp.Compare(a.Outcome, b.Outcome))
	})
	return forecasts, resolutions
}

// walk fits one stratum of k answers.
func (f fitter) walk(k int, items []int32) {
	forecasts, resolutions := f.schedule(items)
	model := newRoutine(k, f.s)
	open := make([]*guess, len(items))
	for _, issue := range forecasts {
		for len(resolutions) > 0 && resolutions[0].compare(issue) <= 0 {
			if g := open[resolutions[0].turn]; g != nil {
				model.learn(g)
			}
			resolutions = resolutions[1:]
		}
		task := taskOf(f.d, f.b, issue.item)
		g := model.predict(&task, f.d.Targets[task.Target].Zone)
		admitted := model.admits(g.person, task.T)
		if issue.item >= 0 {
			at := f.b.Offset[issue.item]
			copy(f.b.R1[at:], g.r1)
			copy(f.b.R2[at:], g.r2)
			f.b.Admitted[issue.item] = admitted
		} else {
			past := &f.b.Past[^issue.item]
			past.LogScoreR2, past.Admitted = logScore(g.r2, int(task.Outcome), f.s.Floor), admitted
		}
		if task.Outcome >= 0 {
			open[issue.turn] = g
		} else {
			model.release(g)
		}
	}
}
