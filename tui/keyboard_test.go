package tui

import (
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// stalling gives each piece long after the decoder has stopped waiting for the rest of the one before.
type stalling struct {
	pieces []string
	keys   *keyboard
}

func (s *stalling) Read(p []byte) (int, error) {
	time.Sleep(10 * uv.DefaultEscTimeout) // In a bubble, where it takes no time.
	if len(s.pieces) == 0 {
		return 0, io.EOF
	}
	piece := s.pieces[0]
	s.pieces = s.pieces[1:]
	return copy(p, s.keys.take([]byte(piece))), nil
}

// decoded runs the pieces through the keyboard and Bubble Tea's own decoder.
func decoded(t *testing.T, pieces ...string) (got []string) {
	keys, events := &keyboard{}, make(chan uv.Event, 100)
	if err := uv.NewTerminalReader(&stalling{pieces, keys}, "xterm").StreamEvents(t.Context(), events); err != nil {
		t.Fatal(err)
	}
	close(events)
	for event := range events {
		switch event := event.(type) {
		case uv.PasteEvent:
			got = append(got, "paste "+keys.redeem(nil, tea.PasteMsg{Content: event.Content}).(tea.PasteMsg).Content)
		case uv.KeyPressEvent:
			got = append(got, event.String())
		}
	}
	return got
}

func TestAPasteIsWholeWhereverItIsSplit(t *testing.T) {
	const text = "记 🐕 \uFFFD \x1b[1mé\x1b]0; \xff"
	const input = "狗\x1b[200~" + text + "\x1b[27;5;106~end\x1b[201~\x13\x1b[200~two\x1b[201~"
	want := []string{"狗", "paste " + text + "\nend", "ctrl+s", "paste two"}
	synctest.Test(t, func(t *testing.T) {
		for at := 1; at < len(input); at++ {
			if input[at-1] == '\x1b' && input[at:at+5] == "[200~" {
				continue // An ESC and then a pause is the Esc key.
			}
			if got := decoded(t, input[:at], input[at:]); !slices.Equal(got, want) {
				t.Errorf("split after %q: got %q", input[:at], got)
			}
		}
		if got := decoded(t, "\x1b"); !slices.Equal(got, []string{"esc"}) {
			t.Errorf("the Esc key gave %q", got)
		}
	})
}
