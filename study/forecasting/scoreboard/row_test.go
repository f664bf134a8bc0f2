package scoreboard

import (
	"strings"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
)

func TestALeaderboardRowFitsAPanelOf80Columns(t *testing.T) {
	var b Scoreboard
	b.Systems = []forecast.SystemResult{{
		SystemID: "assistant.misassigned-0.3", Tiers: []forecast.Slice{{Name: "L0"}, {Name: "L2"}},
		Scores:      forecast.Scores{SkillVsR1: &forecast.Estimate{Bits: 0.2}, SkillVsR2: &forecast.Estimate{Bits: -0.1}},
		Calibration: forecast.Calibration{Status: forecast.Warn}, Permutation: forecast.Gate{Status: forecast.Undecided},
	}}
	want := "assistant.misassigned-0.3 L2 +0.200 " + forecast.Signed(-0.1) + " warn inconclusive"
	lines := b.Leaderboard().Lines(76, document.Unpainted)
	for _, line := range lines {
		if strings.Join(strings.Fields(line), " ") == want {
			return
		}
	}
	t.Errorf("no line is %q:\n%s", want, strings.Join(lines, "\n"))
}
