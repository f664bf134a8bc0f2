package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/document"
	"memaudit/study/plan"
)

type planPage struct {
	book     book
	findings plan.Findings
	checked  *plan.Plan
}

func (p *planPage) explain() string {
	return "The plan names the products, the personas (each with a battery of facts and probes), the reviewers and the rules.\n" +
		"Locking freezes all of it under one hash. Publish the hash, and nobody can say that you changed the test after seeing the answers."
}

func (p *planPage) refresh(e env) effect {
	draft := e.status.Plan
	if draft == nil || draft == p.checked {
		return nil
	}
	return peek(func() (plan.Findings, error) { return draft.Check(), nil }, func(findings plan.Findings) effect {
		p.findings, p.checked, p.book.stale = findings, draft, true
		return nil
	})
}

func (p *planPage) chapters(e env) []chapter {
	current := e.status.Plan
	editing := func(actions ...action) []action {
		if e.status.Locked {
			return nil
		}
		return actions
	}
	edit := func(form planForm) action { return on("enter e", "edit", func() effect { return form(e, "", nil) }) }
	chapters := []chapter{
		{title: "Overview", doc: func() document.Document { return append(p.standing(e), current.Document()...) }, actions: editing(edit(basicsForm))},
		{title: "People and rules", doc: current.RulesDocument, actions: editing(edit(rulesForm))},
	}
	for i := range current.Products {
		product := &current.Products[i]
		chapters = append(chapters, chapter{title: "Product: " + product.Name, doc: product.Document,
			actions: editing(edit(productForm(i)), on("d", "remove", func() effect { return removeProduct(e, i) }))})
	}
	for i := range current.Batteries {
		battery := &current.Batteries[i]
		chapters = append(chapters, chapter{title: "Persona: " + battery.ID, doc: battery.Document, actions: editing(edit(personasForm))})
	}
	return append(chapters, chapter{title: "Forecasting", doc: func() document.Document { return forecastingDocument(current) }, actions: editing(edit(forecastingForm))})
}

func (p *planPage) standing(e env) document.Document {
	if e.status.Locked {
		return document.Document{document.Paragraph{Text: fmt.Sprintf("Locked, at version %s. The lock's hash:", e.status.PlanVersion), Tone: document.Good},
			document.Paragraph{Text: *e.status.LockHash}}
	}
	if p.checked == nil {
		return nil
	}
	return p.findings.Document()
}

func (p *planPage) actions(e env) []action {
	load := on("o", "load a YAML file", func() effect { return loadPlanFile(e) })
	if e.status.Plan == nil {
		return []action{on("enter", "write the plan", func() effect { return guidePlan(e) }), load}
	}
	if e.status.Locked {
		return p.book.actions(p.chapters(e), on("c", "copy the hash", func() effect {
			return all(command(tea.SetClipboard(*e.status.LockHash)), notify(document.Good, "Copied the lock's hash."))
		}))
	}
	return p.book.actions(p.chapters(e),
		on("L", "lock", func() effect { return lockPlan(e) }),
		on("a", "add product", func() effect { return productForm(newProduct)(e, "", nil) }),
		load.inHelpOnly(),
		on("E", "edit the whole plan as YAML, in your editor", func() effect { return editPlanText(e) }).inHelpOnly())
}

func (p *planPage) view(e env) []string {
	if e.status.Plan == nil {
		return e.empty("Plan", "This study has no plan yet.", "Press Enter to write one step by step, or o to load a YAML file.")
	}
	return p.book.view(e, "Plan", p.chapters(e))
}

// changePlan saves an edited plan as the draft.
func changePlan(e env, edited func() (*plan.Plan, error), then effect) effect {
	return write(func() (*plan.Plan, error) {
		draft, err := edited()
		if err != nil {
			return nil, err
		}
		return draft, e.study.SaveDraft(draft)
	}, func(draft *plan.Plan) effect {
		return all(closeDialogs, func(m *model) tea.Cmd {
			m.status.Plan = draft
			return nil
		}, then)
	})
}

func removeProduct(e env, index int) effect {
	d := document.Document{document.Paragraph{Text: "Remove " + e.status.Plan.Products[index].Name + " from the plan?"}}
	return confirm("Remove a product", d, "remove", func() effect {
		return editPlan(e, func(p *plan.Plan) { p.Products = slices.Delete(p.Products, index, index+1) }, nil)
	})
}

func loadPlanFile(e env) effect {
	return askPath("Load a plan", "YAML file", "It replaces the whole plan.", "", func(path string) effect {
		return changePlan(e, func() (*plan.Plan, error) { return e.study.LoadPlan(path) }, nil)
	})
}

func editPlanText(e env) effect {
	return load(e.study.EditPlan, func(edit *study.PlanEdit) effect {
		return command(tea.ExecProcess(edit.Editor(), func(err error) tea.Msg {
			if err != nil {
				return effectMsg{complain(fmt.Errorf("the editor did not run (%w); name one in $EDITOR", err))}
			}
			return effectMsg{changePlan(e, edit.Finish, nil)}
		}))
	})
}

func lockPlan(e env) effect {
	draft := e.status.Plan
	return load(func() (plan.Findings, error) { return draft.Check(), nil }, func(findings plan.Findings) effect {
		if len(findings.Errors) > 0 {
			return push(newReader("Not ready to lock", append(findings.Document(), document.Paragraph{Text: "Press Esc, choose the part on the left, and press Enter to edit it."})))
		}
		d := findings.Document()
		d.Say(document.Strong, "Lock this plan? After that, only a published amendment changes it.")
		return confirm("Lock the plan", append(d, draft.Document()...), "lock it", func() effect {
			return write(func() (study.Lock, error) { return e.study.Lock(true) }, func(lock study.Lock) effect {
				return all(goTo(todayScreen, func(*today) {}),
					notify(document.Good, "%s The hash is on the Plan screen.", lock.Summary()))
			})
		})
	})
}
