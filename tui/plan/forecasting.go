package plan

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/study/rfc3161"
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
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

func forecastingActions(e shell.Env, edit func(planForm) shell.Action) []shell.Action {
	if e.Status.Plan.Forecasting == nil {
		return []shell.Action{edit(forecastingForm)}
	}
	actions := []shell.Action{edit(forecastingForm),
		shell.On("s", "add system", func(shell.Env) shell.Effect { return systemForm(newSystem)(e, "", nil) })}
	if len(contenders(e.Status.Plan.Forecasting)) > 1 {
		actions = append(actions, shell.On("p", "primary comparison", primaryForm), shell.On("m", "tier margin", marginForm))
	}
	return actions
}

// forecastingForm asks for the task types. At the start it asks for a system in the same
// change, since an amendment with only one of them would not pass the checks.
func forecastingForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	starting, system := dialog.CurrentPlan(e).Forecasting == nil, newSystemFields(e, newSystem)
	current := cmp.Or(dialog.CurrentPlan(e).Forecasting, &plan.Forecasting{SealWithin: plan.DefaultSealWithin})
	pack, err := plan.BuiltinTaskTypes()
	if err != nil {
		return shell.Complain(err)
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
	apply := func(p *plan.Plan) {
		p.Forecasting = cmp.Or(p.Forecasting, &plan.Forecasting{Horizons: plan.DefaultHorizons()})
		p.Forecasting.TaskTypes = slices.DeleteFunc(slices.Clone(offered),
			func(t plan.TaskType) bool { return !slices.Contains(chosen, t.ID) })
		p.Forecasting.SealWithin = span.Span(strings.TrimSpace(within))
		if starting {
			system.apply(p)
		}
	}
	var types []huh.Option[string]
	for _, t := range offered {
		types = append(types, widget.Option(document.Pad(words.Spaced(t.ID), 22)+t.Question, t.ID))
	}
	return shell.Ask("Forecasting"+step, func() shell.Effect { return saveStep(apply, next) }, func() []*huh.Group {
		groups := []*huh.Group{huh.NewGroup(
			widget.Ticks("What will be forecast?", "A canary has random outcomes, and catches a system that peeks.", &chosen, types).
				Height(min(len(types), 10)+2),
			shell.Field("Time to seal a forecast", "Counted from each task's forecast time. Waiting longer could reveal the outcome.", &within).
				Validate(shell.ValidSpan),
		)}
		if starting {
			return append(groups, system.groups()...)
		}
		return groups
	})
}

// contenders lists the systems and arms that get results, which a control does not.
func contenders(f *plan.Forecasting) (ids []string) {
	for _, system := range f.Systems {
		if !system.IsStranger() {
			ids = append(ids, system.ID)
		}
	}
	return ids
}

func primaryForm(e shell.Env) shell.Effect {
	current := e.Status.Plan.Forecasting
	ids := contenders(current)
	pair := [2]string(ids)
	copy(pair[:], current.Primary)
	return shell.AskFor("The primary comparison", func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) { p.Forecasting.Primary = slices.Clone(pair[:]) }, nil)
	},
		widget.Pick("The one question that the study is for: does this system…", ids, &pair[0]),
		widget.Pick("…beat this one?", ids, &pair[1]))
}

func marginForm(e shell.Env) shell.Effect {
	typed := strconv.FormatFloat(e.Status.Plan.Forecasting.TierMargin(), 'f', -1, 64)
	parse := func(text string) (float64, error) {
		margin, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
		if err != nil || !(margin >= 0 && margin <= 1) {
			return 0, errors.New("write a number from 0 to 1, such as 0.01")
		}
		return margin, nil
	}
	return shell.AskFor("The least evidence that is enough", func() shell.Effect {
		margin, _ := parse(typed) // The field has checked it.
		return dialog.EditPlan(e, func(p *plan.Plan) { p.Forecasting.Constants.TierMargin = &margin }, nil)
	}, shell.Field("How far below the best tier may a lower one score, and still be enough?",
		"In bits. 0.01 is under 1% less probability on what happened.", &typed).Validate(shell.Parses(parse)))
}

// timingForm edits the classes of horizon, and the authority that timestamps each day's seals.
func timingForm(e shell.Env, step string, next shell.Effect) shell.Effect {
	current := e.Status.Plan.Forecasting
	horizons := words.List(current.Horizons)
	witness := *cmp.Or(current.Witness, &plan.Witness{})
	unwitnessed := func() bool { return strings.TrimSpace(witness.URL) == "" }
	return shell.Ask("Horizons and timestamps"+step, func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) {
			p.Forecasting.Horizons, p.Forecasting.Witness = nil, nil
			for _, horizon := range shell.SplitList(horizons, ",") {
				p.Forecasting.Horizons = append(p.Forecasting.Horizons, span.Span(horizon))
			}
			if !unwitnessed() {
				p.Forecasting.Witness = &plan.Witness{URL: strings.TrimSpace(witness.URL), Roots: strings.TrimSpace(witness.Roots)}
			}
		}, next)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				shell.Field("Horizons: how far ahead the tasks look", "With commas. Each task joins the nearest, and is compared "+
					"only with its like. Without them, scattered deadlines are too few of a kind to learn a routine from.", &horizons).
					Validate(validSpans),
				shell.Field("A timestamp authority's address", "Optional. It signs each day's seals (RFC 3161), which shows "+
					"outsiders that the forecasts came first. It sees only a hash.", &witness.URL)),
			huh.NewGroup(
				shell.Field("The authority's root certificate", "A PEM file, from the study's folder. Its replies are checked against it.",
					&witness.Roots).Validate(func(path string) error { return validRoots(e, path) }),
			).WithHideFunc(unwitnessed),
		}
	})
}

func validSpans(list string) error {
	for _, span := range shell.SplitList(list, ",") {
		if err := shell.ValidSpan(span); err != nil {
			return err
		}
	}
	return nil
}

func validRoots(e shell.Env, path string) error {
	if err := shell.Required(path); err != nil {
		return err
	}
	path = strings.TrimSpace(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(e.Study.Path()), path)
	}
	_, err := rfc3161.ReadRoots(path)
	return err
}
