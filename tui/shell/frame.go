package shell

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

const (
	// The title, the tabs, the notice and the footer.
	chromeHeight                  = 4
	smallestWidth, smallestHeight = 50, 14
	shortestTitle                 = 12
	tallestNotice                 = 4
)

func (m *Model) View() tea.View {
	if !m.frozen {
		m.frame = strings.Join(m.draw(), "\n")
	}
	view := tea.NewView(m.frame)
	view.AltScreen = true
	return view
}

func (m *Model) draw() []string {
	if m.width < smallestWidth || m.height < smallestHeight {
		return document.Wrap("This window is too small. Make it 80 × 24 or larger.", max(m.width, 1))
	}
	e, notice := m.env(), m.noticeLines()
	e.Height -= len(notice) - 1
	lines := append([]string{m.titleLine(), m.tabLine()}, widget.Fit(m.top().View(e), e.Width, e.Height)...)
	return append(append(lines, notice...), m.footer())
}

func (m *Model) titleLine() string {
	t := m.theme
	left, right := t.Logo.Render(" memaudit "), ""
	if m.status.Rehearsal {
		right = t.Badge.Render(" "+m.status.Kind()+" ") + " "
	}
	if m.study == nil {
		return widget.Spread(left, right, m.width)
	}
	actor := ansi.Truncate(safetext.Line(cmp.Or(m.seated(), m.study.Actor())), 12, "…")
	if m.status.CheckFailed {
		right += t.Paint(document.Bad, "DOES NOT VERIFY") + " "
	}
	badges := right
	right += t.Paint(document.Faint, "as "+actor+", "+m.status.Now.In(m.status.Zone).Format("2 Jan 15:04 MST")) + " "
	title := cmp.Or(m.status.Title, m.study.Path())
	if m.seated() != "" {
		// A title or a file's name may name a product.
		title = "Blind review"
	}
	if m.status.Screening {
		// The label must show in full, so the name and the time give way to it in a narrow window.
		label := t.Badge.Render(" "+plan.ScreeningLabel+" ") + " "
		if ansi.StringWidth(left+label+right)+shortestTitle > m.width {
			right = badges
		}
		right = label + right
	}
	return widget.Spread(left+" "+t.Paint(document.Strong, safetext.Line(title)), right, m.width)
}

func (m *Model) tabLine() string {
	if m.study == nil {
		return ""
	}
	if m.seated() != "" {
		return m.seatLine()
	}
	names := make([]string, len(m.screens))
	for i, s := range m.screens {
		names[i] = string(s.Name)
	}
	return ansi.Truncate(m.theme.Tabs(names, m.current), m.width, "…")
}

func (m *Model) paintNotice(tone document.Tone, text string) []string {
	lines := m.env().Notice(tone, text)
	return lines[:min(len(lines), tallestNotice)]
}

func (m *Model) noticeLines() []string {
	if m.notice.Text != "" || len(m.tasks) == 0 || m.seated() != "" {
		return m.paintNotice(m.notice.Tone, m.notice.Text)
	}
	task := m.tasks[0]
	if why := task.pause.Load(); why != nil {
		return m.paintNotice(document.Warning, task.label+" waits: "+safetext.Line(*why))
	}
	return []string{fmt.Sprintf(" %s %s %.0f%%", task.label, m.theme.Bar(task.share(), 20), 100*task.share())}
}

// footer lists the keys that fit. The way to the help, which has them all, always does.
func (m *Model) footer() string {
	var hints, pinned []key.Binding
	for _, a := range m.actions() {
		help := a.Help().Desc
		if help == "help" || help == "screens" && !m.screens[m.current].NeedsItsFooter {
			pinned = append(pinned, a.Binding)
		} else if !a.Quiet {
			hints = append(hints, a.Binding)
		}
	}
	return m.theme.Footer(hints, pinned, m.width)
}
