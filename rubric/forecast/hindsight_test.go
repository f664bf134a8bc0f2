package forecast

import (
	"fmt"
	"testing"
)

func TestHindsightDeniesAConstantTheCrowd(t *testing.T) {
	// Five people, each of whose eight tasks has a stratum to itself, or all one stratum. Three outcomes in four are "a".
	for strata, want := range map[int]Status{40: Undecided, 1: Fail} {
		d := &Dataset{Systems: []System{{ID: "constant", P: []float64{0.75, 0.25}}}}
		for i := range 40 {
			if i < 5 {
				d.Targets = append(d.Targets, Target{ID: fmt.Sprint(i)})
			}
			if i < strata {
				d.Strata = append(d.Strata, Stratum{Type: "t", Answers: []string{"a", "b"}, Horizon: fmt.Sprint(i)})
			}
			d.Tasks = append(d.Tasks, Task{
				ID: fmt.Sprint(i), Target: int32(i / 8), Stratum: int32(i % strata), Outcome: int16(i % 4 / 3), R: day * Instant(1+i/8),
			})
			d.Systems[0].Forecasts = append(d.Systems[0].Forecasts, Forecast{Task: int32(i)})
		}
		r := Score(d, Fit(d, Defaults()), Defaults(), nil).Result.Systems[0]
		if gain := r.SkillVsHindsight; (gain == nil) != (strata == 40) || gain != nil && gain.Bits != 0 {
			t.Errorf("%d strata: %+v over hindsight", strata, gain)
		}
		if !r.SkillVsR1.AboveZero() || r.Checks[checkCrowd].Status != want || r.Verdict != CannotAssess {
			t.Errorf("%d strata: %s over R1, %+v, verdict %s", strata, phrase(r.SkillVsR1), r.Checks[checkCrowd], r.Verdict)
		}
	}
}
