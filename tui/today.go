package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/document"
	"memaudit/study/safetext"
	"memaudit/study/words"
)

type today struct {
	filter
	cursor cursor
}

func (t *today) explain() string {
	return "Today shows where the study stands. Enter takes you to the chosen thing to do.\n" +
		"A run is one product with one persona, in one fresh account. Seeding tells it the persona's facts; " +
		"its clock starts with the last fact, and probes test its memory on days 7, 14 and 30."
}

func (t *today) todo(e env) []study.Todo {
	return keep(&t.filter, e.status.Todo, func(todo study.Todo) string { return todo.Text })
}

func (t *today) actions(e env) []action {
	var actions []action
	todo := t.todo(e)
	if len(todo) > 0 {
		actions = append(actions, on("enter", "do it", func() effect { return start(e, todo[min(t.cursor.at, len(todo)-1)]) }))
	}
	actions = append(actions, t.cursor.actions(len(todo), nil)...)
	if hasDrivers(e) {
		actions = append(actions, on("d", "drive", func() effect { return driveProducts(e) }))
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
	actions = t.filtering(e, append(actions, on("b", "back up the study", func() effect { return backUp(e) }).inHelpOnly()))
	actions[len(actions)-1].quiet = !t.editing
	return actions
}

func start(e env, todo study.Todo) effect {
	switch todo.Task {
	case study.WritePlan:
		return guidePlan(e)
	case study.LockPlan:
		return all(goTo(planScreen, func(*planPage) {}), lockPlan(e))
	case study.SendItems:
		return goTo(captureScreen, func(c *capture) { c.wanted = todo.Subject })
	case study.AttestRun:
		return attest(e, todo.Subject)
	case study.ReviewCells:
		return goTo(reviewScreen, func(r *review) { r.handTo(todo.Subject) })
	case study.AmendPlan:
		var page *planPage
		// The doubts have loaded by the time that the second job has run.
		return all(goTo(planScreen, func(p *planPage) { page = p }), load(func() (int, error) { return chapterFor(e, todo), nil }, func(chapter int) effect {
			page.book.at = chapter
			return nil
		}))
	case study.RunForecasts:
		return goTo(forecastScreen, func(*forecasts) {})
	case study.GetTimestamp:
		return showTimestamps(e)
	case study.WaitForDay:
		if e.status.Rehearsal {
			return advanceClock(e)
		}
		return saveReminders(e)
	case study.ReadResults:
		return goTo(resultsScreen, func(*resultsPage) {})
	}
	return nil
}

func (t *today) view(e env) []string {
	todo := t.todo(e)
	runs := keep(&t.filter, e.status.Runs, func(run study.RunStatus) string { return run.Run })
	steps := e.sized(e.width, 3)
	var warnings []string
	for _, warning := range e.status.Warnings {
		warnings = append(warnings, e.render(document.Document{document.Paragraph{Text: sentence(warning) + ".", Tone: document.Warning}})...)
	}
	room := e.height - steps.height - len(warnings)
	timelines := e.sized(e.width, 0)
	if len(runs) > 0 {
		timelines.height = min(len(runs)+1+panelHeight, max(room/2, room-len(todo)-panelHeight))
	}
	list := e.sized(e.width, room-timelines.height)
	rows := t.cursor.rows(list.inside(), len(todo), func(i int) (string, document.Tone) {
		if todo[i].Urgent {
			return safetext.Line(todo[i].Text), document.Warning
		}
		return safetext.Line(todo[i].Text), document.Plain
	})
	if len(todo) == 0 {
		rows = []string{e.theme.paint(document.Faint, "Nothing waits for you here.")}
	}
	lines := slices.Concat(warnings, steps.panel("Steps", "", []string{stepLine(steps.inside())}), list.panel(t.titled("To do"), t.cursor.place(len(todo)), rows))
	if len(runs) == 0 {
		return lines
	}
	shown, note := min(len(runs), timelines.inside().height-1), ""
	if shown < len(runs) {
		note = fmt.Sprintf("%d more; / finds a run", len(runs)-shown)
	}
	return append(lines, timelines.panel("Runs", note, timelineLines(timelines.inside(), runs[:max(shown, 0)]))...)
}

func stepLine(e env) string {
	var steps []string
	for _, step := range e.status.Steps {
		switch {
		case step.Done:
			steps = append(steps, e.theme.paint(document.Good, "✓ "+step.Name))
		case step.Started:
			steps = append(steps, e.theme.selected.Render("● "+step.Name))
		default:
			steps = append(steps, e.theme.paint(document.Faint, "○ "+step.Name))
		}
	}
	rule := min(max((e.width-ansi.StringWidth(strings.Join(steps, "")))/max(len(steps)-1, 1)-2, 0), 6)
	return strings.Join(steps, " "+e.theme.border.Render(strings.Repeat("─", rule))+" ")
}

func timelineLines(e env, runs []study.RunStatus) []string {
	var days []int
	names := 0
	for _, run := range runs {
		names = max(names, ansi.StringWidth(run.Run))
		for _, c := range run.Checkpoints {
			days = append(days, c.Day)
		}
	}
	slices.Sort(days)
	days, names = slices.Compact(days), min(names, e.width/3)+2
	column := min((e.width-names)/max(len(days), 1), 32)
	var header strings.Builder
	header.WriteString(document.Pad("", names))
	for _, day := range days {
		header.WriteString(document.Pad(sentence(audit.DayName(day)), column))
	}
	lines := []string{e.theme.paint(document.Faint, header.String())}
	for _, run := range runs {
		var line strings.Builder
		line.WriteString(document.Pad(run.Run, names-2) + "  ")
		for i, day := range days {
			text, tone := "", document.Faint
			if at := slices.IndexFunc(run.Checkpoints, func(c audit.Checkpoint) bool { return c.Day == day }); at >= 0 {
				text, tone = checkpointText(e, run.Checkpoints[at], column)
			}
			text = ansi.Truncate(text, column-1, "…")
			line.WriteString(e.theme.paint(tone, text))
			if rule := column - ansi.StringWidth(text) - 2; i < len(days)-1 && rule > 0 {
				line.WriteString(" " + e.theme.border.Render(strings.Repeat("─", rule)) + " ")
			} else if i < len(days)-1 {
				line.WriteString(document.Pad("", rule+2))
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}

func checkpointText(e env, c audit.Checkpoint, room int) (string, document.Tone) {
	switch c.State {
	case audit.Done:
		if c.NE > 0 {
			return fmt.Sprintf("✓ with %d NE", c.NE), document.Warning
		}
		return "✓ done", document.Good
	case audit.Due:
		return fmt.Sprintf("● %d to send", c.Open), document.Accent
	case audit.Overdue:
		return fmt.Sprintf("! %d overdue", c.Open), document.Warning
	case audit.Upcoming:
		if dated := "○ " + c.OpensAt.In(e.status.Zone).Format("Mon 2 Jan 15:04"); len(dated) < room {
			return dated, document.Plain
		}
		return "○ in " + words.Span(c.OpensAt.Sub(e.status.Now)), document.Plain
	}
	return "○ later", document.Faint
}
