package forecast

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

func TestWorkedExample(t *testing.T) {
	d := &Dataset{
		Targets: []Target{{ID: "a"}, {ID: "b"}}, Strata: []Stratum{{Answers: []string{"completes", "defers"}}},
		Tasks: []Task{{ID: "1", Outcome: 1, R: 1}, {ID: "2", Target: 1, R: 1}}, Systems: []System{{ID: "s"}},
	}
	d.Systems[0].say(0, 0.3, 0.7)
	d.Systems[0].say(1, 0.9, 0.1)
	b := &Baselines{
		Offset:   []int32{0, 2},
		R1:       []float64{0.85, 0.15, 0.85, 0.15},
		R2:       []float64{0.9, 0.1, 0.9, 0.1},
		Admitted: []bool{true, true},
	}
	s := Score(d, b, Defaults(), nil)
	row := slices.Collect(s.Rows())[0]
	near(t, "over R1", row.SkillR1, 2.22, 0.005)
	near(t, "over R2", row.SkillR2, 2.81, 0.005)
	m, _ := s.frame.pair(s.frame.viewOf(&d.Systems[0]), s.frame.r2)
	near(t, "on the other person", m.found[0].permuted, -1.58, 0.005)
	if r := s.system("s"); r.SkillVsR1.Lo != nil || r.Permutation.Status != NotAssessable {
		t.Errorf("one day gives the interval %s, and the gate %s", phrase(r.SkillVsR1), r.Permutation.Status)
	}
}

func shuffle[T any](random *rand.Rand, list []T) (place []int32) {
	for _, to := range random.Perm(len(list)) {
		place = append(place, int32(to))
	}
	for i, v := range slices.Clone(list) {
		list[place[i]] = v
	}
	return place
}

func TestOrderAndCoresChangeNothing(t *testing.T) {
	d, random := world(9, 50, 3, 3), rand.New(rand.NewPCG(3, 4))
	forget(d, func(*Task) bool { return random.IntN(20) == 0 })
	d.Tasks[900].Outcome, d.Tasks[901].Outcome = Unobserved, Unresolved
	output := func() []byte {
		s := scored(d)
		one, _ := s.Target("oracle", "p3")
		supplied := Score(d, must(Supply(d, Fit(d, Defaults()), "blind", "habit", Defaults())), Defaults(), nil)
		return append(must(json.Marshal([]Result{s.Result, supplied.Result})), must(json.Marshal(append(s.Targets("oracle"), one)))...)
	}
	want := output()
	targets, strata, tasks := shuffle(random, d.Targets), shuffle(random, d.Strata), shuffle(random, d.Tasks)
	shuffle(random, d.History)
	shuffle(random, d.Systems)
	for i, task := range d.Tasks {
		d.Tasks[i].Target, d.Tasks[i].Stratum = targets[task.Target], strata[task.Stratum]
	}
	for i, past := range d.History {
		d.History[i].Target = targets[past.Target]
	}
	for _, system := range d.Systems {
		shuffle(random, system.Forecasts)
		for i, f := range system.Forecasts {
			system.Forecasts[i].Task = tasks[f.Task]
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !bytes.Equal(output(), want) {
		t.Error("the result changed")
	}
}

func TestGatesEqualBruteForce(t *testing.T) {
	for _, match := range []Match{ByDay, ByWeek} {
		d, s := world(5, 50, 3, 2), Defaults()
		s.Match = match
		result := Score(d, Fit(d, s), s, nil)
		var rows []Row
		for row := range result.Rows() {
			if row.System.ID == "oracle" && row.Admitted {
				row.P, row.R2 = slices.Clone(row.P), slices.Clone(row.R2)
				rows = append(rows, row)
			}
		}
		when := func(r Row) [2]int {
			if year, week := r.Task.R.Time().ISOWeek(); match == ByWeek {
				return [2]int{year, week}
			}
			return [2]int{r.Task.R.Time().Year(), r.Task.R.Time().YearDay()}
		}
		var n, permuted, transplanted float64
		for _, i := range rows {
			var partners, swapped float64
			q := make([]float64, 3)
			for _, j := range rows {
				if i.Task.Target != j.Task.Target && i.Task.Stratum == j.Task.Stratum && when(i) == when(j) {
					partners++
					swapped += math.Log2(i.P[j.Task.Outcome] / j.R2[j.Task.Outcome])
					for a := range q {
						q[a] += math.Log(j.P[a] / j.R2[a])
					}
				}
			}
			if partners > 0 {
				for a := range q {
					q[a] = i.R2[a] * math.Exp(q[a]/partners)
				}
				n, permuted = n+1, permuted+swapped/partners
				transplanted += math.Log2(q[i.Task.Outcome] / sum(q) / i.R2[i.Task.Outcome])
			}
		}
		got := result.system("oracle")
		near(t, "matched", float64(got.Permutation.NMatched), n, 0)
		near(t, "permuted", *got.Permutation.PermutedBits, permuted/n, 1e-12)
		near(t, "transplanted", *got.Transplant.PermutedBits, transplanted/n, 1e-12)
	}
}

func TestDroppedForecastsAreMissing(t *testing.T) {
	d := world(30, 80, 3, 1)
	forget(d, func(task *Task) bool { return task.R < 20005*day })
	if r := scored(d).system("oracle"); r.NMissing != 0 || r.Verdict != TargetSpecific || *r.Rank != 1 {
		t.Fatalf("earlier history is not missing: %+v", r)
	}
	forget(d, func(task *Task) bool { return task.R > 20070*day })
	if r := scored(d).system("oracle"); r.NMissing != 300 || r.Verdict != Incomplete || r.Rank != nil {
		t.Errorf("missing %d, verdict %s, rank %v", r.NMissing, r.Verdict, r.Rank)
	}
}

func TestAbstainingRanksAsNoGain(t *testing.T) {
	d := world(30, 80, 3, 1)
	picky := System{ID: "picky", Live: true, P: d.Systems[0].P}
	for _, f := range d.Systems[0].Forecasts {
		if f.Task%7 < 4 {
			picky.Abstained = append(picky.Abstained, f.Task)
		} else {
			picky.Forecasts = append(picky.Forecasts, f)
		}
	}
	d.Systems = append(d.Systems, picky)
	if r := scored(d).system("picky"); r.NMissing != 0 || r.NAbstained != len(picky.Abstained) || r.Rank == nil || *r.Rank == 1 {
		t.Errorf("missing %d, abstained %d, rank %v", r.NMissing, r.NAbstained, r.Rank)
	}
}

func TestATaskThatEveryoneSkippedIsCounted(t *testing.T) {
	d := world(4, 30, 2, 1)
	for i := range d.Systems {
		d.Systems[i].Live, d.Systems[i].Forecasts = true, d.Systems[i].Forecasts[3:]
	}
	d.Tasks[0].Outcome, d.Systems[0].Abstained = Unresolved, []int32{1}
	s := scored(d)
	if got := s.system("habit").NSkipped; got != 2 {
		t.Errorf("habit skipped %d, want 2", got)
	}
	oracle := s.system("oracle")
	if detail := oracle.Checks[checkDropped].Detail; oracle.NSkipped != 1 || detail != "It skipped 1 task, before any outcome was known." {
		t.Errorf("oracle skipped %d: %s", oracle.NSkipped, detail)
	}
	for _, check := range oracle.Checks {
		if len(check.Question) > 24 {
			t.Errorf("%q is too long for its column", check.Question)
		}
	}
}

func TestAmong(t *testing.T) {
	s := scored(world(4, 60, 2, 1))
	all, _ := s.Among("oracle", func(string) bool { return true })
	near(t, "everyone", *all.SkillVsR1.Lo, *s.system("oracle").SkillVsR1.Lo, 0)
	one, _ := s.Among("oracle", func(id string) bool { return id == "p2" })
	near(t, "one", one.SkillVsR1.Bits, s.Targets("oracle")[2].SkillVsR1.Bits, 0)
	if none, _ := s.Among("oracle", func(string) bool { return false }); none != (Scores{}) {
		t.Errorf("nobody has the scores %+v", none)
	}
}
