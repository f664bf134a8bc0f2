package forecast

import (
	"cmp"
	"slices"
	"strings"
)

// frame lays a Dataset out in one canonical order (target, stratum, time, id),
// which fixes every sum and keeps each target's tasks together in any subset.
type frame struct {
	d     *Dataset
	b     *Baselines
	s     Settings
	slots []slot
	// place is the slot of each task.
	place []int32
	// strata and targets list indices in canonical order.
	strata, targets []int32
	// cells holds the resolved slots that the gates may pair: one stratum, one period.
	cells  [][]int32
	r1, r2 view
	// controls are the stranger arms that some system is held against, by id.
	controls map[string]*control
}

// slot is a task, or an outcome of history within one stratum.
type slot struct {
	t Instant
	// r1 and r2 are the baselines' log scores.
	r1, r2                float64
	item, target, stratum int32
	// day is the UTC day of resolution.
	day              int32
	outcome          int16
	label            Case
	admitted, canary bool
	// asked is set if any system forecast the task.
	asked bool
}

// sameRun says whether two slots have one target and stratum. Such slots lie together.
func (s *slot) sameRun(other *slot) bool {
	return s.target == other.target && s.stratum == other.stratum
}

// view is one forecaster's unfloored probabilities by slot. A system and a
// baseline look alike here, so either can be the reference for the other.
type view struct {
	// at is where a slot's probabilities start in p, or -1.
	at []int32
	p  []float64
}

func (v view) has(i int32) bool { return v.at[i] >= 0 }

func (v view) row(i int32, k int) []float64 { return v.p[v.at[i]:][:k] }

func (f *frame) answers(s *slot) int { return len(f.d.Strata[s.stratum].Answers) }

func newFrame(d *Dataset, b *Baselines, s Settings) *frame {
	f := &frame{d: d, b: b, s: s, place: make([]int32, len(d.Tasks))}
	f.targets = sortedIndices(d.Targets, func(x, y *Target) int { return strings.Compare(x.ID, y.ID) })
	f.strata = sortedIndices(d.Strata, func(x, y *Stratum) int {
		return cmp.Or(strings.Compare(x.Type, y.Type), slices.Compare(x.Answers, y.Answers), compareHorizons(x, y))
	})
	f.arrange()

	at := unplaced(len(f.slots))
	f.r1, f.r2 = view{at, b.R1}, view{at, b.R2}
	type cell struct{ stratum, period int32 }
	numbers := map[cell]int{}
	for i := range f.slots {
		sl := &f.slots[i]
		if sl.item < 0 {
			sl.r2, sl.admitted = b.Past[^sl.item].LogScoreR2, b.Past[^sl.item].Admitted
			continue
		}
		f.place[sl.item], at[i] = int32(i), b.Offset[sl.item]
		if at[i] < 0 {
			sl.outcome = Unresolved
			continue
		}
		sl.admitted = b.Admitted[sl.item]
		if sl.outcome < 0 || sl.canary {
			continue
		}
		sl.r1 = logScore(f.r1.row(int32(i), f.answers(sl)), int(sl.outcome), s.Floor)
		sl.r2 = logScore(f.r2.row(int32(i), f.answers(sl)), int(sl.outcome), s.Floor)
		key := cell{sl.stratum, period(d.Tasks[sl.item].R, s.Match)}
		number, ok := numbers[key]
		if !ok {
			number, numbers[key] = len(f.cells), len(f.cells)
			f.cells = append(f.cells, nil)
		}
		f.cells[number] = append(f.cells[number], int32(i))
	}
	for i := range d.Systems {
		for _, forecast := range d.Systems[i].Forecasts {
			f.slots[f.place[forecast.Task]].asked = true
		}
	}
	return f
}

// arrange buckets the slots by target, and then sorts each bucket.
func (f *frame) arrange() {
	d, b := f.d, f.b
	next := make([]int, len(d.Targets))
	for i := range d.Tasks {
		next[d.Tasks[i].Target]++
	}
	for _, past := range b.Past {
		next[d.History[past.History].Target]++
	}
	size := 0
	for _, target := range f.targets {
		next[target], size = size, size+next[target]
	}
	f.slots = make([]slot, size)
	for item := -int32(len(b.Past)); item < int32(len(d.Tasks)); item++ {
		task := taskOf(d, b, item)
		f.slots[next[task.Target]] = slot{
			t: task.scoredAt(), item: item, target: task.Target, stratum: task.Stratum, outcome: task.Outcome,
			day: period(task.R, ByDay), label: task.Case, canary: d.Strata[task.Stratum].Type == CanaryType,
		}
		next[task.Target]++
	}
	rank := make([]int, len(d.Strata))
	for i, stratum := range f.strata {
		rank[stratum] = i
	}
	start := 0
	for _, target := range f.targets {
		slices.SortFunc(f.slots[start:next[target]], func(x, y slot) int {
			if c := cmp.Or(rank[x.stratum]-rank[y.stratum], cmp.Compare(x.t, y.t)); c != 0 {
				return c
			}
			return strings.Compare(idOf(d, b, x.item), idOf(d, b, y.item))
		})
		start = next[target]
	}
}

func (f *frame) viewOf(system *System) view {
	v := view{unplaced(len(f.slots)), system.P}
	for _, forecast := range system.Forecasts {
		v.at[f.place[forecast.Task]] = int32(forecast.Offset)
	}
	return v
}

// period numbers UTC dates, or weeks from Monday; 1970 began on a Thursday.
func period(r Instant, match Match) int32 {
	length := day
	if match == ByWeek {
		r, length = r+3*day, 7*day
	}
	if r < 0 {
		r -= length - 1
	}
	return int32(r / length)
}

func compareHorizons(x, y *Stratum) int {
	return cmp.Or(cmp.Compare(x.Span, y.Span), strings.Compare(x.Horizon, y.Horizon))
}

// unplaced gives n indices, none of which points anywhere yet.
func unplaced(n int) []int32 { return slices.Repeat([]int32{-1}, n) }

func sortedIndices[T any](list []T, compare func(x, y *T) int) []int32 {
	indices := make([]int32, len(list))
	for i := range indices {
		indices[i] = int32(i)
	}
	slices.SortFunc(indices, func(x, y int32) int { return compare(&list[x], &list[y]) })
	return indices
}
