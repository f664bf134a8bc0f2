package scoreboard

import (
	"fmt"

	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
)

// Terms explains the words that the scores are given in.
func Terms() document.Document {
	return document.Document{
		document.Fields{
			{
				Label: "Skill",
				Value: "How much more probability a system gave to what happened than a baseline did, in bits: 0.1 is about 7% more, and 0 is no better.",
			},
			{Label: "Crowd (R1)", Value: "The baseline that guesses from what other people do."},
			{
				Label: "Hindsight",
				Value: "The best constant forecast, chosen once the outcomes are known. To beat the crowd, a system must beat this too.",
			},
			{
				Label: "Routine (R2)",
				Value: "The baseline that guesses from the person's own habits. A task is admitted to this test once enough of their outcomes are known.",
			},
			{
				Label: "Gates",
				Value: "Checks that the probabilities are honest (calibration), and that the skill vanishes, or collapses, on the wrong person (permutation and transplant). A skill that passes them is gated; any other is only descriptive.",
			},
			{
				Label: "Target",
				Value: fmt.Sprintf("A participant. Under %d of them, a verdict is only directional.", forecast.DirectionalBelow),
			},
			{Label: "Stratum", Value: "The tasks of one type and horizon, which is how far ahead they ask."},
			{Label: "Arm", Value: "A system with one thing changed, named after a dot."},
			{Label: "Tier", Value: "How rich the evidence is, from L0 (calendar) to L6 (physiology)."},
			{Label: "Canary", Value: "A task with a random outcome, which only a leak can predict."},
			{
				Label: "Brier, ECE",
				Value: "The mean squared error of the probabilities; and the mean gap between how sure a system was and how often right. Lower is better.",
			},
			{Label: "Holm", Value: "An allowance for making many comparisons, so that none earns credit by luck."},
			{
				Label: "Rung",
				Value: "How much may be claimed: 1 it beats the crowd, 2 it predicts each person, 3 it follows them as they change.",
			},
			{Label: "Pareto set", Value: "The options that no other beats in skill, cost and privacy all at once."},
			{
				Label: "Sealing",
				Value: "What shows that a forecast came first: an outside timestamp (witnessed), the study's own word (self attested), or nothing (retrospective).",
			},
		},
	}
}

// VerdictMeaning says a verdict in a few plain words.
func VerdictMeaning(verdict forecast.Verdict) string {
	return map[forecast.Verdict]string{
		forecast.TargetSpecific:    "credit: it predicts each person beyond their routine",
		forecast.Inconclusive:      "not clear yet: more people or tasks would tell",
		forecast.CannotAssess:      "too little data to say",
		forecast.NoSkill:           "no better than the crowd",
		forecast.RoutineReplay:     "no better than each person's routine",
		forecast.Miscalibrated:     "its probabilities are not to be trusted",
		forecast.NotTargetSpecific: "its gain would work on anyone",
		forecast.Incomplete:        "its skill could come from leaving out bad forecasts",
		forecast.LeakSuspected:     "outcomes may be reaching it early",
	}[verdict]
}
