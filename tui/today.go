package tui

import (
	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

type todayPage struct {
	filter
	cursor widget.Cursor
	latest []study.Entry
}

func (t *todayPage) refresh(e env) effect {
	const tallestWindow = 100
	return freeKeys(func() ([]study.Entry, error) { return e.study.Ledger(tallestWindow, 0, "") }, func(entries []study.Entry) effect {
		t.latest = entries
		return nil
	})
}

func (t *todayPage) explain() string {
	return "Today shows where the study stands. Enter takes you to the chosen thing to do.\n" +
		"A run is one product with one persona, in one fresh account. Seeding tells it the persona's facts; " +
		"its clock starts with the last fact, and probes test its memory on days 7, 14 and 30.\n" +
		"A product's accounts share a line, where 3/8 means three of its eight. Enter starts the most pressing, and o shows them all."
}

func (t *todayPage) todo(e env) []today.Todo {
	return e.status.Grouped(widget.Keep(t.Query, e.status.Todo, func(todo today.Todo) string { return todo.Text }))
}

func (t *todayPage) actions(e env) []action {
	var actions []action
	todo := t.todo(e)
	if len(todo) > 0 {
		actions = append(actions, on("enter", "do it", func(env) effect {
			chosen := widget.Chosen(t.cursor, todo)
			t.cursor.At = 0 // The list will have changed by the time they are back.
			return start(e, chosen)
		}))
	}
	actions = append(actions, listKeys(&t.cursor, len(todo), nil)...)
	if len(e.status.Runs) > 0 {
		run := ""
		if len(todo) > 0 {
			run = widget.Chosen(t.cursor, todo).Subject
		}
		accounts := on("o", "accounts", func(env) effect { return openAccounts(e, run, doItsTask) })
		accounts.quiet = len(e.status.Runs) == len(e.status.Plan.Products)
		workload := on("w", "workload", func(env) effect { return display("Probes to send by hand", e.status.Workload()) })
		workload.quiet = e.status.PileUps() == ""
		actions = append(actions, accounts, workload)
	}
	if hasDrivers(e) {
		actions = append(actions, on("d", "drive", driveProducts))
	}
	if e.status.Review.Ungraded > 0 {
		actions = append(actions, on("m", "mark by machine", gradeCells))
	}
	if len(e.status.Runs) > 0 {
		run := ""
		if e.status.Next.Run != nil {
			run = *e.status.Next.Run
		}
		actions = append(actions, on("i", "import", func(env) effect { return importChat(e, run) }))
	}
	if e.status.Locked && e.status.Rehearsal {
		actions = append(actions, on("t", "advance clock", advanceClock))
	}
	if hasDrivers(e) && e.status.Rehearsal {
		actions = append(actions, on("f", "fast-forward", fastForward))
	}
	if e.status.Locked {
		actions = append(actions,
			on("c", "reminders", saveReminders),
			on("n", "log a deviation from the plan", logDeviation).inHelpOnly())
	}
	actions = t.filtering(append(actions,
		on("u", "act under another name", changeName).inHelpOnly(),
		on("b", "back up the study", backUp).inHelpOnly()))
	actions[len(actions)-1].quiet = !t.Editing
	return actions
}

func start(e env, todo today.Todo) effect {
	switch todo.Task {
	case today.VerifyStudy:
		return verifyStudy(e)
	case today.WritePlan:
		return guideAudit(e)
	case today.LockPlan:
		return all(goTo(planScreen), lockPlan(e))
	case today.SendItems:
		return goWith(captureScreen, func(c *capturePage) { c.wanted = todo.Subject })
	case today.DriveRun:
		return driveProducts(e)
	case today.AttestRun:
		if len(todo.Subjects) > 1 {
			return attest(e, todo.Subjects...)
		}
		return attest(e, todo.Subject)
	case today.ReviewCells:
		return goWith(reviewScreen, func(r *reviewPage) { r.handTo(todo.Subject) })
	case today.GradeCells:
		return gradeCells(e)
	case today.AmendPlan:
		return goWith(planScreen, func(p *planPage) {
			p.wanted = doubtChapter
			if todo.Urgent {
				p.wanted = rulesChapter
			}
		})
	case today.RunForecasts:
		return goTo(forecastScreen)
	case today.DriveForecasts:
		return driveForecasts(e)
	case today.GetTimestamp:
		return showTimestamps(e)
	case today.WaitForDay:
		if e.status.Rehearsal {
			return advanceClock(e)
		}
		return saveReminders(e)
	case today.ReadResults:
		return goTo(resultsScreen)
	}
	return nil
}

func (t *todayPage) view(e env) []string {
	todo := t.todo(e)
	runs := widget.Keep(t.Query, e.status.Runs, func(run today.RunStatus) string { return run.Run })
	var lines []string
	for _, warning := range e.status.Warnings {
		lines = append(lines, e.Render(document.Text(document.Warning, sentence(warning)+"."))...)
	}
	if pileUps := e.status.PileUps(); pileUps != "" {
		for _, line := range document.Wrap(pileUps, e.Width-2) {
			lines = append(lines, " "+e.Paint(document.Warning, line))
		}
	}
	steps := e.WithHeight(1 + widget.PanelHeight)
	lines = append(lines, steps.Panel("Steps", "", []string{stepLine(e.within(steps.Inside()))})...)

	const fewestTasks, shortestList, shortestLatest = 4, 10, 8
	room, timelines := e.Height-len(lines), 0
	rows := timelineRows(runs, room/2-1-widget.PanelHeight)
	if len(rows) > 0 {
		timelines = min(len(rows)+1+widget.PanelHeight, max(room/2, room-min(len(todo), fewestTasks)-widget.PanelHeight))
	}
	list := max(len(todo)+widget.PanelHeight, shortestList)
	latest := room - timelines - list
	if latest < shortestLatest {
		list, latest = room-timelines, 0
	}
	lines = append(lines, t.todoView(e.within(e.WithHeight(list)), todo)...)
	if timelines > 0 {
		lines = append(lines, runsView(e.within(e.WithHeight(timelines)), rows)...)
	}
	if latest > 0 {
		var entries []string
		for _, entry := range t.latest[:min(len(t.latest), latest)] {
			entries = append(entries, e.Paint(document.Faint, entryLine(e, entry)))
		}
		lines = append(lines, e.WithHeight(latest).Panel("Latest in the ledger", "", entries)...)
	}
	return lines
}

func (t *todayPage) todoView(e env, todo []today.Todo) []string {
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
	today.ReviewCells:    "Responses are marked one at a time, against their key, with the product's name hidden.",
	today.GradeCells:     "The plan's grader marks each response. Its marks settle the cells only in a screening, which has no reviewers.",
	today.AmendPlan:      "An amendment is a published change to the locked plan. You see what it would change before you confirm it.",
	today.RunForecasts:   "Forecasts are sealed before their outcome, then scored against the crowd and each person's routine.",
	today.DriveForecasts: "Reads everyone's exports, resolves what is due, issues new tasks, and has each system forecast them.",
	today.GetTimestamp:   "An outside authority signs the ledger's hash with the time, so that nobody can rewrite the study unnoticed.",
	today.WaitForDay:     "Leave the products alone until then: any chat in between could refresh their memory.",
	today.ReadResults:    "Each score comes with its denominators. The export is a folder that a stranger can check.",
}

func todoNote(e env, todo today.Todo) document.Document {
	d := document.Text(document.Plain, taskNotes[todo.Task])
	for _, run := range e.status.Runs {
		if todo.Task == today.SendItems && run.Run == todo.Subject {
			d.Add(document.Quote(run.Next.Say))
		}
	}
	d.Say(document.Faint, "From a shell: memaudit %s", todo.Command)
	return d
}
