package tui

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// keyboard carries pastes past Bubble Tea's key decoder, which loses text in silence: U+FFFD,
// escapes, and any character or end of paste whose bytes come in two reads over 50 ms apart.
// The decoder gets a ticket in the paste's place, which keeps its turn among the keys.
type keyboard struct {
	// The file's other methods let Bubble Tea set the terminal's mode, and cancel a read.
	*os.File
	// held is the paste so far or, outside one, the start of something unfinished.
	held    []byte
	pasting bool
	tickets int
	// pastes holds the text for each ticket that has not been redeemed.
	pastes sync.Map
}

var pasteStart, pasteEnd = []byte(ansi.BracketedPasteStart), []byte(ansi.BracketedPasteEnd)

// With extended keys on, tmux spells a pasted newline as Ctrl-J.
var spelledNewlines = strings.NewReplacer("\x1b[27;5;106~", "\n", "\x1b[106;5u", "\n")

// Read reads the file once, so that it never blocks where it cannot be cancelled. It may give no bytes.
func (k *keyboard) Read(p []byte) (int, error) {
	// The rest of p is room for held bytes and for tickets.
	n, err := k.File.Read(p[:len(p)/4])
	return copy(p, k.take(p[:n])), err
}

func (k *keyboard) take(input []byte) (keys []byte) {
	searched := max(len(k.held)-len(pasteEnd), 0)
	k.held = append(k.held, input...)
	for ; ; searched = 0 {
		if !k.pasting {
			before, after, found := bytes.Cut(k.held, pasteStart)
			if !found {
				whole := len(k.held) - unfinished(k.held)
				keys, k.held = append(keys, k.held[:whole]...), bytes.Clone(k.held[whole:])
				return keys
			}
			keys, k.held, k.pasting, searched = append(keys, before...), after, true, 0
		}
		end := bytes.Index(k.held[searched:], pasteEnd)
		if end < 0 {
			return keys
		}
		end += searched
		k.tickets++
		ticket := "\uE000" + strconv.Itoa(k.tickets)
		k.pastes.Store(ticket, string(k.held[:end]))
		keys = append(keys, ansi.BracketedPasteStart+ticket+ansi.BracketedPasteEnd...)
		k.held, k.pasting = k.held[end+len(pasteEnd):], false
	}
}

// unfinished counts the last bytes that begin a character or a paste. A lone ESC is the Esc key, and cannot wait.
func unfinished(input []byte) int {
	for n := 1; n <= min(len(input), len(pasteStart)); n++ {
		tail := input[len(input)-n:]
		if !utf8.FullRune(tail) || n > 1 && bytes.HasPrefix(pasteStart, tail) {
			return n
		}
	}
	return 0
}

// redeem gives a ticket's paste back. On Windows the console is read directly, and a paste is its own text.
func (k *keyboard) redeem(_ tea.Model, msg tea.Msg) tea.Msg {
	paste, ok := msg.(tea.PasteMsg)
	if !ok {
		return msg
	}
	if text, ok := k.pastes.LoadAndDelete(paste.Content); ok {
		paste.Content = text.(string)
	}
	paste.Content = spelledNewlines.Replace(paste.Content)
	return paste
}
