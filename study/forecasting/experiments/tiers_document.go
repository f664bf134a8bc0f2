package experiments

import (
	"cmp"
	"fmt"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
)

func (x *Experiments) tierAnswer() (d document.Document) {
	for _, ladder := range x.Tiers {
		var skills, gains, coverage scoreboard.Chart
		for _, step := range ladder.Steps {
			addSkill(&skills, string(step.Tier), step.Skill)
			if step.Gain != nil {
				addContrast(&gains, fmt.Sprintf("%s over %s", step.Tier, step.Gain.off.Tier), step.Gain)
			}
			if step.LowCoverage != nil {
				covered, low := step.Covered, step.LowCoverage
				coverage.Add(fmt.Sprintf("%s, %d covered", step.Tier, covered.NTargets), covered.SkillVsR2, "", document.Faint)
				coverage.Add(fmt.Sprintf("%s, %d low", step.Tier, low.NTargets), low.SkillVsR2, "", document.Faint)
			}
		}
		if ladder.Sufficient == nil {
			top := ladder.Steps[len(ladder.Steps)-1]
			d.Say(document.Warning, "Minimum sufficient tier of %s: none passes. The verdict at its top tier is %s.",
				ladder.SystemID, top.Verdict)
		} else {
			d.Say(document.Good, "Minimum sufficient tier of %s: %s, the lowest within %g bits of the best gated skill.",
				ladder.SystemID, *ladder.Sufficient, experiment.TierMargin(x.board.Settings))
		}
		d.Add(document.Subheading("Skill over routine"), skills.Block(), document.Subheading("Each step's gain"), gains.Block())
		if len(coverage.Block().Rows) > 0 {
			d.Add(document.Subheading("Targets with low coverage, apart (descriptive)"), coverage.Block())
		}
	}
	var selfReport scoreboard.Chart
	for _, c := range x.SelfReport {
		addContrast(&selfReport, c.On, c)
	}
	if len(x.SelfReport) > 0 {
		d.Add(document.Subheading("What self-report adds"), selfReport.Block())
	}
	return d
}

var axisNames = map[experiment.Axis]string{
	experiment.Evidence: "The evidence",
	experiment.Model:    "The model",
	experiment.Neither:  "Neither axis",
}

func (x *Experiments) frontierAnswer() (d document.Document) {
	f := x.Frontier
	if f == nil {
		return nil
	}
	titles := []string{"Model"}
	var envelope scoreboard.Chart
	for i, tier := range f.Tiers {
		titles = append(titles, ">"+string(tier))
		addSkill(&envelope, fmt.Sprintf("%s, %s", tier, f.Models[f.Best[i]]), *f.Envelope[i])
	}
	grid := document.NewTable(titles...)
	for i, row := range f.Grid {
		cells := []string{cmp.Or(f.Models[i], "not stated")}
		for _, skill := range row {
			cells = append(cells, gridCell(skill))
		}
		grid.Row(cells...)
	}
	if f.Limit == experiment.Unknown {
		d.Say(document.Warning, "It takes two models and two tiers to say which limits skill.")
	} else {
		d.Say(document.Strong, "%s limits skill: a row of the grid spans %.3f bits on average, and a column %.3f.",
			axisNames[f.Limit], *f.TierSpread, *f.ModelSpread)
	}
	d.Add(document.Subheading("Skill over routine (* gated, else descriptive)"), grid)
	d.Add(document.Subheading("The best at each tier"), envelope.Block())
	return d
}

func gridCell(skill *Skill) string {
	switch {
	case skill == nil:
		return report.Nothing
	case skill.Gated:
		return "*" + forecast.Signed(skill.Skill.Bits)
	}
	return forecast.Signed(skill.Skill.Bits)
}
