package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/study/today"
)

func stepLine(e env) string {
	var steps []string
	for _, step := range e.status.Steps {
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

// timelineRow is one run, or all the runs of a product.
type timelineRow struct {
	name string
	runs []today.RunStatus
}

func runRows(runs []today.RunStatus) (rows []timelineRow) {
	for i, run := range runs {
		rows = append(rows, timelineRow{run.Run, runs[i : i+1]})
	}
	return rows
}

// timelineRows gives each run a row if there is room, and else each product.
func timelineRows(runs []today.RunStatus, room int) (rows []timelineRow) {
	if len(runs) <= room {
		return runRows(runs)
	}
	for _, product := range today.ByProduct(runs) {
		if len(product.Runs) == 1 {
			rows = append(rows, runRows(product.Runs)...)
		} else {
			rows = append(rows, timelineRow{product.ID, product.Runs})
		}
	}
	return rows
}

func runsView(e env, rows []timelineRow) []string {
	title, note := "Runs", ""
	if slices.ContainsFunc(rows, func(row timelineRow) bool { return len(row.runs) > 1 }) {
		title, note = "Accounts, by product", "o opens a product"
	}
	shown := max(min(len(rows), e.Inside().Height-1), 0)
	if shown < len(rows) {
		note = fmt.Sprintf("%d more; o opens each, / finds one", len(rows)-shown)
	}
	return e.Panel(title, note, timelineLines(e.within(e.Inside()), rows[:shown]))
}

func timelineLines(e env, rows []timelineRow) []string {
	var runs []today.RunStatus
	names := 0
	for _, row := range rows {
		names = max(names, ansi.StringWidth(row.name))
		runs = append(runs, row.runs...)
	}
	days := today.Days(runs)
	names = min(names, e.Width/3) + 2
	column := min((e.Width-names)/max(len(days), 1), 44)
	var header strings.Builder
	header.WriteString(document.Pad("", names))
	for _, day := range days {
		header.WriteString(document.Pad(sentence(audit.DayName(day)), column))
	}
	lines := []string{e.Paint(document.Faint, header.String())}
	for _, row := range rows {
		var line strings.Builder
		line.WriteString(document.Pad(row.name, names-2) + "  ")
		for i, day := range days {
			text, tone := checkpointText(e, today.TallyOf(row.runs, day), column)
			text = ansi.Truncate(text, column-1, "…")
			line.WriteString(e.Paint(tone, text))
			if rule := column - ansi.StringWidth(text) - 2; i < len(days)-1 && rule > 0 {
				line.WriteString(" " + e.Border.Render(strings.Repeat("─", rule)) + " ")
			} else if i < len(days)-1 {
				line.WriteString(document.Pad("", rule+2))
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}

// checkpointText counts messages for one run, and accounts for several.
func checkpointText(e env, t today.Tally, room int) (string, document.Tone) {
	if t.Runs == 0 {
		return "", document.Faint
	}
	due, overdue, some := fmt.Sprintf("%d to send", t.Open), fmt.Sprintf("%d overdue", t.Open), ""
	if t.Runs > 1 {
		some = fmt.Sprintf("%d/%d ", t.InState, t.Runs)
		due, overdue = some+"due", some+"overdue"
	}
	switch t.State {
	case audit.Done:
		if t.NE > 0 {
			return fmt.Sprintf("✓ with %d NE", t.NE), document.Warning
		}
		return "✓ " + some + "done", document.Good
	case audit.Due:
		return "● " + due, document.Accent
	case audit.Overdue:
		return "! " + overdue, document.Warning
	case audit.Upcoming:
		if dated := "○ " + t.OpensAt.In(e.status.Zone).Format("Mon 2 Jan 15:04"); len(dated) < room {
			return dated, document.Plain
		}
		return "○ in " + words.Span(t.OpensAt.Sub(e.status.Now)), document.Plain
	}
	return "○ later", document.Faint
}
