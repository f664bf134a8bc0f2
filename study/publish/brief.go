package publish

import (
	"fmt"
	"slices"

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
		var said []string
		for _, both := range r.Experiments.Recall {
			b.Found.Say("%s", both.Sentence)
			said = append(said, both.SystemID)
		}
		b.Found = append(b.Found, r.Forecasting.LayerLimits(said...)...)
		return b
	}
	b.Tested.Say("Whether a system can forecast what a person will do, better than the crowd's habits, that person's own routine " +
		"and a stranger with other people's evidence and no past outcomes can.")
	b.NotTested.Say("Recall of what a user said, and any people or kinds of question beyond those in the study.")
	systems := slices.DeleteFunc(r.Forecasting.Ranked(), func(s *forecast.SystemResult) bool { return s.ArmOf != "" })
	if len(systems) == 0 {
		b.Headline = "No forecast has been sealed yet"
		if len(r.Forecasting.Systems) > 0 {
			b.Headline = "So far, only the systems' arms have forecasts"
		}
		return b
	}
	credited, directional, retrospective := 0, 0, 0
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
		if system.NForecasts > 0 && system.Sealing == forecast.Retrospective {
			retrospective++
		}
	}
	for _, verdict := range verdicts {
		b.Found.Say("%s (%s).", words.List(names[verdict]), scoreboard.VerdictMeaning(verdict))
	}
	b.Found = append(b.Found, r.Forecasting.LayerLimits()...)
	all := words.Count(len(systems), "system")
	switch beatRoutine := len(names[forecast.BeatsRoutine]); {
	case credited > 0:
		b.Headline = fmt.Sprintf("%d of %s predicted people better than their routine and a stranger could", credited, all)
	case beatRoutine > 0:
		b.Headline = fmt.Sprintf("%d of %s beat people's routine, but none was shown to know the person", beatRoutine, all)
	default:
		b.Headline = "No system was shown to predict people beyond their routine"
	}
	b.Sure.Say("A system gets credit only if it passes the checks under its name below. One without credit may still have skill.")
	if credited > 0 {
		b.Sure.Say("%s", scoreboard.OwnControlLimit)
	}
	if directional > 0 {
		b.Sure.Say("For %s the verdict rests on fewer than %d people, and only points the way.",
			words.Count(directional, "system"), forecast.DirectionalBelow)
	}
	if retrospective > 0 {
		b.Sure.Say("For %s it is retrospective: nothing shows that the forecasts came before their outcomes.", words.Count(retrospective, "system"))
	}
	return b
}
