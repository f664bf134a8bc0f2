package scoreboard

import (
	"fmt"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
)

// Bits gives an estimate with its interval, as in "+0.035 (+0.009 to +0.062)".
func Bits(e *forecast.Estimate) string {
	switch {
	case e == nil:
		return report.Nothing
	case e.Lo == nil || e.Hi == nil:
		return forecast.Signed(e.Bits)
	}
	return fmt.Sprintf("%s (%s to %s)", forecast.Signed(e.Bits), forecast.Signed(*e.Lo), forecast.Signed(*e.Hi))
}

// Brief is Bits for a narrow column, as in "+0.035 ±0.026". The intervals are symmetric.
func Brief(e *forecast.Estimate) string {
	if e == nil || e.Hi == nil {
		return Bits(e)
	}
	return fmt.Sprintf("%s ±%.3f", forecast.Signed(e.Bits), *e.Hi-e.Bits)
}

// Decimal gives a figure to three places, if there is one.
func Decimal(value *float64) string {
	if value == nil {
		return report.Nothing
	}
	return strings.Replace(fmt.Sprintf("%.3f", *value), "-0.000", "0.000", 1)
}

// Tone is the colour of a verdict.
func Tone(verdict forecast.Verdict) document.Tone {
	switch verdict {
	case forecast.TargetSpecific:
		return document.Good
	case forecast.BeatsRoutine, forecast.Inconclusive, forecast.CannotAssess:
		return document.Warning
	}
	return document.Bad
}

// Chart draws estimates on one scale that includes zero.
type Chart struct{ bars document.Bars }

// Add appends an estimate, which may be nil; note follows its numbers.
func (c *Chart) Add(label string, e *forecast.Estimate, note string, tone document.Tone) {
	bar := document.Bar{Label: label, Text: Bits(e), Tone: tone}
	if note != "" {
		bar.Text = Brief(e) + " " + note
	}
	if e != nil {
		bar.Value, bar.Lo, bar.Hi = &e.Bits, e.Bits, e.Bits
		if e.Lo != nil && e.Hi != nil {
			bar.Lo, bar.Hi = *e.Lo, *e.Hi
		}
		c.bars.Scale = chart.Scale{Min: min(c.bars.Scale.Min, bar.Lo), Max: max(c.bars.Scale.Max, bar.Hi)}
	}
	c.bars.Rows = append(c.bars.Rows, bar)
}

// Block is the finished chart.
func (c *Chart) Block() document.Bars {
	c.bars.Intervals = true
	return c.bars
}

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
				Label: "Stranger (R3)",
				Value: "A stranger arm is the same system, shown the task, other people's evidence and no past outcomes. " +
					"R3 is its best blend with the crowd and the routine, and credit needs a system to beat that.",
			},
			{
				Label: "Gates",
				Value: "Checks that the probabilities are honest (calibration), and that the skill vanishes, or collapses, on the wrong person (permutation and transplant). A skill that passes them and beats R3 is gated; any other is only descriptive.",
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
		forecast.TargetSpecific:    "credit: it predicts each person better than their routine does, and than its stranger arm, which has no past outcomes",
		forecast.BeatsRoutine:      "it beats routine, but is not shown to know the person",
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
