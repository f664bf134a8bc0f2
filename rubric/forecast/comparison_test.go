package forecast_test

import (
	"math"
	"strings"
	"testing"

	"memaudit/fixtures/cohort"
	"memaudit/rubric/forecast"
)

func TestOnlyAPersonalLiftEarnsCredit(t *testing.T) {
	d, settings := cohort.Generate(cohort.Config{Seed: 1}).Dataset(), forecast.Defaults()
	s := forecast.Score(d, forecast.Fit(d, settings), settings, nil)
	for _, c := range []struct {
		on, off, reason string
		lift, credited  bool
	}{
		{cohort.ReadsPerson, cohort.RoutineReplay, "about each person", true, true},
		{cohort.HolidaysPlusRoutine, cohort.RoutineReplay, "public holiday", true, false},
		{cohort.Leaks, cohort.RoutineReplay, "leak_suspected", true, false},
		{cohort.RoutineReplay, cohort.ReadsPerson, "does worse", false, false},
		{cohort.ReadsPerson, cohort.ReadsPerson, "no clear lift", false, false},
		{cohort.ReadsPerson, "absent", "no resolved task", false, false},
	} {
		got := s.Compare(c.on, c.off)
		if got.Credited != c.credited || got.Difference.AboveZero() != c.lift || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s over %s: %+v", c.on, c.off, got)
		}
		if d := got.Difference; d != nil && (*got.P < 0.05) != (*d.Lo > 0 || *d.Hi < 0) {
			t.Errorf("%s over %s: p = %v, but the interval is %v to %v", c.on, c.off, *got.P, *d.Lo, *d.Hi)
		}
	}
	// The two agree wherever both forecast, so dropping bad forecasts buys nothing.
	kept, _ := s.Among(cohort.DropsWorst, func(string) bool { return true })
	if got := s.Compare(cohort.DropsWorst, cohort.RoutineReplay); got.NTasks != kept.NForecasts || math.Abs(got.Difference.Bits) > 1e-12 {
		t.Errorf("compared %d tasks of %d, and found %v bits", got.NTasks, kept.NForecasts, got.Difference.Bits)
	}
	for _, r := range s.Result.Systems {
		if r.SystemID == cohort.Leaks && (r.Rank != nil || !strings.Contains(r.Unranked, "leak")) {
			t.Errorf("a leak has the rank %v: %q", r.Rank, r.Unranked)
		}
	}
}
