package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"memaudit/rubric/forecast"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

func forecastingDocument(p *plan.Plan) document.Document {
	if p.Forecasting == nil {
		return document.Document{
			document.Paragraph{
				Text: "This plan tests no forecasts. Press Enter to choose questions about what real people will do, and a system that forecasts them.",
			},
		}
	}
	return p.Forecasting.Document()
}

func declaredSystems(p *plan.Plan) []plan.System {
	if p.Forecasting == nil {
		return nil
	}
	return p.Forecasting.Declared()
}

func forecastingActions(e env, edit func(planForm) action) []action {
	if e.status.Plan.Forecasting == nil {
		return []action{edit(startForecasting)}
	}
	actions := []action{edit(taskTypesForm), on("s", "add system", func() effect { return systemForm(newSystem)(e, "", nil) })}
	if len(e.status.Plan.Forecasting.Systems) > 1 {
		actions = append(actions, on("p", "primary comparison", func() effect { return primaryForm(e) }))
	}
	return actions
}

// startForecasting asks for the task types and a system as one change, since
// an amendment with only one of them would not pass the checks.
func startForecasting(e env, step string, next effect) effect {
	groups, apply, err := taskTypeFields(e)
	if err != nil {
		return complain(err)
	}
	system := newSystemFields(e, newSystem)
	return ask("Forecasting"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			apply(p)
			system.apply(p)
		}, next)
	}, func() []*huh.Group { return append(groups(), system.groups()...) })
}

func taskTypesForm(e env, step string, next effect) effect {
	groups, apply, err := taskTypeFields(e)
	if err != nil {
		return complain(err)
	}
	return ask("Forecasting"+step, func() effect { return editPlan(e, apply, next) }, groups)
}

func taskTypeFields(e env) (groups func() []*huh.Group, apply func(*plan.Plan), _ error) {
	current := cmp.Or(currentPlan(e).Forecasting, &plan.Forecasting{SealWithin: plan.DefaultSealWithin})
	pack, err := plan.BuiltinTaskTypes()
	if err != nil {
		return nil, nil, err
	}
	offered, within := slices.Clone(current.TaskTypes), string(current.SealWithin)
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
	apply = func(p *plan.Plan) {
		p.Forecasting = cmp.Or(p.Forecasting, &plan.Forecasting{})
		p.Forecasting.TaskTypes = slices.DeleteFunc(
			slices.Clone(offered),
			func(t plan.TaskType) bool { return !slices.Contains(chosen, t.ID) },
		)
		p.Forecasting.SealWithin = plan.Span(strings.TrimSpace(within))
	}
	return func() []*huh.Group {
		var types []huh.Option[string]
		for _, t := range offered {
			types = append(types, huh.NewOption(safetext.Line(document.Pad(words.Spaced(t.ID), 22)+t.Question), t.ID))
		}
		return group(
			huh.NewMultiSelect[string]().Title(
				"What will be forecast?",
			).Description(
				"A canary has random outcomes, and catches a system that peeks.",
			).
				Options(
					types...).Value(
				&chosen,
			).Height(
				min(len(types), 10)+2,
			),
			field(
				"Time to seal a forecast",
				"Counted from each task's forecast time. Waiting longer could reveal the outcome.",
				&within,
			).Validate(
				validSpan,
			),
		)
	}, apply, nil
}

func primaryForm(e env) effect {
	current := e.status.Plan.Forecasting
	pair := [2]string{current.Systems[0].ID, current.Systems[1].ID}
	copy(pair[:], current.Primary)
	return ask("The primary comparison", func() effect {
		return editPlan(e, func(p *plan.Plan) { p.Forecasting.Primary = slices.Clone(pair[:]) }, nil)
	}, func() []*huh.Group {
		var ids []string
		for _, system := range current.Systems {
			ids = append(ids, system.ID)
		}
		return group(
			choice("The one question that the study is for: does this system…", ids, &pair[0]),
			choice("…beat this one?", ids, &pair[1]),
		)
	})
}
