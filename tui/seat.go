package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// seated names the reviewer who has the console, if one does. Until they hand it
// back it has no other screen, and shows nothing that the coordinator began.
func (m *model) seated() string {
	if r, ok := m.screens[m.current].pane.(*reviewPage); ok {
		return r.reviewer
	}
	return ""
}

// seatLine stands in for the tabs, and shows the way out, for which the footer seldom has room.
func (m *model) seatLine() string {
	tab := m.theme.Tabs([]string{string(reviewScreen)}, 0)
	if !slices.ContainsFunc(m.actions(), func(a action) bool { return a.Help().Key == "esc" && a.Help().Desc == "hand back" }) {
		return tab
	}
	return widget.Spread(tab, m.theme.Paint(document.Faint, "Esc hands the console back "), m.width)
}

// askToHandBack is the only way out of a reviewer's seat.
func askToHandBack(reviewer string, leave func()) effect {
	var d document.Document
	d.Say(document.Plain, "%s's marks are saved.", reviewer)
	d.Say(document.Warning, "The other screens show which product said what, so a reviewer must not see them.")
	d.Say(document.Plain, "Press y once the coordinator or the next reviewer has the keyboard, or Esc to go on reviewing.")
	return confirm("Hand the console back?", d, "hand back", func(m *model) tea.Cmd {
		leave()
		waiting := m.afterHandBack
		m.dialogs, m.afterHandBack = nil, nil
		return m.apply(all(waiting...))
	})
}

// unseenByReviewer keeps an effect, whose notice or dialog may name a product, until no reviewer is seated.
func unseenByReviewer(e effect) effect {
	return func(m *model) tea.Cmd {
		if m.seated() == "" {
			return m.apply(e)
		}
		m.afterHandBack = append(m.afterHandBack, e)
		return nil
	}
}
