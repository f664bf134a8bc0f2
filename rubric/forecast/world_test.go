package forecast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func (s *System) say(task int32, p ...float64) {
	s.Forecasts = append(s.Forecasts, Forecast{Task: task, Offset: uint32(len(s.P)), Tier: Tier(task % 2)})
	s.P = append(s.P, p...)
}

// world simulates people with a habit each, moved by a daily shock of their own.
// Each system knows a part of that.
func world(targets, days, k, strata int) *Dataset {
	random := rand.New(rand.NewPCG(1, 2))
	normals := func() []float64 {
		v := make([]float64, k)
		for a := range v {
			v[a] = random.NormFloat64()
		}
		return v
	}
	softmax := func(scale float64, parts ...[]float64) []float64 {
		p := make([]float64, k)
		for a := range p {
			for _, part := range parts {
				p[a] += scale * part[a]
			}
			p[a] = math.Exp(p[a])
		}
		total := sum(p)
		for a := range p {
			p[a] /= total
		}
		return p
	}
	d := &Dataset{Systems: []System{{ID: "oracle"}, {ID: "habit"}, {ID: "brash"}, {ID: "blind"}}}
	d.Systems[0].Stranger = "blind"
	for i := range strata {
		d.Strata = append(d.Strata, Stratum{
			Type: fmt.Sprint("type", i), Answers: []string{"a", "b", "c", "d"}[:k],
			Horizon: fmt.Sprint(i+1, "h"), Span: time.Duration(i+1) * time.Hour,
		})
	}
	var habits [][]float64
	for i := range targets {
		d.Targets, habits = append(d.Targets, Target{ID: fmt.Sprint("p", i)}), append(habits, normals())
	}
	for date := range days {
		for i := range targets * strata {
			who, stratum, shock := i/strata, i%strata, normals()
			truth, y := softmax(1, habits[who], shock), 0
			for u := random.Float64() - truth[0]; u > 0 && y < k-1; u -= truth[y] {
				y++
			}
			n, r := int32(len(d.Tasks)), Instant(20000+date)*day+day/2
			d.Tasks = append(d.Tasks, Task{
				ID: fmt.Sprint("t", n), Target: int32(who), Stratum: int32(stratum), Outcome: int16(y), Case: Case(date % 3),
				T: r - Instant(d.Strata[stratum].Span.Microseconds()), R: r,
			})
			for j, p := range [][]float64{truth, softmax(0.3, habits[who]), softmax(2, habits[who], shock), softmax(0)} {
				d.Systems[j].say(n, p...)
			}
		}
	}
	return d
}

// forget leaves only the outcomes of some tasks, as when their forecasts are cut from a file.
func forget(d *Dataset, gone func(*Task) bool) {
	var kept []Task
	place := unplaced(len(d.Tasks))
	for i, task := range d.Tasks {
		if stratum := d.Strata[task.Stratum]; gone(&task) {
			d.History = append(d.History, Past{
				TaskID: task.ID, Type: stratum.Type, Answer: stratum.Answers[task.Outcome], Target: task.Target, R: task.R,
			})
		} else {
			place[i], kept = int32(len(kept)), append(kept, task)
		}
	}
	d.Tasks = kept
	for i := range d.Systems {
		var forecasts []Forecast
		for _, f := range d.Systems[i].Forecasts {
			f.Task = place[f.Task]
			if f.Task >= 0 {
				forecasts = append(forecasts, f)
			}
		}
		d.Systems[i].Forecasts = forecasts
	}
}

func scored(d *Dataset) *Scored { return Score(d, Fit(d, Defaults()), Defaults(), nil) }

func BenchmarkMillionForecasts(b *testing.B) {
	d := world(1000, 250, 4, 1)
	b.ReportAllocs()
	for b.Loop() {
		if n := scored(d).system("oracle").NForecasts; n != 250_000 {
			b.Fatalf("scored %d forecasts", n)
		}
	}
}
