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

func runsView(e env, runs []today.RunStatus) []string {
	shown, note := max(min(len(runs), e.Inside().Height-1), 0), ""
	if shown < len(runs) {
		note = fmt.Sprintf("%d more; / finds a run", len(runs)-shown)
	}
	return e.Panel("Runs", note, timelineLines(e.within(e.Inside()), runs[:shown]))
}

func timelineLines(e env, runs []today.RunStatus) []string {
	var days []int
	names := 0
	for _, run := range runs {
		names = max(names, ansi.StringWidth(run.Run))
		for _, c := range run.Checkpoints {
			days = append(days, c.Day)
		}
	}
	slices.Sort(days)
	days, names = slices.Compact(days), min(names, e.Width/3)+2
	column := min((e.Width-names)/max(len(days), 1), 44)
	var header strings.Builder
	header.WriteString(document.Pad("", names))
	for _, day := range days {
		header.WriteString(document.Pad(sentence(audit.DayName(day)), column))
	}
	lines := []string{e.Paint(document.Faint, header.String())}
	for _, run := range runs {
		var line strings.Builder
		line.WriteString(document.Pad(run.Run, names-2) + "  ")
		for i, day := range days {
			text, tone := "", document.Faint
			if at := slices.IndexFunc(run.Checkpoints, func(c audit.Checkpoint) bool { return c.Day == day }); at >= 0 {
				text, tone = checkpointText(e, run.Checkpoints[at], column)
			}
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
