package tui

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
	"memaudit/tui/widget"
)

func forecastingDocument(p *plan.Plan) document.Document {
	if p.Forecasting == nil {
		return document.Text(document.Plain,
			"This plan tests no forecasts. "+
				"Press Enter to choose questions about what real people will do, and a system that forecasts them.")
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
	actions := []action{edit(taskTypesForm), on("s", "add system", func(env) effect { return systemForm(newSystem)(e, "", nil) })}
	if len(e.status.Plan.Forecasting.Systems) > 1 {
		actions = append(actions, on("p", "primary comparison", primaryForm), on("m", "tier margin", marginForm))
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
		chosen = plan.StartingTaskTypes(pack)
	}
	apply = func(p *plan.Plan) {
		p.Forecasting = cmp.Or(p.Forecasting, &plan.Forecasting{Horizons: plan.DefaultHorizons()})
		p.Forecasting.TaskTypes = slices.DeleteFunc(slices.Clone(offered),
			func(t plan.TaskType) bool { return !slices.Contains(chosen, t.ID) })
		p.Forecasting.SealWithin = span.Span(strings.TrimSpace(within))
	}
	var types []huh.Option[string]
	for _, t := range offered {
		types = append(types, widget.Option(document.Pad(words.Spaced(t.ID), 22)+t.Question, t.ID))
	}
	return func() []*huh.Group {
		return []*huh.Group{huh.NewGroup(
			widget.Ticks("What will be forecast?", "A canary has random outcomes, and catches a system that peeks.", &chosen, types).
				Height(min(len(types), 10)+2),
			field("Time to seal a forecast", "Counted from each task's forecast time. Waiting longer could reveal the outcome.", &within).
				Validate(validSpan),
		)}
	}, apply, nil
}

func primaryForm(e env) effect {
	current := e.status.Plan.Forecasting
	pair := [2]string{current.Systems[0].ID, current.Systems[1].ID}
	copy(pair[:], current.Primary)
	var ids []string
	for _, system := range current.Systems {
		ids = append(ids, system.ID)
	}
	return askFor("The primary comparison", func() effect {
		return editPlan(e, func(p *plan.Plan) { p.Forecasting.Primary = slices.Clone(pair[:]) }, nil)
	},
		widget.Pick("The one question that the study is for: does this system…", ids, &pair[0]),
		widget.Pick("…beat this one?", ids, &pair[1]))
}

func marginForm(e env) effect {
	typed := strconv.FormatFloat(e.status.Plan.Forecasting.TierMargin(), 'f', -1, 64)
	parse := func(text string) (float64, error) {
		margin, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
		if err != nil || !(margin >= 0 && margin <= 1) {
			return 0, errors.New("write a number from 0 to 1, such as 0.01")
		}
		return margin, nil
	}
	return askFor("The least evidence that is enough", func() effect {
		margin, _ := parse(typed) // The field has checked it.
		return editPlan(e, func(p *plan.Plan) { p.Forecasting.Constants.TierMargin = &margin }, nil)
	}, field("How far below the best tier may a lower one score, and still be enough?",
		"In bits. 0.01 is under 1% less probability on what happened.", &typed).Validate(func(text string) error {
		_, err := parse(text)
		return err
	}))
}
