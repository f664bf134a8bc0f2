package publish

import (
	"fmt"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/words"
)

// Brief speaks of the audit where there is one, and otherwise of the forecasts.
func (r *Results) Brief() report.Brief {
	b := r.Report.Brief()
	if r.Forecasting == nil {
		return b
	}
	if len(r.Products) > 0 {
		b.Tested.Say("Forecasts about people are scored separately, further down.")
		return b
	}
	b.Tested.Say("Whether a system can forecast what a person will do, better than the crowd's habits and that person's own routine can.")
	b.NotTested.Say("Recall of what a user said, and any people or kinds of question beyond those in the study.")
	systems := r.Forecasting.Ranked()
	if len(systems) == 0 {
		b.Headline = "No forecast has been sealed yet"
		return b
	}
	credited, directional := 0, 0
	names := map[forecast.Verdict][]string{}
	var verdicts []forecast.Verdict
	for _, system := range systems {
		if names[system.Verdict] == nil {
			verdicts = append(verdicts, system.Verdict)
		}
		names[system.Verdict] = append(names[system.Verdict], system.SystemID)
		if system.Verdict == forecast.TargetSpecific {
			credited++
		}
		if system.Directional {
			directional++
		}
	}
	for _, verdict := range verdicts {
		b.Found.Say("%s (%s).", words.List(names[verdict]), scoreboard.VerdictMeaning(verdict))
	}
	b.Headline = "No system was shown to predict people beyond their routine"
	if credited > 0 {
		b.Headline = fmt.Sprintf("%d of %s predicted people beyond their routine", credited, words.Count(len(systems), "system"))
	}
	b.Sure.Say("A system gets credit only if it passes the checks under its name below. One without credit may still have skill.")
	if directional > 0 {
		b.Sure.Say("For %s the verdict rests on fewer than %d people, and only points the way.",
			words.Count(directional, "system"), forecast.DirectionalBelow)
	}
	return b
}
