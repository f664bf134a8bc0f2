package forecast

import (
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Scored is a Result with the means to look inside it. It refers to its
// Dataset and Baselines, which must not change afterwards.
type Scored struct {
	Result Result
	frame  *frame
	// tests and standings run parallel to the result's systems.
	tests     []strangerTest
	standings []standing
}

// Score scores every system that is no baseline or control. progress may be nil; it is
// given the share done, by one goroutine at a time.
func Score(d *Dataset, b *Baselines, s Settings, progress func(done float64)) *Scored {
	f, systems := newFrame(d, b, s), contestants(d, b)
	var mu sync.Mutex
	done := 0
	step := func() {
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(float64(done) / float64(1+stepsPerSystem*len(systems)))
		}
	}
	tests := f.fitControls(systems)
	step()
	results, standings := make([]SystemResult, len(systems)), make([]standing, len(systems))
	InParallel(len(systems), maxWorkers, func(i int) { results[i], standings[i] = f.scoreSystem(systems[i], tests[i], step) })
	rank(results, standings)
	return &Scored{Result{Systems: results, Baselines: b.Source, Settings: s}, f, tests, standings}
}

// scores says whether a system's forecast of a slot enters its figures.
func (f *frame) scores(system view, i int32) bool {
	return system.has(i) && f.slots[i].outcome >= 0 && !f.slots[i].canary
}

// Rows visits every scored forecast, by system id and then task id. Canaries are left out.
func (s *Scored) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		f := s.frame
		byID := sortedIndices(f.d.Tasks, func(x, y *Task) int { return strings.Compare(x.ID, y.ID) })
		var row Row
		for _, system := range contestants(f.d, f.b) {
			v, forecastOf := f.viewOf(system), make([]int32, len(f.d.Tasks))
			for i, forecast := range system.Forecasts {
				forecastOf[forecast.Task] = int32(i)
			}
			for _, task := range byID {
				i := f.place[task]
				if !f.scores(v, i) {
					continue
				}
				sl := &f.slots[i]
				k, m := f.answers(sl), f.mark(v, i, &row.P)
				row = Row{
					System: system, Forecast: system.Forecasts[forecastOf[task]], Task: &f.d.Tasks[task], P: row.P,
					R1: floored(row.R1[:0], f.r1.row(i, k), f.s.Floor), R2: floored(row.R2[:0], f.r2.row(i, k), f.s.Floor),
					Admitted: sl.admitted, LogScore: m.log, Brier: m.brier, SkillR1: m.log - sl.r1, SkillR2: m.log - sl.r2,
				}
				if !yield(row) {
					return
				}
			}
		}
	}
}

func (s *Scored) view(id string) (view, bool) {
	if s.system(id) == nil {
		return view{}, false
	}
	return s.frame.viewOf(findSystem(s.frame.d, id)), true
}

// row is a system's place in the result, or -1.
func (s *Scored) row(id string) int {
	return slices.IndexFunc(s.Result.Systems, func(r SystemResult) bool { return r.SystemID == id })
}

// system finds a row of the result, or nil.
func (s *Scored) system(id string) *SystemResult {
	if at := s.row(id); at >= 0 {
		return &s.Result.Systems[at]
	}
	return nil
}

// split gives a system's scores in n parts. partOf names a slot's part.
func (s *Scored) split(system string, n int, partOf func(*slot) int) []Scores {
	scores := make([]Scores, n)
	v, ok := s.view(system)
	if !ok {
		return scores
	}
	f, parts := s.frame, make([]part, n)
	var p []float64
	for i := range int32(len(f.slots)) {
		if sl := &f.slots[i]; f.scores(v, i) {
			parts[partOf(sl)].add(sl, f.mark(v, i, &p))
		}
	}
	for i := range parts {
		scores[i] = parts[i].scores()
	}
	return scores
}

// Targets gives a system's scores on each of its targets, by id and without intervals.
func (s *Scored) Targets(system string) (out []Slice) {
	f := s.frame
	scores := s.split(system, len(f.d.Targets), func(sl *slot) int { return int(sl.target) })
	for _, target := range f.targets {
		if scores[target].NForecasts > 0 {
			out = append(out, Slice{f.d.Targets[target].ID, scores[target]})
		}
	}
	return out
}

// Among gives a system's scores on the targets that keep accepts, and on the rest, against the whole cohort's baselines.
func (s *Scored) Among(system string, keep func(targetID string) bool) (among, rest Scores) {
	partOf := make([]int, len(s.frame.d.Targets))
	for i, target := range s.frame.d.Targets {
		partOf[i] = int(indicator(keep(target.ID)))
	}
	scores := s.split(system, 2, func(sl *slot) int { return partOf[sl.target] })
	return scores[1], scores[0]
}

// Target gives a system's scores on one target. Tasks of a day share their
// luck, so the intervals rest on days of resolution.
func (s *Scored) Target(system, target string) (Slice, bool) {
	v, ok := s.view(system)
	if !ok {
		return Slice{}, false
	}
	f := s.frame
	var own part
	var p []float64
	for i := range int32(len(f.slots)) {
		if sl := &f.slots[i]; f.d.Targets[sl.target].ID == target && f.scores(v, i) {
			own.add(sl, f.mark(v, i, &p))
		}
	}
	return Slice{target, own.scoresBy((*tally).byDay)}, own.r1.n > 0
}

// FirstWeek splits a system's scores at seven days after each target's first task, whoever forecast that.
func (s *Scored) FirstWeek(system string) (first, later Scores) {
	began := map[int32]Instant{}
	for _, task := range s.frame.d.Tasks {
		if earliest, seen := began[task.Target]; !seen || task.scoredAt() < earliest {
			began[task.Target] = task.scoredAt()
		}
	}
	scores := s.split(system, 2, func(sl *slot) int { return int(indicator(sl.t >= began[sl.target]+7*day)) })
	return scores[0], scores[1]
}

// maxWorkers bounds memory, since each worker holds a system's columns.
const maxWorkers = 4

// InParallel runs n jobs, at most so many at once, that share no sum, so the number of cores cannot change a result.
func InParallel(n, atOnce int, job func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), atOnce) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.Wait()
}
