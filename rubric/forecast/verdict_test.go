package forecast

import (
	"slices"
	"strings"
	"testing"
)

func TestSimulatedVerdicts(t *testing.T) {
	d := world(40, 120, 3, 2)
	d.Strata[1].Type = CanaryType
	if r := scored(d).system("oracle"); r.Verdict != LeakSuspected || r.NCanary != 4800 || r.NForecasts != 4800 {
		t.Errorf("knowing the canaries: %s on %d", r.Verdict, r.NCanary)
	}
	s := scored(world(40, 120, 3, 1))
	for id, want := range map[string]Verdict{"oracle": TargetSpecific, "habit": RoutineReplay, "brash": Miscalibrated} {
		if r := s.system(id); r.Verdict != want {
			t.Errorf("%s: %s, want %s: %s", id, r.Verdict, want, r.Reason)
		}
	}
}

func TestVerdictTable(t *testing.T) {
	between := func(lo, hi float64) *Estimate { return &Estimate{(lo + hi) / 2, &lo, &hi} }
	for _, c := range []struct {
		want   Verdict
		check  int
		change func(*SystemResult)
	}{
		{TargetSpecific, -1, func(*SystemResult) {}},
		{Inconclusive, checkCrowd, func(r *SystemResult) { r.SkillVsHindsight = between(-1, 0) }},
		{Inconclusive, checkCrowd, func(r *SystemResult) { r.SkillVsHindsight = nil }},
		{Miscalibrated, checkCalibration, func(r *SystemResult) { r.SkillVsHindsight, r.Calibration.Status = nil, Fail }},
		{BeatsRoutine, checkStranger, func(r *SystemResult) { r.Stranger, r.SkillVsR3 = "", nil }},
		{BeatsRoutine, checkStranger, func(r *SystemResult) { r.NStrangerMissed, r.SkillVsR3 = 5, nil }},
		{BeatsRoutine, checkStranger, func(r *SystemResult) { r.SkillVsR3 = between(0.005, 1) }},
		{BeatsRoutine, checkStranger, func(r *SystemResult) { r.SkillVsR3 = between(-1, 0) }},
		{BeatsRoutine, checkStranger, func(r *SystemResult) { r.SkillVsR3IfMissingFloored = between(0.004, 1) }},
		{TargetSpecific, -1, func(r *SystemResult) { r.SkillVsR3, r.SkillVsR3IfMissingFloored = between(0.006, 1), between(0.006, 1) }},
		{LeakSuspected, checkLeak, func(r *SystemResult) { r.Canary, r.SkillVsR1 = between(0.01, 1), between(-1, 0) }},
		{CannotAssess, checkCrowd, func(r *SystemResult) { r.SkillVsR1 = &Estimate{Bits: 1} }},
		{NoSkill, checkCrowd, func(r *SystemResult) { r.SkillVsR1, r.SkillVsR2 = between(0, 0.009), nil }},
		{CannotAssess, checkRoutine, func(r *SystemResult) { r.SkillVsR2 = nil }},
		{RoutineReplay, checkRoutine, func(r *SystemResult) { r.SkillVsR2, r.Calibration.Status = between(-1, 0), Fail }},
		{Miscalibrated, checkCalibration, func(r *SystemResult) { r.SkillVsR1, r.Calibration.Status = between(-1, 1), Fail }},
		{Inconclusive, checkRoutine, func(r *SystemResult) { r.SkillVsR2, r.Permutation.Status = between(0, 0.01), Survives }},
		{NotTargetSpecific, checkWrongPerson, func(r *SystemResult) { r.Permutation.Status = Survives }},
		{NotTargetSpecific, checkGeneric, func(r *SystemResult) { r.Permutation.Status, r.Transplant.Status = Undecided, Survives }},
		{CannotAssess, checkCalibration, func(r *SystemResult) { r.Calibration.Status, r.Transplant.Status = NotAssessable, Undecided }},
		{Inconclusive, checkGeneric, func(r *SystemResult) { r.Transplant.Status = Undecided }},
		{Incomplete, checkDropped, func(r *SystemResult) { r.NMissing, r.SkillIfMissingFloored = 3, between(-1, 1) }},
	} {
		good := between(0.1, 0.2)
		gate := Gate{Status: Collapses, TrueBits: new(0.15), PermutedBits: new(0.0), Loss: good}
		r := SystemResult{
			SkillVsHindsight: good, Stranger: "s.stranger", SkillVsR3: good,
			Scores:      Scores{NForecasts: 99, NTargets: 5, SkillVsR1: good, SkillVsR2: good},
			Calibration: Calibration{Status: Warn, ECE: new(0.1)}, Permutation: gate, Transplant: gate,
		}
		c.change(&r)
		decide(&r, false, Defaults())
		check := slices.IndexFunc(r.Checks, func(c Check) bool { return c.Decided })
		if r.Verdict != c.want || check != c.check || r.Reason == "" || r.Remedy == "" || !r.Directional {
			t.Errorf("got %s at check %d, want %s at %d", r.Verdict, check, c.want, c.check)
		}
		if !r.BeatsCrowd() && strings.HasPrefix(r.Reason, "It beats the crowd and") {
			t.Errorf("the reason claims what the check does not: %s", r.Reason)
		}
	}
}
