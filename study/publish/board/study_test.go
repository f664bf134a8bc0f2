package board

import (
	"strings"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/text/document"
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

func TestAStudysCautionsNameALeakAnIdleLayerAndAnAbsentSystem(t *testing.T) {
	scores := &scoreboard.Scoreboard{
		Plan:   &plan.Forecasting{Systems: []plan.System{{ID: "s"}}},
		Layers: map[string]scoreboard.LayerPart{"s": scoreboard.FoundNothing}, WithoutForecasts: []string{"absent"},
	}
	scores.Systems = []forecast.SystemResult{{SystemID: "s"}}
	s := new(Study)
	s.readResults(&publish.Results{Report: &report.Report{Products: []report.Product{{Name: "Acme", Leaks: new(3)}}}, Forecasting: scores})
	b := &Board{Studies: []*Study{s}}
	b.fillTiers()
	text := strings.Join(b.Document().Lines(1000, document.Unpainted), " ")
	for _, want := range []string{"A leak: in 3 exchanges with Acme", "a leak in its audit", "searches returned nothing", "absent, though planned"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in: %s", want, text)
		}
	}
}
