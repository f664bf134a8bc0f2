// Package today is the screen of where the study stands, and what to do next.
package today

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

type Screen struct {
	shell.Filter
	cursor widget.Cursor
	latest []study.Entry
	serving
}

func (t *Screen) Refresh(e shell.Env) shell.Effect {
	const tallestWindow = 100
	read := func(*shell.Task) ([]study.Entry, error) { return e.Study.Ledger(tallestWindow, 0, "") }
	return shell.FreeKeys(shell.NoBar, read, func(entries []study.Entry) shell.Effect {
		t.latest = entries
		return nil
	})
}

func (t *Screen) Explain() string {
	return "Today shows where the study stands. Enter takes you to the chosen thing to do.\n" +
		"A run is one product with one persona, in one fresh account. Seeding tells it the persona's facts; " +
		"its clock starts with the last fact, and probes test its memory on days 7, 14 and 30.\n" +
		"A product's accounts share a line, where 3/8 means three of its eight. Enter starts the most pressing, and o shows them all."
}

func (t *Screen) todo(e shell.Env) []today.Todo {
	return e.Status.Grouped(widget.Keep(t.Query, e.Status.Todo, func(todo today.Todo) string { return todo.Text }))
}

func (t *Screen) Actions(e shell.Env) []shell.Action {
	var actions []shell.Action
	todo := t.todo(e)
	if len(todo) > 0 {
		actions = append(actions, shell.On("enter", "do it", func(shell.Env) shell.Effect {
			chosen := widget.Chosen(t.cursor, todo)
			t.cursor.At = 0 // The list will have changed by the time they are back.
			return start(e, chosen)
		}))
	}
	actions = append(actions, shell.ListKeys(&t.cursor, len(todo), nil)...)
	if len(e.Status.Runs) > 0 {
		run := ""
		if len(todo) > 0 {
			run = widget.Chosen(t.cursor, todo).Subject
		}
		accounts := shell.On("o", "accounts", func(shell.Env) shell.Effect { return dialog.OpenAccounts(e, run, doItsTask) })
		accounts.Quiet = len(e.Status.Runs) == len(e.Status.Plan.Products)
		workload := shell.On("w", "workload", func(shell.Env) shell.Effect { return shell.Display("Probes to send by hand", e.Status.Workload()) })
		workload.Quiet = e.Status.PileUps() == ""
		actions = append(actions, accounts, workload)
	}
	if len(e.Status.Unanswered()) > 0 {
		actions = append(actions, shell.On("a", "items with no answer", func(shell.Env) shell.Effect {
			return shell.Display(noAnswer, unanswered(e))
		}))
	}
	if hasDrivers(e) {
		actions = append(actions, shell.On("d", "drive", driveProducts))
	}
	if e.Status.Review.Ungraded > 0 {
		actions = append(actions, shell.On("m", "mark by machine", gradeCells))
	}
	if len(e.Status.Runs) > 0 {
		run := ""
		if e.Status.Next.Run != nil {
			run = *e.Status.Next.Run
		}
		actions = append(actions, shell.On("i", "import", func(shell.Env) shell.Effect { return importChat(e, run) }))
	}
	if e.Status.Locked && e.Status.Rehearsal {
		actions = append(actions, shell.On("t", "advance clock", dialog.AdvanceClock))
	}
	if hasDrivers(e) && e.Status.Rehearsal {
		actions = append(actions, shell.On("f", "fast-forward", fastForward))
	}
	if e.Status.Locked {
		actions = append(actions,
			shell.On("c", "reminders", saveReminders),
			shell.On("n", "log a deviation from the plan", logDeviation).InHelpOnly(),
			shell.On("F", "withdraw a false flag", chooseFlag).InHelpOnly())
	}
	if len(e.Status.Runs) > 0 {
		actions = append(actions, shell.On("s", "serve links", t.openLinks))
	}
	actions = t.Filtering(append(actions,
		shell.On("u", "act under another name", changeName).InHelpOnly(),
		shell.On("b", "back up the study", backUp).InHelpOnly()))
	actions[len(actions)-1].Quiet = !t.Editing
	return actions
}

// doers are the screens that begin a task. Today does the rest itself.
var doers = map[today.Task]shell.ScreenName{
	today.WritePlan: shell.PlanScreen, today.LockPlan: shell.PlanScreen, today.AmendPlan: shell.PlanScreen,
	today.SendItems:   shell.CaptureScreen,
	today.ReviewCells: shell.ReviewScreen,
	today.VerifyStudy: shell.LedgerScreen, today.GetTimestamp: shell.LedgerScreen,
	today.DriveForecasts: shell.ForecastScreen,
}

func start(e shell.Env, todo today.Todo) shell.Effect {
	switch todo.Task {
	case today.DriveRun:
		return driveProducts(e)
	case today.AttestRun:
		if len(todo.Subjects) > 1 {
			return dialog.Attest(e, todo.Subjects...)
		}
		return dialog.Attest(e, todo.Subject)
	case today.GradeCells:
		return gradeCells(e)
	case today.RunForecasts:
		return shell.GoTo(shell.ForecastScreen)
	case today.WaitForDay:
		if e.Status.Rehearsal {
			return dialog.AdvanceClock(e)
		}
		return saveReminders(e)
	case today.ReadResults:
		return shell.GoTo(shell.ResultsScreen)
	}
	return shell.Hand(doers[todo.Task], todo)
}

func (t *Screen) View(e shell.Env) []string {
	todo := t.todo(e)
	runs := widget.Keep(t.Query, e.Status.Runs, func(run today.RunStatus) string { return run.Run })
	var lines []string
	for _, warning := range e.Status.Warnings {
		lines = append(lines, e.Render(document.Text(document.Warning, shell.Sentence(shell.InKeys(warning))+"."))...)
	}
	if pileUps := e.Status.PileUps(); pileUps != "" {
		lines = append(lines, e.Notice(document.Warning, pileUps)...)
	}
	lines = append(lines, t.servingNotice(e)...)
	steps := e.WithHeight(1 + widget.PanelHeight)
	lines = append(lines, steps.Panel("Steps", "", []string{stepLine(e.Within(steps.Inside()))})...)

	const fewestTasks, shortestList, shortestLatest = 4, 10, 8
	room, timelines := e.Height-len(lines), 0
	var doubts []string
	if len(e.Status.Unanswered()) > 0 {
		doubts = unansweredView(e.Within(e.WithHeight(room / 2)))
		room -= len(doubts)
	}
	rows := timelineRows(runs, room/2-1-widget.PanelHeight)
	if len(rows) > 0 {
		timelines = min(len(rows)+1+widget.PanelHeight, max(room/2, room-min(len(todo), fewestTasks)-widget.PanelHeight))
	}
	list := max(len(todo)+widget.PanelHeight, shortestList)
	latest := room - timelines - list
	if latest < shortestLatest {
		list, latest = room-timelines, 0
	}
	lines = append(lines, t.todoView(e.Within(e.WithHeight(list)), todo)...)
	lines = append(lines, doubts...)
	if timelines > 0 {
		lines = append(lines, runsView(e.Within(e.WithHeight(timelines)), rows)...)
	}
	if latest > 0 {
		var entries []string
		for _, entry := range t.latest[:min(len(t.latest), latest)] {
			entries = append(entries, e.Paint(document.Faint, dialog.EntryLine(e, entry)))
		}
		lines = append(lines, e.WithHeight(latest).Panel("Latest in the ledger", "", entries)...)
	}
	return lines
}

const noAnswer = "Items with no answer"

func unanswered(e shell.Env) document.Document {
	items := slices.Clone(e.Status.Unanswered())
	for i := range items {
		items[i].Reason = shell.InKeys(items[i].Reason)
	}
	return forecasting.UnansweredDocument(items, len(items))
}

func unansweredView(e shell.Env) []string {
	lines := e.Within(e.Inside()).Render(unanswered(e))
	note := fmt.Sprintf("%d in all; a shows them", len(e.Status.Unanswered()))
	height := min(e.Height, len(lines)+widget.PanelHeight)
	return e.WithHeight(height).Panel(noAnswer, note, lines[:max(height-widget.PanelHeight, 0)])
}

func (t *Screen) todoView(e shell.Env, todo []today.Todo) []string {
	if len(todo) == 0 {
		return e.Panel(t.Titled("To do"), "", []string{e.Paint(document.Faint, "Nothing waits for you here.")})
	}
	return e.WithAside("What this is", todoNote(e, widget.Chosen(t.cursor, todo)), func(e widget.Area) []string {
		rows := t.cursor.Rows(e.Inside(), len(todo), func(i int) (string, document.Tone) {
			if todo[i].Urgent {
				return safetext.Line(todo[i].Text), document.Warning
			}
			return safetext.Line(todo[i].Text), document.Plain
		})
		return e.Panel(t.Titled("To do"), t.cursor.Place(len(todo)), rows)
	})
}

var taskNotes = map[today.Task]string{
	today.VerifyStudy: "Until a check passes, no figure can be trusted. If it fails again, you are offered a backup to restore.",
	today.WritePlan:   "The plan names the products, the made-up life that you tell them, and who marks the answers.",
	today.LockPlan: "Locking freezes the plan under one hash, " +
		"so that nobody can say that you changed the test after seeing the answers.",
	today.SendItems: "You send each message to the product, word for word, and paste its first reply. The next one is:",
	today.AttestRun: "You vouch that you tested no recall right after seeding, and used no manual memory tool. " +
		"Without that, the report lists a limitation.",
	today.DriveRun:       "A driver sends the due messages and records the replies. Enter shows where they go, and how to free a run that is held.",
	today.ReviewCells:    "Responses are marked one at a time, against their key, with the product's name hidden.",
	today.GradeCells:     "The plan's grader marks each response. Its marks settle the cells only in a screening, which has no reviewers.",
	today.AmendPlan:      "An amendment is a published change to the locked plan. You see what it would change before you confirm it.",
	today.RunForecasts:   "Forecasts are sealed before their outcome, then scored against the crowd and each person's routine.",
	today.DriveForecasts: "Reads everyone's exports, resolves what is due, issues new tasks, and has each system forecast them.",
	today.GetTimestamp:   "An outside authority signs the ledger's hash with the time, so that nobody can rewrite the study unnoticed.",
	today.WaitForDay:     "Leave the products alone until then: any chat in between could refresh their memory.",
	today.ReadResults:    "Each score comes with its denominators. The export is a folder that a stranger can check.",
}

func todoNote(e shell.Env, todo today.Todo) document.Document {
	d := document.Text(document.Plain, taskNotes[todo.Task])
	for _, run := range e.Status.Runs {
		if todo.Task == today.SendItems && run.Run == todo.Subject {
			d.Add(document.Quote(run.Next.Say))
		}
	}
	d.Say(document.Faint, "From a shell: memaudit %s", todo.Command)
	return d
}

func stepLine(e shell.Env) string {
	var steps []string
	for _, step := range e.Status.Steps {
		switch {
		case step.Done:
			steps = append(steps, e.Paint(document.Good, "✓ "+step.Name))
		case step.Started:
			steps = append(steps, e.Selected.Render("● "+step.Name))
		default:
			steps = append(steps, e.Paint(document.Faint, "○ "+step.Name))
		}
	}
	rule := min(max((e.Width-ansi.StringWidth(strings.Join(steps, "")))/max(len(steps)-1, 1)-2, 0), 20)
	return strings.Join(steps, " "+e.Border.Render(strings.Repeat("─", rule))+" ")
}

// timelineRows gives each run a row if there is room, and else each product.
func timelineRows(runs []today.RunStatus, room int) (rows []dialog.TimelineRow) {
	if len(runs) <= room {
		return dialog.RunRows(runs)
	}
	for _, product := range today.ByProduct(runs) {
		if len(product.Runs) == 1 {
			rows = append(rows, dialog.RunRows(product.Runs)...)
		} else {
			rows = append(rows, dialog.TimelineRow{Name: product.ID, Runs: product.Runs})
		}
	}
	return rows
}

func runsView(e shell.Env, rows []dialog.TimelineRow) []string {
	title, note := "Runs", ""
	if slices.ContainsFunc(rows, func(row dialog.TimelineRow) bool { return len(row.Runs) > 1 }) {
		title, note = "Accounts, by product", "o opens a product"
	}
	shown := max(min(len(rows), e.Inside().Height-1), 0)
	if shown < len(rows) {
		note = fmt.Sprintf("%d more; o opens each, / finds one", len(rows)-shown)
	}
	return e.Panel(title, note, dialog.TimelineLines(e.Within(e.Inside()), rows[:shown]))
}

// doItsTask starts the most pressing thing that waits in a run.
func doItsTask(e shell.Env, run today.RunStatus) (shell.Action, bool) {
	todo, waits := e.Status.TodoFor(run.Run)
	return shell.On("enter", "do it", func(e shell.Env) shell.Effect {
		if todo.Task == today.AttestRun {
			return start(e, todo) // The list stays, for the next account.
		}
		return shell.All(shell.Pop, start(e, todo))
	}), waits
}
