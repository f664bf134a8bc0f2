package render

import (
	"cmp"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/tidy"
)

func bitsOf(e *forecast.Estimate) *float64 {
	if e == nil {
		return nil
	}
	return &e.Bits
}

func estimateColumns[T any](name, what string, get func(T) *forecast.Estimate) []tidy.Column[T] {
	none := &forecast.Estimate{}
	return []tidy.Column[T]{
		tidy.Real(name+"_bits", what, func(row T) *float64 { return bitsOf(get(row)) }),
		tidy.Real(name+"_lo", "The low end of its interval", func(row T) *float64 { return cmp.Or(get(row), none).Lo }),
		tidy.Real(name+"_hi", "The high end of its interval", func(row T) *float64 { return cmp.Or(get(row), none).Hi }),
	}
}

func leaderboardTable(board *scoreboard.Scoreboard) tidy.Table {
	type row = *forecast.SystemResult
	gate := func(name string, get func(row) *forecast.Gate) []tidy.Column[row] {
		return append([]tidy.Column[row]{
			tidy.Text(name+"_status", "collapses, survives, inconclusive or not_assessable", func(s row) forecast.Status {
				return get(s).Status
			}),
		}, estimateColumns(name+"_loss", "The skill lost under "+name, func(s row) *forecast.Estimate { return get(s).Loss })...)
	}
	return tidy.Of("leaderboard", "Every forecasting system, the best first, then the unranked, and arms last.",
		slices.Values(board.Ranked()), slices.Concat(
			[]tidy.Column[row]{
				maybeWhole("rank", "Empty for a system that is not ranked", func(s row) *int { return s.Rank }),
				tidy.Text("system_id", "The forecaster", func(s row) string { return s.SystemID }),
				tidy.Text("verdict", "What the forecasts show", func(s row) forecast.Verdict { return s.Verdict }),
				tidy.Text("sealing", "The weakest label among its forecasts", func(s row) string { return s.Sealing.String() }),
				tidy.Whole("n_forecasts", "Scored forecasts", func(s row) int { return s.NForecasts }),
				tidy.Whole("n_targets", "The people that they are about", func(s row) int { return s.NTargets }),
				tidy.Whole("n_r2_admitted", "Those that test skill over routine", func(s row) int { return s.NR2Admitted }),
				tidy.Whole("n_missing", "Missing forecasts", func(s row) int { return s.NMissing }),
				tidy.Whole("n_abstained", "Tasks that it declined", func(s row) int { return s.NAbstained }),
				tidy.Real("log_score_bits", "The mean log score", func(s row) *float64 { return s.LogScoreBits }),
				tidy.Real("brier", "The mean Brier score, from 0 to 2", func(s row) *float64 { return s.Brier }),
			},
			estimateColumns("skill_vs_r1", "The log score less the crowd's", func(s row) *forecast.Estimate { return s.SkillVsR1 }),
			estimateColumns("skill_vs_r2", "The log score less the routine's", func(s row) *forecast.Estimate { return s.SkillVsR2 }),
			gate("permutation", func(s row) *forecast.Gate { return &s.Permutation }),
			gate("transplant", func(s row) *forecast.Gate { return &s.Transplant }),
			[]tidy.Column[row]{
				tidy.Text("calibration_status", "pass, warn, fail or not_assessable", func(s row) forecast.Status {
					return s.Calibration.Status
				}),
				tidy.Real("ece", "The expected calibration error", func(s row) *float64 { return s.Calibration.ECE }),
				tidy.Text("reason", "Why it has this verdict", func(s row) string { return s.Reason }),
				tidy.Text("unranked", "Why it has no rank", func(s row) string { return s.Unranked }),
				tidy.Text("evidence_tier", "The highest tier among its scored forecasts, or undeclared", row.HighestTier),
			},
			estimateColumns("skill_vs_hindsight", "The log score less the best constant forecast's", func(s row) *forecast.Estimate {
				return s.SkillVsHindsight
			}),
			estimateColumns("skill_vs_r3", "The log score less that of the best blend of its stranger arm and the baselines",
				func(s row) *forecast.Estimate { return s.SkillVsR3 }),
			[]tidy.Column[row]{
				tidy.Text("stranger", "Its stranger arm; empty if it has none", func(s row) string { return s.Stranger }),
				tidy.Whole("n_stranger_missed", "Its scored tasks that the stranger arm did not forecast",
					func(s row) int { return s.NStrangerMissed }),
				tidy.Text("arm_of", "The system that it is an arm of; empty for a system", func(s row) string { return s.ArmOf }),
			})...)
}
