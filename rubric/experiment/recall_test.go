package experiment

import (
	"strings"
	"testing"

	"memaudit/rubric/forecast"
)

func TestUseOfMemory(t *testing.T) {
	credited, uncredited := &forecast.Comparison{Credited: true}, &forecast.Comparison{}
	for i, c := range []struct {
		recall  *float64
		verdict forecast.Verdict
		lift    *forecast.Comparison
		want    string
	}{
		{new(10.0), forecast.TargetSpecific, credited, "Alpha's memory helps it predict:"},
		{new(90.0), forecast.TargetSpecific, nil, "no memory-off arm"},
		{new(90.0), forecast.TargetSpecific, uncredited, "no credit for predicting"},
		{new(90.0), forecast.Inconclusive, uncredited, "not yet clear"},
		{new(90.0), forecast.CannotAssess, nil, "not yet clear"},
		{new(90.0), forecast.Incomplete, nil, "not yet clear"},
		{new(90.0), forecast.LeakSuspected, nil, "not yet clear"},
		{new(90.0), forecast.BeatsRoutine, uncredited, "not yet clear"},
		{new(50.0), forecast.RoutineReplay, nil, "no credit for predicting"},
		{new(49.9), forecast.RoutineReplay, nil, "not shown to help"},
		{nil, forecast.NoSkill, uncredited, "not shown to help"},
	} {
		if got := UseOfMemory(c.recall, &forecast.SystemResult{Verdict: c.verdict}, c.lift).Sentence("Alpha"); !strings.Contains(got, c.want) {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}
