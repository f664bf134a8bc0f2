// Package plan is the screen that writes, locks and amends the plan.
package plan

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
	"memaudit/study/endpoint"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/plan/editor"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

type Screen struct {
	cursor widget.Cursor
	page   widget.Pager
	shown  string
	// stale makes the next view ask the chapter for its document again.
	stale    bool
	findings plan.Findings
	checked  *plan.Plan
	// history holds the amendments and the reviewers' doubts, once the plan is locked.
	history *report.Report
	// wanted is the chapter to open, once the history has loaded.
	wanted topic
}

// A topic marks a chapter that Today can lead to.
type topic int

const (
	noTopic topic = iota
	rulesTopic
	doubtTopic
)

func (p *Screen) Begin(e shell.Env, todo today.Todo) shell.Effect {
	switch {
	case todo.Task == today.WritePlan:
		return GuideAudit(e)
	case todo.Task == today.LockPlan:
		return shell.All(shell.GoTo(shell.PlanScreen), lockPlan(e))
	case todo.Urgent:
		p.wanted = rulesTopic
	default:
		p.wanted = doubtTopic
	}
	return shell.GoTo(shell.PlanScreen)
}

func (p *Screen) Explain() string {
	return "The plan names the products, the personas (each with a battery of facts and probes), the reviewers and the rules.\n" +
		"Locking freezes all of it under one hash. Publish the hash, and nobody can say that you changed the test after seeing the answers."
}

func (p *Screen) Refresh(e shell.Env) shell.Effect {
	if e.Status.Locked {
		return shell.HoldKeys(func() (*report.Report, error) { return gather.PlanHistory(e.Study) }, func(history *report.Report) shell.Effect {
			p.history, p.stale = history, true
			at := slices.IndexFunc(p.chapters(e), func(c chapter) bool { return c.topic == p.wanted })
			if p.wanted != noTopic && at >= 0 {
				p.cursor.At = at
			}
			p.wanted = noTopic
			return nil
		})
	}
	draft := e.Status.Plan
	if draft == nil || draft == p.checked {
		return nil
	}
	check := func(*shell.Task) (plan.Findings, error) { return e.Study.CheckPlan(draft) }
	return shell.FreeKeys(shell.NoBar, check, func(findings plan.Findings) shell.Effect {
		p.findings, p.checked, p.stale = findings, draft, true
		return nil
	})
}

func (p *Screen) chapters(e shell.Env) []chapter {
	current := e.Status.Plan
	verb := "edit"
	if e.Status.Locked {
		verb = "amend"
	}
	edit := func(form planForm) shell.Action {
		return shell.On("enter e", verb, func(shell.Env) shell.Effect { return form(e, "", nil) })
	}
	chapters := []chapter{
		{
			title:   "Overview",
			doc:     func() document.Document { return append(p.standing(e), current.Document()...) },
			actions: []shell.Action{edit(basicsForm)},
		},
		{title: "People and rules", topic: rulesTopic, doc: current.RulesDocument, actions: append([]shell.Action{
			edit(rulesForm), shell.On("m", "grader", func(shell.Env) shell.Effect { return graderForm(e, "", nil) }),
		}, readerKeys(e)...)},
	}
	if current.HasAudit() && !e.Status.Locked {
		chapters = append(chapters, chapter{
			title:   "Accounts and cost",
			doc:     func() document.Document { return powerDocument(current, power.Estimate.Document) },
			actions: []shell.Action{edit(personasForm)},
		})
	}
	for i := range current.Products {
		product := &current.Products[i]
		chapters = append(chapters, chapter{title: "Product: " + product.Name, doc: product.Document,
			actions: slices.Concat(
				[]shell.Action{edit(productForm(i))},
				senderActions(e, i),
				[]shell.Action{removal(e, product.Name, func(p *plan.Plan) { p.RemoveProduct(i) })},
			)})
	}
	for i := range current.Batteries {
		battery := &current.Batteries[i]
		chapters = append(chapters, chapter{title: personaTitle(battery), doc: battery.Document, actions: []shell.Action{
			edit(personasForm), shell.On("y", "change a key", func(shell.Env) shell.Effect { return chooseProbe(e, battery) }),
		}})
	}
	chapters = append(chapters, chapter{
		title:   "Forecasting",
		doc:     func() document.Document { return forecastingDocument(current) },
		actions: forecastingActions(e, edit),
	})
	if current.Forecasting != nil {
		chapters = append(chapters,
			chapter{title: "Horizons, stamps", doc: current.Forecasting.TimingDocument, actions: []shell.Action{edit(timingForm)}})
		chapters = append(chapters, sourceChapters(e, edit)...)
	}
	for _, system := range declaredSystems(current) {
		doc := func() document.Document { return current.Forecasting.SystemDocument(system) }
		chapters = append(chapters, chapter{title: "System: " + system.ID, doc: doc, actions: []shell.Action{
			edit(systemForm(system.ID)),
			shell.On("p", "driver", func(shell.Env) shell.Effect { return systemDriverForm(e, system) }),
			shell.On("m", "layer", func(shell.Env) shell.Effect { return systemLayerForm(e, system.ID, system.Layer) }),
			shell.On("s", "stranger", func(shell.Env) shell.Effect { return strangerForm(e, system) }),
			removal(e, system.ID, func(p *plan.Plan) { p.RemoveSystem(system.ID) }),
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
		chapters = append(chapters, chapter{title: "Doubt: " + probe, topic: doubtTopic, tone: document.Warning, doc: func() document.Document {
			d := document.Text(document.Plain, flag.By+" doubts the key of "+flag.Probe+":")
			d.Add(document.Quote(flag.Note))
			d.Say(document.Plain, "Enter shows the key. Amending it sends its cells back to review. "+
				"If the key is right, leave it: the report gives the doubt and says that the key stood.")
			return d
		}, actions: []shell.Action{shell.On("enter e", "amend the key", func(shell.Env) shell.Effect { return keyForm(e, battery, probe) })}})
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
		return document.Text(document.Warning, shell.Sentence(err.Error())+".")
	}
	return describe(estimate)
}

func (p *Screen) standing(e shell.Env) document.Document {
	if e.Status.Locked {
		return document.Document{
			document.Paragraph{Text: fmt.Sprintf("Locked, at version %s. The lock's hash:", e.Status.PlanVersion), Tone: document.Good},
			document.Paragraph{Text: *e.Status.LockHash},
		}
	}
	if p.checked == nil {
		return nil
	}
	return p.findings.Document()
}

func (p *Screen) Actions(e shell.Env) []shell.Action {
	load := shell.On("o", "load a YAML file", loadPlanFile)
	if e.Status.Plan == nil {
		return []shell.Action{shell.On("enter", "write the plan", GuideAudit), load}
	}
	first := shell.On("L", "lock", lockPlan)
	if e.Status.Locked {
		first = shell.On("c", "copy the hash", func(shell.Env) shell.Effect {
			return shell.CopyText("the lock's hash", *e.Status.LockHash)
		})
	}
	addProduct := shell.On("a", "add product", func(shell.Env) shell.Effect { return productForm(newProduct)(e, "", nil) })
	addProduct.Quiet = e.Status.Plan.Forecasting != nil && !e.Status.Plan.HasAudit()
	asText := shell.On("E", "edit the whole plan as YAML, in your editor", editPlanText)
	chapters := p.chapters(e)
	return slices.Concat(widget.Chosen(p.cursor, chapters).actions, []shell.Action{first, addProduct, load.InHelpOnly(), asText.InHelpOnly()},
		shell.PreviewKeys(&p.page), shell.ListKeys(&p.cursor, len(chapters), nil))
}

func (p *Screen) View(e shell.Env) []string {
	if e.Status.Plan == nil {
		return e.Empty("Plan", "This study has no plan yet.", "Press Enter to write one step by step, or o to load a YAML file.")
	}
	chapters := p.chapters(e)
	left := e.WithWidth(min(max(e.Width/4, 23), 36))
	rows := p.cursor.Rows(left.Inside(), len(chapters),
		func(i int) (string, document.Tone) { return safetext.Line(chapters[i].title), chapters[i].tone })
	chosen := chapters[p.cursor.At]
	if key := fmt.Sprint(p.cursor.At, chosen.title); key != p.shown {
		p.page.Show(chosen.doc())
		p.shown = key
	} else if p.stale {
		p.page.Update(chosen.doc())
	}
	p.stale = false
	return widget.Beside(left.Panel("Plan", p.cursor.Place(len(chapters)), rows), p.page.Panel(e.WithWidth(e.Width-left.Width), chosen.title))
}

func removal(e shell.Env, name string, remove func(*plan.Plan)) shell.Action {
	return shell.On("d", "remove", func(shell.Env) shell.Effect {
		d := document.Text(document.Plain, "Remove "+name+" from the plan?")
		return shell.Confirm("Remove", d, "remove", shell.All(shell.Pop, dialog.EditPlan(e, remove, nil)))
	})
}

func loadPlanFile(e shell.Env) shell.Effect {
	return shell.AskPath("Load a plan", "YAML file", "It replaces the whole plan.", "", func(path string) shell.Effect {
		load := func(o table.Options) (*plan.Plan, error) { return e.Study.LoadPlan(path, o.Encoding) }
		return shell.ReadFile("Reading", load, func(loaded *plan.Plan) shell.Effect {
			return dialog.ChangePlan(e, func() (*plan.Plan, error) { return loaded, nil }, nil)
		})
	})
}

func editPlanText(e shell.Env) shell.Effect {
	return shell.HoldKeys(func() (*editor.Scratch, error) { return editor.Open(e.Status.Plan) }, func(edit *editor.Scratch) shell.Effect {
		program := edit.Editor()
		program.Stdin = os.Stdin // The terminal itself, and not a pipe from the console's reader.
		return shell.Command(tea.ExecProcess(program, func(err error) tea.Msg {
			if err != nil {
				return shell.Complain(fmt.Errorf("the editor did not run (%w); name one in $EDITOR", err))
			}
			return dialog.ChangePlan(e, edit.Finish, nil)
		}))
	})
}

func lockPlan(e shell.Env) shell.Effect {
	draft := e.Status.Plan
	return shell.HoldKeys(func() (plan.Findings, error) { return e.Study.CheckPlan(draft) }, func(findings plan.Findings) shell.Effect {
		d := findings.Document()
		if len(findings.Errors) > 0 {
			d.Say(document.Plain, "Press Esc, choose the part on the left, and press Enter to edit it.")
			return shell.Display("Not ready to lock", d, AccountKeys(e)...)
		}
		d.Say(document.Strong, "Lock this plan? After that, only a published amendment changes it.")
		if draft.HasAudit() {
			d.Add(powerDocument(draft, power.Estimate.Verdict)...)
		}
		return shell.Confirm("Lock the plan", append(d, draft.Document()...), "lock it",
			shell.HoldKeys(func() (study.Lock, error) { return e.Study.Lock(true) }, func(lock study.Lock) shell.Effect {
				return shell.All(shell.GoTo(shell.TodayScreen),
					shell.Succeed("%s The hash is on the Plan screen.", lock.Summary()), shell.Reload)
			}))
	})
}

// chapter is an entry of a list that has a preview beside it.
type chapter struct {
	title string
	topic topic
	doc   func() document.Document
	tone  document.Tone
	// actions work while the chapter is chosen.
	actions []shell.Action
}

// senderActions are the keys for how a product is reached.
func senderActions(e shell.Env, index int) []shell.Action {
	product := &e.Status.Plan.Products[index]
	choose := func(shell.Env) shell.Effect { return driverForm(e, index) }
	if product.Layer != nil {
		return append([]shell.Action{shell.On("p", "its layer", choose)}, readerKeys(e)...)
	}
	actions := []shell.Action{
		shell.On("p", "its driver", choose),
		shell.On("t", "teach its page", func(shell.Env) shell.Effect { return dialog.TeachPage(e, product.ID) }),
	}
	if product.Driver != nil && product.Driver.Kind == endpoint.Browser {
		actions = append(actions, shell.On("s", "sign in", func(shell.Env) shell.Effect { return chooseAccount(e, product) }))
	}
	return actions
}

// AccountKeys lead to the form of the first product whose driver waits for an account's id.
func AccountKeys(e shell.Env) []shell.Action {
	draft := e.Status.Plan
	at := slices.IndexFunc(draft.Products, draft.LacksAccounts)
	if at < 0 {
		return nil
	}
	return []shell.Action{shell.On("enter", "give the accounts' ids", func(shell.Env) shell.Effect { return shell.All(shell.Pop, driverForm(e, at)) })}
}
