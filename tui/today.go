package tui

import (
	"memaudit/study"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/today"
)

type todayPage struct {
	filter
	cursor cursor
	latest []study.Entry
}

func (t *todayPage) refresh(e env) effect {
	const tallestWindow = 100
	return peek(func() ([]study.Entry, error) { return e.study.Ledger(tallestWindow, 0, "") }, func(entries []study.Entry) effect {
		t.latest = entries
		return nil
	})
}

func (t *todayPage) explain() string {
	return "Today shows where the study stands. Enter takes you to the chosen thing to do.\n" +
		"A run is one product with one persona, in one fresh account. Seeding tells it the persona's facts; " +
		"its clock starts with the last fact, and probes test its memory on days 7, 14 and 30."
}

func (t *todayPage) todo(e env) []today.Todo {
	return keep(&t.filter, e.status.Todo, func(todo today.Todo) string { return todo.Text })
}

func (t *todayPage) actions(e env) []action {
	var actions []action
	todo := t.todo(e)
	if len(todo) > 0 {
		actions = append(actions, on("enter", "do it", func() effect {
			chosen := todo[min(t.cursor.at, len(todo)-1)]
			t.cursor.at = 0 // The list will have changed by the time they are back.
			return start(e, chosen)
		}))
	}
	actions = append(actions, t.cursor.actions(len(todo), nil)...)
	if hasDrivers(e) {
		actions = append(actions, on("d", "send by API", func() effect { return driveProducts(e) }))
	}
	if len(e.status.Runs) > 0 {
		run := ""
		if e.status.Next.Run != nil {
			run = *e.status.Next.Run
		}
		actions = append(actions, on("i", "import", func() effect { return importChat(e, run) }))
	}
	if e.status.Locked && e.status.Rehearsal {
		actions = append(actions, on("t", "advance clock", func() effect { return advanceClock(e) }))
	}
	if e.status.Locked {
		actions = append(actions,
			on("c", "reminders", func() effect { return saveReminders(e) }),
			on("n", "log a deviation from the plan", func() effect { return logDeviation(e) }).inHelpOnly())
	}
	actions = t.filtering(
		e,
		append(
			actions,
			on("u", "act under another name", func() effect { return changeName(e) }).inHelpOnly(),
			on("b", "back up the study", func() effect { return backUp(e) }).inHelpOnly(),
		),
	)
	actions[len(actions)-1].quiet = !t.editing
	return actions
}

func start(e env, todo today.Todo) effect {
	switch todo.Task {
	case today.WritePlan:
		return guideAudit(e)
	case today.LockPlan:
		return all(goTo(planScreen, func(*planPage) {}), lockPlan(e))
	case today.SendItems:
		return goTo(captureScreen, func(c *capturePage) { c.wanted = todo.Subject })
	case today.DriveRun:
		return driveProducts(e)
	case today.AttestRun:
		return attest(e, todo.Subject)
	case today.ReviewCells:
		return goTo(reviewScreen, func(r *reviewPage) { r.handTo(todo.Subject) })
	case today.AmendPlan:
		return goTo(planScreen, func(p *planPage) {
			p.wanted = doubtChapter
			if todo.Urgent {
				p.wanted = rulesChapter
			}
		})
	case today.RunForecasts:
		return goTo(forecastScreen, func(*forecasts) {})
	case today.GetTimestamp:
		return showTimestamps(e)
	case today.WaitForDay:
		if e.status.Rehearsal {
			return advanceClock(e)
		}
		return saveReminders(e)
	case today.ReadResults:
		return goTo(resultsScreen, func(*resultsPage) {})
	}
	return nil
}

func (t *todayPage) view(e env) []string {
	todo := t.todo(e)
	runs := keep(&t.filter, e.status.Runs, func(run today.RunStatus) string { return run.Run })
	var lines []string
	for _, warning := range e.status.Warnings {
		lines = append(lines, e.render(document.Document{document.Paragraph{Text: sentence(warning) + ".", Tone: document.Warning}})...)
	}
	steps := e.sized(e.width, 1+panelHeight)
	lines = append(lines, steps.panel("Steps", "", []string{stepLine(steps.inside())})...)

	const shortestList, shortestLatest = 10, 8
	room, timelines := e.height-len(lines), 0
	if len(runs) > 0 {
		timelines = min(len(runs)+1+panelHeight, max(room/2, room-len(todo)-panelHeight))
	}
	list := max(len(todo)+panelHeight, shortestList)
	latest := room - timelines - list
	if latest < shortestLatest {
		list, latest = room-timelines, 0
	}
	lines = append(lines, t.todoView(e.sized(e.width, list), todo)...)
	if timelines > 0 {
		lines = append(lines, runsView(e.sized(e.width, timelines), runs)...)
	}
	if latest > 0 {
		var entries []string
		for _, entry := range t.latest[:min(len(t.latest), latest)] {
			entries = append(entries, e.theme.paint(document.Faint, entryLine(e, entry)))
		}
		lines = append(lines, e.sized(e.width, latest).panel("Latest in the ledger", "", entries)...)
	}
	return lines
}

func (t *todayPage) todoView(e env, todo []today.Todo) []string {
	if len(todo) == 0 {
		return e.panel(t.titled("To do"), "", []string{e.theme.paint(document.Faint, "Nothing waits for you here.")})
	}
	return e.withAside("What this is", todoNote(e, todo[min(t.cursor.at, len(todo)-1)]), func(e env) []string {
		rows := t.cursor.rows(e.inside(), len(todo), func(i int) (string, document.Tone) {
			if todo[i].Urgent {
				return safetext.Line(todo[i].Text), document.Warning
			}
			return safetext.Line(todo[i].Text), document.Plain
		})
		return e.panel(t.titled("To do"), t.cursor.place(len(todo)), rows)
	})
}

var taskNotes = map[today.Task]string{
	today.WritePlan:    "The plan names the products, the made-up life that you tell them, and who marks the answers.",
	today.LockPlan:     "Locking freezes the plan under one hash, so that nobody can say that you changed the test after seeing the answers.",
	today.SendItems:    "You send each message to the product, word for word, and paste its first reply. The next one is:",
	today.AttestRun:    "You vouch that you tested no recall right after seeding, and used no manual memory tool. Without that, the report lists a limitation.",
	today.ReviewCells:  "Responses are marked one at a time, against their key, with the product's name hidden.",
	today.AmendPlan:    "An amendment is a published change to the locked plan. You see what it would change before you confirm it.",
	today.RunForecasts: "Forecasts are sealed before their outcome, then scored against the crowd and each person's routine.",
	today.GetTimestamp: "An outside authority signs the ledger's hash with the time, so that nobody can rewrite the study unnoticed.",
	today.WaitForDay:   "Leave the products alone until then: any chat in between could refresh their memory.",
	today.ReadResults:  "Each score comes with its denominators. The export is a folder that a stranger can check.",
}

func todoNote(e env, todo today.Todo) document.Document {
	d := document.Document{document.Paragraph{Text: taskNotes[todo.Task]}}
	for _, run := range e.status.Runs {
		if todo.Task == today.SendItems && run.Run == todo.Subject {
			d.Add(document.Quote(run.Next.Say))
		}
	}
	d.Say(document.Faint, "From a shell: memaudit %s", todo.Command)
	return d
}
