package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study/document"
	"memaudit/study/plan"
	"memaudit/study/safetext"
	"memaudit/study/words"
)

func forecastingDocument(p *plan.Plan) document.Document {
	if p.Forecasting == nil {
		return document.Document{document.Paragraph{Text: "This plan tests no forecasts. Press Enter to add a system that forecasts what real people will do, and the questions to ask it."}}
	}
	return p.Forecasting.Document()
}

// forecastingForm chooses the task types, and adds one system.
func forecastingForm(e env, step string, next effect) effect {
	current := cmp.Or(currentPlan(e).Forecasting, &plan.Forecasting{})
	pack, err := plan.BuiltinTaskTypes()
	if err != nil {
		return complain(err)
	}
	offered := slices.Clone(current.TaskTypes)
	var chosen []string
	for _, t := range offered {
		chosen = append(chosen, t.ID)
	}
	for _, t := range pack {
		if current.TaskType(t.ID) == nil {
			offered = append(offered, t)
		}
	}
	if len(chosen) == 0 {
		chosen = []string{pack[0].ID, forecast.CanaryType}
	}
	system := plan.System{Factors: plan.Factors{Tier: "L1", Memory: plan.On}}
	var arms []string
	var withhold string
	return ask("Forecasting"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			p.Forecasting = cmp.Or(p.Forecasting, &plan.Forecasting{})
			p.Forecasting.TaskTypes = slices.DeleteFunc(slices.Clone(offered), func(t plan.TaskType) bool { return !slices.Contains(chosen, t.ID) })
			if system.ID = strings.TrimSpace(system.ID); system.ID != "" {
				system.Arms = armsOf(system, arms, splitList(withhold, ","))
				p.Forecasting.Systems = append(p.Forecasting.Systems, system)
			}
		}, next)
	}, func() []*huh.Group {
		var types []huh.Option[string]
		for _, t := range offered {
			types = append(types, huh.NewOption(safetext.Line(document.Pad(words.Spaced(t.ID), 22)+t.Question), t.ID))
		}
		var tiers []huh.Option[plan.Tier]
		for tier := range forecast.MaxTier + 1 {
			tiers = append(tiers, huh.NewOption(tier.String()+": "+tier.Evidence(), plan.Tier(tier.String())))
		}
		return []*huh.Group{
			huh.NewGroup(huh.NewMultiSelect[string]().Title("What will be forecast?").Description("A canary has random outcomes, and catches a system that peeks.").
				Options(types...).Value(&chosen).Height(min(len(types), 12) + 2)),
			huh.NewGroup(
				field("Add a system", "Its system_id in the forecast files. Come back here for each further one.", &system.ID),
				field("Its model", "", &system.Model),
				huh.NewSelect[plan.Tier]().Title("The richest evidence that it reads").Inline(true).Options(tiers...).Value(&system.Tier),
				huh.NewSelect[plan.Switch]().Title("Its memory").Options(huh.NewOption("On", plan.On), huh.NewOption("Off", plan.Off)).Value(&system.Memory)),
			huh.NewGroup(
				huh.NewMultiSelect[string]().Title("Experiments on it").Description("Optional. Each adds arms, which a forecaster program is run in.").
					Options(huh.NewOptions(memoryArms, tierArms, historyArms, degradedArms)...).Value(&arms).Height(6),
				field("Memories to withhold, one at a time", "Optional, with commas: names from the evidence's memory column.", &withhold),
			).WithHideFunc(func() bool { return strings.TrimSpace(system.ID) == "" }),
		}
	})
}

const (
	memoryArms   = "Memory off"
	tierArms     = "Each lower tier"
	historyArms  = "Zero, short and shuffled history"
	degradedArms = "Evidence dropped, or the wrong person's"
)

func armsOf(system plan.System, chosen, withhold []string) plan.Arms {
	arms := plan.Arms{Memory: system.Memory == plan.On && slices.Contains(chosen, memoryArms), Withhold: withhold}
	if slices.Contains(chosen, tierArms) {
		for level := range system.Tier.Level() {
			arms.Tiers = append(arms.Tiers, plan.Tier(level.String()))
		}
	}
	if slices.Contains(chosen, historyArms) {
		arms.History = plan.Histories
	}
	if slices.Contains(chosen, degradedArms) {
		arms.Dropped, arms.Misassigned = []float64{0.3}, []float64{0.3}
	}
	return arms
}
