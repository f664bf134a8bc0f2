package plan

import (
	"cmp"
	"strconv"

	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
)

// layerForm makes a product a memory layer. The first one goes on to the reader and the budget, and all three are saved
// together, since a layer without its reader could be neither locked nor amended in.
func layerForm(e shell.Env, index int, was *endpoint.Endpoint) shell.Effect {
	current := e.Status.Plan
	return endpointForm{
		role: endpoint.Layer, folder: e.Study.Folder(), was: was,
		question:     "How is the store reached?",
		about:        "Each fact is added to it, and it is searched with each question.",
		aboutURL:     "Such as http://127.0.0.1:8888. Each persona is a new user there, and nothing is ever deleted.",
		aboutCommand: "It stays running, and answers add, search and list, one JSON object to a line.",
	}.ask("The memory layer "+current.Products[index].Name, func(chosen *endpoint.Endpoint) shell.Effect {
		setLayer := func(p *plan.Plan) { p.SetLayer(index, chosen) }
		if current.AuditsLayer() && !current.NeedsReader() {
			return dialog.EditPlan(e, setLayer, nil)
		}
		back := shell.WithEnv(func(shell.Env) shell.Effect { return layerForm(e, index, chosen) })
		return shell.All(shell.Pop, readerForm{with: setLayer, back: back}.ask(e, current.Reader))
	})
}

// readerForm asks for what all memory layers share: the reader, and then the budget.
type readerForm struct {
	// with is saved along with them. It may be nil, as may the form before and what comes next.
	with       func(*plan.Plan)
	back, next shell.Effect
}

func (f readerForm) ask(e shell.Env, was *endpoint.Endpoint) shell.Effect {
	form := endpointForm{
		role: endpoint.Reader, folder: e.Study.Folder(), was: was,
		question:     "Who answers from what a layer finds?",
		about:        "One reader serves every layer. Only a screening can do without one.",
		aboutURL:     "Such as http://localhost:8080. What the layers find is sent there.",
		aboutCommand: `It reads {"message": …, "memories": […]} and prints {"response": …}.`,
	}
	if e.Status.Plan.Screening() {
		form.none = "Nobody: mark what was found, for a retrieval score"
		form.about = "One reader serves every layer. A retrieval score shows that a search found the fact, and not that an answer would be right."
	}
	return shell.All(form.ask("The reader", func(chosen *endpoint.Endpoint) shell.Effect {
		back := shell.WithEnv(func(shell.Env) shell.Effect { return f.ask(e, chosen) })
		save := func(p *plan.Plan) {
			if f.with != nil {
				f.with(p)
			}
			p.Reader = chosen
		}
		return shell.All(shell.Pop, budgetForm(e, save, f.next), shell.LeadBackTo(back))
	}), shell.LeadBackTo(f.back))
}

// budgetForm saves the budget along with another change.
func budgetForm(e shell.Env, with func(*plan.Plan), next shell.Effect) shell.Effect {
	rules := e.Status.Plan.Rules
	items := strconv.Itoa(cmp.Or(rules.RecallItems, plan.DefaultRecallItems))
	size := strconv.Itoa(cmp.Or(rules.RecallBytes, plan.DefaultRecallBytes))
	return shell.AskFor("The budget", func() shell.Effect {
		return dialog.EditPlan(e, func(p *plan.Plan) {
			with(p)
			p.Rules.RecallItems, _ = plan.ParseRecallItems(items) // The fields have checked them.
			p.Rules.RecallBytes, _ = plan.ParseRecallBytes(size)
		}, next)
	},
		shell.Field("Memories for each question, at most", "Every layer's results are cut alike, so that none wins by returning all it holds.", &items).
			Validate(shell.Parses(plan.ParseRecallItems)),
		shell.Field("Bytes for each question, at most", "For all those memories together. A sentence is about 100 bytes.", &size).
			Validate(shell.Parses(plan.ParseRecallBytes)))
}

// readerKeys is empty in a plan without a layer.
func readerKeys(e shell.Env) []shell.Action {
	if !e.Status.Plan.AuditsLayer() {
		return nil
	}
	return []shell.Action{shell.On("r", "reader, budget", func(shell.Env) shell.Effect { return readerForm{}.ask(e, e.Status.Plan.Reader) })}
}
