package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

const (
	// The title, the tabs, the notice and the footer.
	chromeHeight                  = 4
	smallestWidth, smallestHeight = 50, 14
	tallestNotice                 = 4
)

func (m *model) View() tea.View {
	if !m.frozen {
		m.frame = strings.Join(m.draw(), "\n")
	}
	view := tea.NewView(m.frame)
	view.AltScreen = true
	return view
}

func (m *model) draw() []string {
	if m.width < smallestWidth || m.height < smallestHeight {
		return document.Wrap("This window is too small. Make it 80 × 24 or larger.", max(m.width, 1))
	}
	e, notice := m.env(), m.noticeLines()
	e.height -= len(notice) - 1
	lines := append([]string{m.titleLine(), m.tabLine()}, fit(m.top().view(e), e.width, e.height)...)
	return append(append(lines, notice...), m.footer())
}

func (m *model) titleLine() string {
	t := m.theme
	left, right := t.logo.Render(" memaudit "), ""
	if m.status.Rehearsal {
		right = t.badge.Render(" "+report.KindOf(true, m.status.Simulated)+" ") + " "
	}
	if m.study == nil {
		return spread(left, right, m.width)
	}
	right += t.paint(
		document.Faint,
		"as "+ansi.Truncate(safetext.Line(m.actor()), 12, "…")+", "+m.status.Now.In(m.status.Zone).Format("2 Jan 15:04 MST"),
	) + " "
	return spread(left+" "+t.paint(document.Strong, safetext.Line(cmp.Or(m.status.Title, m.study.Path()))), right, m.width)
}

// actor is whom the ledger would name for what is done on this screen.
func (m *model) actor() string {
	if r, ok := m.screens[m.current].pane.(*reviewPage); ok && r.reviewer != "" {
		return r.reviewer
	}
	return m.study.Actor()
}

func (m *model) tabLine() string {
	if m.study == nil {
		return ""
	}
	names := make([]string, len(m.screens))
	for i, s := range m.screens {
		names[i] = string(s.name)
	}
	return ansi.Truncate(m.theme.tabs(names, m.current), m.width, "…")
}

func (m *model) noticeLines() []string {
	if m.notice.Text == "" && len(m.tasks) > 0 {
		task := m.tasks[0]
		filled, empty := chart.Bar(task.share(), 20)
		return []string{
			fmt.Sprintf(
				" %s %s%s %.0f%%",
				task.label,
				m.theme.paint(document.Accent, filled),
				m.theme.paint(document.Faint, empty),
				100*task.share(),
			),
		}
	}
	lines := document.Wrap(m.notice.Text, m.width-2)
	lines = lines[:min(len(lines), tallestNotice)]
	for i, line := range lines {
		lines[i] = " " + m.theme.paint(m.notice.Tone, line)
	}
	return lines
}

// needsItsFooter is true where a screen's own keys are used many times a minute.
func (m *model) needsItsFooter() bool {
	name := m.screens[m.current].name
	return name == reviewScreen || name == captureScreen
}

// footer lists the keys that fit. The way to the help, which has them all, always does.
func (m *model) footer() string {
	var hints, pinned []string
	for _, a := range m.actions() {
		hint := m.theme.key.Render(a.label) + " " + m.theme.paint(document.Faint, a.help)
		if a.help == "help" || a.help == "screens" && !m.needsItsFooter() {
			pinned = append(pinned, hint)
		} else if !a.quiet {
			hints = append(hints, hint)
		}
	}
	help := " " + strings.Join(pinned, "  ") + " "
	for {
		line := " " + strings.Join(hints, "  ")
		if len(hints) <= 1 || ansi.StringWidth(line+help) <= m.width {
			return spread(line, help, m.width)
		}
		hints = hints[:len(hints)-1]
	}
}
