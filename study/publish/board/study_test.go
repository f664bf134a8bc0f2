package board

import (
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
)

func TestARowHasEachSkillUnlessALeakIsSuspected(t *testing.T) {
	honest := forecast.SystemResult{SystemID: "honest", Verdict: forecast.BeatsRoutine, SkillVsR3: &forecast.Estimate{Bits: 0.3}}
	honest.SkillVsR1, honest.SkillVsR2 = &forecast.Estimate{Bits: 0.1}, &forecast.Estimate{Bits: 0.2}
	leaky := honest
	leaky.SystemID, leaky.Verdict = "leaky", forecast.LeakSuspected
	var s Study
	s.readScores(&scoreboard.Scoreboard{
		Result: forecast.Result{Systems: []forecast.SystemResult{honest, leaky}, Settings: forecast.Defaults()},
		Plan:   &plan.Forecasting{Systems: []plan.System{{ID: "honest"}, {ID: "leaky"}}},
	})
	for i, want := range []string{"+0.100", "+0.200", "+0.300"} {
		if shown, hidden := skillColumns[i].cell(s.rows[0]), skillColumns[i].cell(s.rows[1]); shown != want || hidden != "–" {
			t.Errorf("%s has %s and %s", skillColumns[i].title, shown, hidden)
		}
	}
}
