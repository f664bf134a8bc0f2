package power

import (
	"fmt"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Document lays the table out for people.
func (t *Table) Document() document.Document {
	doc := document.Document{document.Title("How large a study for " + t.SystemID + "?")}
	if t.Simulated {
		doc.Say(document.Warning, "The pilot is simulated. It describes no real person or product.")
	}
	doc.Say(document.Plain,
		"The chance of the verdict %s, with a true skill over routine of %s bits and %.1f admitted tasks for each target.",
		t.SizedFor, forecast.Signed(t.Effect), t.Tasks)
	if t.SizedFor != forecast.TargetSpecific {
		doc.Say(document.Warning, "That is not credit. Credit also needs it to beat a stranger arm, and takes at least as many people. "+
			"To size that, run the pilot with a stranger arm that forecasts its tasks.")
	}
	bars := document.Bars{Scale: chart.Scale{Max: 1}}
	parts := document.NewTable(">Targets", ">Routine", ">Crowd", ">Permutation", ">Transplant", ">Calibration", ">Stranger", ">Canary")
	for _, row := range t.Rows {
		tone := document.Warning
		if row.Credited >= t.Goal {
			tone = document.Good
		}
		bars.Rows = append(bars.Rows, document.Bar{
			Label: words.Count(row.Targets, "target"), Value: new(row.Credited), Text: percent(row.Credited), Tone: tone,
		})
		canary := report.Nothing
		if t.Pilot.Canaries {
			canary = percent(row.Canary)
		}
		parts.Row(words.Number(row.Targets), percent(row.Routine), percent(row.Crowd), percent(row.Permutation),
			percent(row.Transplant), percent(row.Calibration), maybePercent(row.Stranger), canary)
	}
	doc.Add(bars)
	doc.Say(document.Plain, "At this effect, %s.", t.reach(t.Smallest))
	if t.Smallest != nil && *t.Smallest < forecast.DirectionalBelow {
		doc.Say(document.Warning, "Under %d people, a verdict only points the way.", forecast.DirectionalBelow)
	}
	if first := t.Rows[0]; first.Effect > t.Effect {
		doc.Say(document.Faint,
			"A study smaller than the pilot fits a weaker routine, so its skill is taken to be higher: %s bits with %s.",
			forecast.Signed(first.Effect), words.Count(first.Targets, "target"))
	}
	t.caution(&doc)
	doc.Add(document.Heading("The chance of passing each test"), parts)
	doc.Say(document.Faint,
		"The verdict needs them all. Routine is the plain chance that the interval of skill over routine lies above 0, and Crowd the same for R1; "+
			"whether it also beats a constant forecast is not sized. "+
			"A dash is a test that the pilot did not make. Each row is %s simulated studies.",
		words.Number(t.Draws))
	doc.Add(t.primaryDocument()...)
	doc.Add(document.Heading("The pilot"))
	doc.Say(document.Plain, "%s and %s. Means and standard deviations are in bits.", words.Count(t.Pilot.Targets, "target"),
		words.Count(t.Pilot.Admitted, "admitted task"))
	doc.Add(t.components())
	return doc
}

func (t *Table) caution(doc *document.Document) {
	doc.Say(document.Warning,
		"A small pilot's effect is uncertain, and the best of several systems tends to look better than it is. This pilot measured %s bits; at the low end, %s. Plan for the smallest gain that matters, with --effect.",
		scoreboard.Bits(t.PilotEffect), t.reach(t.SmallestAtLow))
	if t.Calibrated {
		doc.Say(document.Warning, "This assumes a calibrated forecaster, which the pilot has not shown.")
	} else if t.Rows[len(t.Rows)-1].Calibration < t.Goal {
		doc.Say(document.Warning,
			"The pilot's calibration holds the power down, and a small pilot measures it poorly. --calibrated assumes that it is sound.")
	}
	if t.Pilot.Transplant == nil {
		doc.Say(document.Warning,
			"No two people in the pilot have comparable tasks, so a study like it cannot pass the wrong-person gates. Issue tasks that resolve together for several people.")
	}
	if t.Verdict == forecast.Incomplete {
		doc.Say(document.Warning, "The pilot lacks some of this system's forecasts. If bad ones were left out, this power is too high.")
	}
}

func (t *Table) reach(targets *int) string {
	if targets == nil {
		return fmt.Sprintf("no study of up to %s reaches %s", words.Count(maxTargets, "target"), percent(t.Goal))
	}
	return fmt.Sprintf("the smallest study that reaches %s has %s", percent(t.Goal), words.Count(*targets, "target"))
}

func (t *Table) components() *document.Table {
	table := document.NewTable("Figure", ">Mean", ">SD between targets", ">SD within a target")
	add := func(name string, c *forecast.Component) {
		if c != nil {
			table.Row(name, forecast.Signed(c.Bits), scoreboard.Decimal(&c.Between), scoreboard.Decimal(&c.Within))
		}
	}
	add("Skill over routine", &t.Pilot.Routine)
	add("Skill over the crowd", &t.Pilot.Crowd)
	add("Permutation loss", t.Pilot.Permutation)
	add("Transplant loss", t.Pilot.Transplant)
	add("Skill over a stranger", t.Pilot.Stranger)
	return table
}

func maybePercent(share *float64) string {
	if share == nil {
		return report.Nothing
	}
	return percent(*share)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
