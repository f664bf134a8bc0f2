package plan

import (
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// systemLayerForm goes on to the budget. The system itself reads what is found, so it needs no reader.
func systemLayerForm(e shell.Env, id string, was *endpoint.Endpoint) shell.Effect {
	return endpointForm{
		role: endpoint.Layer, folder: e.Study.Folder(), was: was,
		question: "Does a store serve as its memory?", none: "No: it is sent the memories that you load",
		about:        "Each person's evidence is added to the store, which is searched for each task.",
		aboutURL:     "Real people's evidence is sent there, and nothing is ever deleted. One on this machine keeps it private.",
		aboutCommand: "It stays running, and answers add, search and list, one JSON object to a line.",
	}.ask("The memory layer of "+id, func(chosen *endpoint.Endpoint) shell.Effect {
		setLayer := func(p *plan.Plan) { p.SetSystemLayer(id, chosen) }
		if chosen == nil {
			return dialog.EditPlan(e, setLayer, nil)
		}
		back := shell.WithEnv(func(shell.Env) shell.Effect { return systemLayerForm(e, id, chosen) })
		return shell.All(shell.Pop, budgetForm(e, setLayer, nil), shell.LeadBackTo(back))
	})
}

// strangerForm chooses the control that a system is held against.
func strangerForm(e shell.Env, system plan.System) shell.Effect {
	type control struct {
		own    bool
		lender string
	}
	chosen := control{own: system.Stranger == "" && system.Arms.Stranger, lender: strings.TrimSuffix(system.Stranger, ".stranger")}
	options := []huh.Option[control]{widget.Option("Its own, which its driver is asked for", control{})}
	if system.Driver == nil {
		options = []huh.Option[control]{
			widget.Option("None: it can earn beats_routine, and no more", control{}),
			widget.Option("Its own: I also load forecasts as "+system.ID+".stranger", control{own: true}),
		}
	}
	for _, other := range e.Status.Plan.Forecasting.Declared() {
		if other.ID != system.ID {
			options = append(options, widget.Option("That of "+other.ID, control{lender: other.ID}))
		}
	}
	return shell.AskFor("The stranger arm of "+system.ID, func() shell.Effect {
		system.Arms.Stranger, system.Stranger = chosen.own, chosen.lender
		return dialog.EditPlan(e, func(p *plan.Plan) { p.Forecasting.PutSystem(system.ID, system) }, nil)
	}, widget.Select("Which control is it held against?", &chosen, options...).Height(min(len(options), 8)+4).
		Description("A stranger arm gets the same tasks, and only other people's evidence. To be credited with knowing "+
			"the person, a system must beat it. For a vendor that you do not trust, choose another system's."))
}
