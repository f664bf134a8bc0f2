package scoreboard

import (
	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
)

// rows sets each system's tier, skills and gates side by side, the best first.
// The intervals are left to the charts, so that a row fits 80 columns.
func (b *Scoreboard) rows() *document.Table {
	table := document.NewTable("System", "Tier", ">Over R1", ">Over R2", "Calibration", "Permutation")
	for _, s := range b.Ranked() {
		tier := s.HighestTier()
		if forecast.ParseTier(tier) == forecast.NoTier {
			tier = report.Nothing
		}
		skill := func(e *forecast.Estimate) string {
			if e == nil || s.Verdict == forecast.LeakSuspected {
				return report.Nothing
			}
			return forecast.Signed(e.Bits)
		}
		table.Row(s.SystemID, tier, skill(s.SkillVsR1), skill(s.SkillVsR2), gateMark(s.Calibration.Status), gateMark(s.Permutation.Status))
	}
	return table
}

func gateMark(status forecast.Status) string {
	if status == forecast.NotAssessable {
		return report.Nothing
	}
	return string(status)
}
