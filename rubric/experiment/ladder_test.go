package experiment

import (
	"slices"
	"strings"
	"testing"

	"memaudit/rubric/forecast"
)

func TestClimb(t *testing.T) {
	type result = forecast.SystemResult
	above, open := &forecast.Estimate{Lo: new(0.01)}, &forecast.Estimate{Lo: new(0.0)}
	for _, c := range []struct {
		change func(*result)
		order  Order
		rung   Rung
		why    string
	}{
		{func(r *result) { r.Verdict = forecast.LeakSuspected }, OrderMatters, NoClaim, "leak"},
		{func(r *result) { r.SkillVsR1 = open }, OrderMatters, NoClaim, "crowd"},
		{func(r *result) { r.SkillVsHindsight = open }, OrderMatters, NoClaim, "constant"},
		{func(r *result) { r.Calibration.Status = forecast.Fail }, OrderMatters, NoClaim, "calibration"},
		{func(r *result) { r.Verdict = forecast.RoutineReplay }, OrderMatters, TaskSkill, "routine"},
		{func(r *result) { r.Verdict = forecast.BeatsRoutine }, OrderMatters, TaskSkill, "other people's evidence"},
		{func(*result) {}, OrderUntested, TargetSpecific, "no shuffled-history arm"},
		{func(*result) {}, OrderIrrelevant, TargetSpecific, "does not beat"},
		{func(r *result) { r.Cases[0].NR2Admitted-- }, OrderMatters, TargetSpecific, "19 admitted"},
		{func(r *result) { r.Cases[0].Name = "routine" }, OrderMatters, TargetSpecific, "0 admitted"},
		{func(r *result) { r.Cases[0].SkillVsR2 = open }, OrderMatters, TargetSpecific, "clearly beat routine"},
		{func(*result) {}, OrderMatters, Dynamic, ""},
	} {
		r := result{
			Verdict: forecast.TargetSpecific, Scores: forecast.Scores{SkillVsR1: above}, SkillVsHindsight: above,
			Cases: []forecast.Slice{{Name: "transition", Scores: forecast.Scores{NR2Admitted: FewestTransitions, SkillVsR2: above}}},
		}
		c.change(&r)
		if rung, why := Climb(&r, c.order); rung != c.rung || !strings.Contains(why, c.why) {
			t.Errorf("got rung %d, %q; want %d, %q", rung, why, c.rung, c.why)
		}
	}
}

func TestClear(t *testing.T) {
	above, open := &forecast.Estimate{Lo: new(0.01)}, &forecast.Estimate{Lo: new(0.0)}
	got := []bool{Clear(above, nil), Clear(above, new(0.049)), Clear(above, new(0.05)), Clear(open, new(0.01)), Clear(nil, nil)}
	if want := []bool{true, true, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
