package tui

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/audit/capture"
)

func (c *capturePage) typeKey(key tea.KeyPressMsg) effect {
	text, afterReturn := key.Text, c.afterReturn
	c.afterReturn = key.Code == tea.KeyEnter
	switch key.String() {
	case "enter":
		text = "\n"
	case "ctrl+j":
		if !afterReturn {
			text = "\n"
		}
	case "tab":
		text = "\t"
	case "backspace":
		if c.typed {
			c.deleteCharacter()
			return c.typedSoon()
		}
	}
	if text == "" {
		return nil
	}
	if !c.typed && c.draft.HasReply() && strings.TrimSpace(text) == "" {
		return warn("Ctrl-S records the reply.")
	}
	if !c.typed {
		c.draft.Bubbles, c.draft.Method, c.typed = append(c.draft.Bubbles, nil), capture.Pasted, true
	}
	last := &c.draft.Bubbles[len(c.draft.Bubbles)-1]
	*last = append(*last, text...)
	return c.typedSoon()
}

func (c *capturePage) deleteCharacter() {
	last := &c.draft.Bubbles[len(c.draft.Bubbles)-1]
	_, size := utf8.DecodeLastRune(*last)
	// Clipped, so that the next key does not write into a draft that is being saved.
	*last = slices.Clip((*last)[:len(*last)-size])
	if len(*last) == 0 {
		c.draft.Bubbles, c.typed = c.draft.Bubbles[:len(c.draft.Bubbles)-1], false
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
