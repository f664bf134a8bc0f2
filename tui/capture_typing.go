package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

func (c *capturePage) typeKey(key tea.KeyPressMsg) effect {
	switch c.takeKey(key) {
	case keyEdited:
		return c.typedSoon()
	case keyStray:
		return warn("Ctrl-S records the reply.")
	default:
		return nil
	}
}

// typedSoon draws and saves once for a burst of keys.
func (c *capturePage) typedSoon() effect {
	c.unsaved = true
	return func(m *model) tea.Cmd {
		if m.frozen {
			return nil
		}
		m.frozen = true
		return m.apply(after(12*time.Millisecond, func(m *model) tea.Cmd {
			m.frozen = false
			c.redraw()
			return m.apply(c.keepDraft(m.env()))
		}))
	}
}
