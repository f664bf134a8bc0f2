package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/power"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/plan/editor"
	"memaudit/study/text/document"
)

type planPage struct {
	book     book
	findings plan.Findings
	checked  *plan.Plan
	// history holds the amendments and the reviewers' doubts, once the plan is locked.
	history *report.Report
	// wanted starts the title of the chapter to open, once the history has loaded.
	wanted string
}

const rulesChapter, doubtChapter = "People and rules", "Doubt: "

func (p *planPage) explain() string {
	return "The plan names the products, the personas (each with a battery of facts and probes), the reviewers and the rules.\n" +
		"Locking freezes all of it under one hash. Publish the hash, and nobody can say that you changed the test after seeing the answers."
}

func (p *planPage) refresh(e env) effect {
	if e.status.Locked {
		return holdKeys(func() (*report.Report, error) { return gather.PlanHistory(e.study) }, func(history *report.Report) effect {
			p.history, p.book.stale = history, true
			at := slices.IndexFunc(p.chapters(e), func(c chapter) bool { return strings.HasPrefix(c.title, p.wanted) })
			if p.wanted != "" && at >= 0 {
				p.book.At = at
			}
			p.wanted = ""
			return nil
		})
	}
	draft := e.status.Plan
	if draft == nil || draft == p.checked {
		return nil
	}
	return freeKeys(checking(draft), func(findings plan.Findings) effect {
		p.findings, p.checked, p.book.stale = findings, draft, true
		return nil
	})
}

func (p *planPage) chapters(e env) []chapter {
	current := e.status.Plan
	verb := "edit"
	if e.status.Locked {
		verb = "amend"
	}
	edit := func(form planForm) action { return on("enter e", verb, func(env) effect { return form(e, "", nil) }) }
	chapters := []chapter{
		{
			title:   "Overview",
			doc:     func() document.Document { return append(p.standing(e), current.Document()...) },
			actions: []action{edit(basicsForm)},
		},
		{title: rulesChapter, doc: current.RulesDocument, actions: []action{
			edit(rulesForm), on("m", "grader", func(env) effect { return graderForm(e, "", nil) }),
		}},
	}
	if current.HasAudit() && !e.status.Locked {
		chapters = append(chapters, chapter{
			title:   "Accounts and cost",
			doc:     func() document.Document { return powerDocument(current, power.Estimate.Document) },
			actions: []action{edit(personasForm)},
		})
	}
	for i := range current.Products {
		product := &current.Products[i]
		chapters = append(chapters, chapter{title: "Product: " + product.Name, doc: product.Document,
			actions: slices.Concat(
				[]action{edit(productForm(i)), on("p", "its driver", func(env) effect { return driverForm(e, i) })},
				pageActions(e, product),
				[]action{removal(e, product.Name, func(p *plan.Plan) { p.Products = slices.Delete(p.Products, i, i+1) })},
			)})
	}
	for i := range current.Batteries {
		battery := &current.Batteries[i]
		chapters = append(chapters, chapter{title: personaTitle(battery), doc: battery.Document, actions: []action{
			edit(personasForm), on("y", "change a key", func(env) effect { return chooseProbe(e, battery) }),
		}})
	}
	chapters = append(chapters, chapter{
		title:   "Forecasting",
		doc:     func() document.Document { return forecastingDocument(current) },
		actions: forecastingActions(e, edit),
	})
	if current.Forecasting != nil {
		chapters = append(chapters,
			chapter{title: "Horizons, stamps", doc: current.Forecasting.TimingDocument, actions: []action{edit(timingForm)}})
		chapters = append(chapters, sourceChapters(e, edit)...)
	}
	for _, system := range declaredSystems(current) {
		chapters = append(chapters, chapter{title: "System: " + system.ID, doc: system.Document, actions: []action{
			edit(systemForm(system.ID)),
			on("p", "how it is asked", func(env) effect { return systemDriverForm(e, system) }),
			removal(e, system.ID, func(p *plan.Plan) { p.Forecasting.RemoveSystem(system.ID) }),
		}})
	}
	if p.history == nil {
		return chapters
	}
	for _, flag := range p.history.KeyFlags {
		if flag.AmendedIn != "" {
			continue
		}
		battery, probe, _ := strings.Cut(flag.Probe, "/")
		chapters = append(chapters, chapter{title: doubtChapter + probe, tone: document.Warning, doc: func() document.Document {
			d := document.Text(document.Plain, flag.By+" doubts the key of "+flag.Probe+":")
			d.Add(document.Quote(flag.Note))
			d.Say(document.Plain, "Enter shows the key. Amending it sends its cells back to review. "+
				"If the key is right, leave it: the report gives the doubt and says that the key stood.")
			return d
		}, actions: []action{on("enter e", "amend the key", func(env) effect { return keyForm(e, battery, probe) })}})
	}
	return append(chapters, chapter{title: "Amendments", doc: func() document.Document {
		if len(p.history.Amendments) == 0 {
			return document.Text(document.Plain,
				"None. To make one, choose a part on the left and press Enter. You see what it changes before you confirm.")
		}
		return p.history.AmendmentList()
	}})
}

func personaTitle(battery *plan.Battery) string {
	if battery.Drawn {
		return "Persona: " + battery.ID + " " + battery.Persona.Name
	}
	return "Persona: " + battery.ID
}

func powerDocument(p *plan.Plan, describe func(power.Estimate) document.Document) document.Document {
	estimate, err := power.Of(p)
	if err != nil {
		return document.Text(document.Warning, sentence(err.Error())+".")
	}
	return describe(estimate)
}

func (p *planPage) standing(e env) document.Document {
	if e.status.Locked {
		return document.Document{
			document.Paragraph{Text: fmt.Sprintf("Locked, at version %s. The lock's hash:", e.status.PlanVersion), Tone: document.Good},
			document.Paragraph{Text: *e.status.LockHash},
		}
	}
	if p.checked == nil {
		return nil
	}
	return p.findings.Document()
}

func (p *planPage) actions(e env) []action {
	load := on("o", "load a YAML file", loadPlanFile)
	if e.status.Plan == nil {
		return []action{on("enter", "write the plan", guideAudit), load}
	}
	first := on("L", "lock", lockPlan)
	if e.status.Locked {
		first = on("c", "copy the hash", func(env) effect {
			return copyText("the lock's hash", *e.status.LockHash)
		})
	}
	addProduct := on("a", "add product", func(env) effect { return productForm(newProduct)(e, "", nil) })
	addProduct.quiet = e.status.Plan.Forecasting != nil && !e.status.Plan.HasAudit()
	return p.book.actions(p.chapters(e), first, addProduct,
		load.inHelpOnly(),
		on("E", "edit the whole plan as YAML, in your editor", editPlanText).inHelpOnly())
}

func (p *planPage) view(e env) []string {
	if e.status.Plan == nil {
		return e.Empty("Plan", "This study has no plan yet.", "Press Enter to write one step by step, or o to load a YAML file.")
	}
	return p.book.view(e, "Plan", p.chapters(e))
}

// changePlan saves an edited plan as the draft or, after the lock, proposes it as an amendment.
func changePlan(e env, edited func() (*plan.Plan, error), then effect) effect {
	if e.status.Locked {
		return holdKeys(edited, func(amended *plan.Plan) effect { return amendPlan(e, amended) })
	}
	return holdKeys(func() (*plan.Plan, error) {
		draft, err := edited()
		if err != nil {
			return nil, err
		}
		return draft, e.study.SaveDraft(draft)
	}, func(draft *plan.Plan) effect {
		if then == nil {
			then = pointOutErrors
		}
		return all(closeDialogs, func(m *model) tea.Cmd {
			m.status.Plan = draft
			return nil
		}, then, reload)
	})
}

// pointOutErrors tells of a draft's error now, and not only at the lock.
func pointOutErrors(m *model) tea.Cmd {
	if m.status.Locked {
		return nil
	}
	draft := m.status.Plan
	return m.apply(freeKeys(checking(draft), func(findings plan.Findings) effect {
		if len(findings.Errors) == 0 {
			return nil
		}
		return warn("Saved, but it cannot be locked yet: %s.", findings.Errors[0])
	}))
}

func removal(e env, name string, remove func(*plan.Plan)) action {
	return on("d", "remove", func(env) effect {
		d := document.Text(document.Plain, "Remove "+name+" from the plan?")
		return confirm("Remove", d, "remove", all(pop, editPlan(e, remove, nil)))
	})
}

func loadPlanFile(e env) effect {
	return askPath("Load a plan", "YAML file", "It replaces the whole plan.", "", func(path string) effect {
		return changePlan(e, func() (*plan.Plan, error) { return e.study.LoadPlan(path) }, nil)
	})
}

func editPlanText(e env) effect {
	return holdKeys(func() (*editor.Scratch, error) { return editor.Open(e.status.Plan) }, func(edit *editor.Scratch) effect {
		program := edit.Editor()
		program.Stdin = os.Stdin // The terminal itself, and not a pipe from the console's reader.
		return command(tea.ExecProcess(program, func(err error) tea.Msg {
			if err != nil {
				return complain(fmt.Errorf("the editor did not run (%w); name one in $EDITOR", err))
			}
			return changePlan(e, edit.Finish, nil)
		}))
	})
}

func lockPlan(e env) effect {
	draft := e.status.Plan
	return holdKeys(checking(draft), func(findings plan.Findings) effect {
		d := findings.Document()
		if len(findings.Errors) > 0 {
			d.Say(document.Plain, "Press Esc, choose the part on the left, and press Enter to edit it.")
			return display("Not ready to lock", d, accountKeys(e)...)
		}
		d.Say(document.Strong, "Lock this plan? After that, only a published amendment changes it.")
		if draft.HasAudit() {
			d.Add(powerDocument(draft, power.Estimate.Verdict)...)
		}
		return confirm("Lock the plan", append(d, draft.Document()...), "lock it",
			holdKeys(func() (study.Lock, error) { return e.study.Lock(true) }, func(lock study.Lock) effect {
				return all(goTo(todayScreen),
					succeed("%s The hash is on the Plan screen.", lock.Summary()), reload)
			}))
	})
}

func checking(draft *plan.Plan) func() (plan.Findings, error) {
	return func() (plan.Findings, error) { return draft.Check(), nil }
}
