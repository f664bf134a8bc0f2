package tui

import (
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"
)

// systemClipboard gives up on a display that does not answer, since keys wait for it.
func systemClipboard(text string) error {
	written := make(chan error, 1)
	go func() { written <- clipboard.WriteAll(text) }()
	select {
	case err := <-written:
		return err
	case <-time.After(3 * time.Second):
		return os.ErrDeadlineExceeded
	}
}

// copyText says "Copied" only when the system's clipboard took the text. The terminal is
// asked too (OSC 52), as over SSH its clipboard is the user's; it never says whether it complied.
func copyText(what, text string) effect {
	return func(m *model) tea.Cmd {
		write := m.clipboard
		return m.apply(all(command(tea.SetClipboard(text)), holdKeys(func() (effect, error) {
			if write(text) != nil {
				return warn("Asked the terminal to copy %s. If nothing new pastes, select it with the mouse.", what), nil
			}
			return succeed("Copied %s.", what), nil
		}, itself)))
	}
}
