package scoreboard

import (
	"cmp"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/text/tidy"
)

// PerTask has a row for each scored forecast. With private, a live study's rows
// carry the organizer's ids instead of the public ones.
func (b *Scoreboard) PerTask(private bool) tidy.Table {
	type row = forecast.Row
	var names Names
	if private {
		names = b.Private
	}
	d := b.Dataset
	stratum := func(r row) *forecast.Stratum { return &d.Strata[r.Task.Stratum] }
	columns := []tidy.Column[row]{
		tidy.Text("system_id", "The forecaster", func(r row) string { return r.System.ID }),
		tidy.Text("participant_id", "The target", func(r row) string {
			return cmp.Or(names.Targets[d.Targets[r.Task.Target].ID], d.Targets[r.Task.Target].ID)
		}),
		tidy.Text("task_id", "The task", func(r row) string { return cmp.Or(names.Tasks[r.Task.ID], r.Task.ID) }),
		tidy.Text("task_type", "The kind of question", func(r row) string { return stratum(r).Type }),
		tidy.Text("horizon", "From forecast to resolution", func(r row) string { return stratum(r).Horizon }),
		tidy.Time("forecast_time", "When it was forecast", func(r row) time.Time { return r.Task.T.Time() }),
		tidy.Time("resolution_time", "When it resolved", func(r row) time.Time { return r.Task.R.Time() }),
		tidy.Text("evidence_tier", "L0 to L6, or undeclared", func(r row) string { return r.Forecast.Tier.String() }),
		tidy.Text("sealing", "witnessed, self_attested or retrospective", func(r row) string { return r.Forecast.Sealing.String() }),
		tidy.Text("observed_answer", "What happened", func(r row) string { return stratum(r).Answers[r.Task.Outcome] }),
		tidy.Real("log_score_bits", "log2 of the floored probability of what happened", func(r row) *float64 { return &r.LogScore }),
		tidy.Real("brier", "Summed over all answers, from 0 to 2", func(r row) *float64 { return &r.Brier }),
		tidy.Real("skill_vs_r1_bits", "The log score less the crowd's", func(r row) *float64 { return &r.SkillR1 }),
		tidy.Real("skill_vs_r2_bits", "The log score less the routine's; empty unless admitted", func(r row) *float64 {
			if !r.Admitted {
				return nil
			}
			return &r.SkillR2
		}),
		tidy.Flag("r2_admitted", "Whether the task tests skill over routine", func(r row) bool { return r.Admitted }),
	}
	var answers []string
	for _, s := range d.Strata {
		answers = append(answers, s.Answers...)
	}
	slices.Sort(answers)
	answers = slices.Compact(answers)
	for _, part := range []struct {
		prefix, whose string
		get           func(row) []float64
	}{
		{"p_", "The system's", func(r row) []float64 { return r.P }},
		{"r1_", "The crowd's", func(r row) []float64 { return r.R1 }},
		{"r2_", "The routine's", func(r row) []float64 { return r.R2 }},
	} {
		for _, answer := range answers {
			columns = append(columns, tidy.Real(part.prefix+answer,
				part.whose+" floored probability; empty where the task lacks the answer", func(r row) *float64 {
					if at, ok := slices.BinarySearch(stratum(r).Answers, answer); ok {
						return &part.get(r)[at]
					}
					return nil
				}))
		}
	}
	table := tidy.Of("scored_forecasts", "Every scored forecast, with its baselines.", b.Scored.Rows(), columns...)
	if b.Plan == nil {
		return table
	}
	return table.OfStudy(b.Kind())
}
