package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

func ratioBar(bars *document.Bars, label string, ratio Ratio, unit string) {
	bar := document.Bar{Label: label, Value: ratio.BitsPerUnit, Text: "No ratio: " + string(ratio.NoRatio)}
	if ratio.BitsPerUnit != nil {
		bar.Text = fmt.Sprintf("%.3g bits %s", *ratio.BitsPerUnit, unit)
		bars.Scale = chart.Scale{Max: max(bars.Scale.Max, *ratio.BitsPerUnit)}
	}
	bars.Rows = append(bars.Rows, bar)
}

func (x *Experiments) efficiencyAnswer() (d document.Document) {
	if len(x.Efficiency) == 0 {
		return nil
	}
	d.Say(document.Faint, "Added gated skill for each added unit of cost.")
	var steps []Efficiency
	var without document.List
	for _, step := range x.Efficiency {
		why := step.Ratios[0].NoRatio
		if why != "" && !slices.ContainsFunc(step.Ratios, func(r Ratio) bool { return r.NoRatio != why }) {
			without = append(without, fmt.Sprintf("%s over %s has no ratio: %s.", step.On, step.Off, why))
		} else {
			steps = append(steps, step)
		}
	}
	for i := 0; len(steps) > 0 && i < len(steps[0].Ratios); i++ {
		var bars document.Bars
		cost := steps[0].Ratios[i]
		for _, step := range steps {
			ratioBar(&bars, step.On+" over "+strings.TrimPrefix(step.Off, strings.Split(step.On, ".")[0]+"."), step.Ratios[i], "each")
		}
		d.Add(document.Subheading("By "+words.Spaced(cost.Cost)), bars)
	}
	if len(without) > 0 {
		d.Add(without)
	}
	return d
}

func (x *Experiments) paretoAnswer() (d document.Document) {
	if len(x.Pareto) == 0 {
		return nil
	}
	var skills scoreboard.Chart
	for _, option := range x.Pareto {
		if option.Optimal {
			skills.Add(option.SystemID, option.Skill.Skill, "Pareto set", document.Good)
		} else {
			skills.Add(option.SystemID, option.Skill.Skill, "dominated", document.Faint)
		}
	}
	d.Add(skills.Block())
	d.Say(document.Faint, "An option is dominated when another has as much gated skill for no more of any cost or exposure. "+
		"Privacy is never summed.")
	for _, option := range x.Pareto {
		var vector document.Fields
		for _, b := range burdens(option.Costs, option.Privacy) {
			if b.amount != nil {
				vector = append(vector, document.Field{Label: words.Spaced(b.name), Value: cmp.Or(b.word, fmt.Sprintf("%.10g", *b.amount))})
			}
		}
		d.Add(document.Subheading(fmt.Sprintf("%s (%s)", option.SystemID, option.Tier)), vector)
	}
	return d
}
