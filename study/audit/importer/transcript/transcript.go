// Package transcript splits the text of a chat page at messages that are known word for word.
// It knows pages, and nothing of a study.
package transcript

import (
	"slices"
	"strings"
)

// Script is what is known of a page before it is read.
type Script struct {
	// Messages are in the order in which they are sent.
	Messages []string
	// Senders and Products are what the page may call the two sides.
	Senders, Products []string
	// Plain undoes the typography that a page gives a text.
	Plain func(string) string
}

// Page is a chat page, split.
type Page struct {
	// Start is the offset of the first message's line, and Above counts the lines of text before it.
	Start, Above int
	// Title is the text from a line that repeats the first message down to that message, if there is one.
	Title     string
	Exchanges []Exchange
}

// Exchange is a message with all that follows it, up to the next.
type Exchange struct {
	// Message indexes the script's messages. Of several with the same words, it is the first.
	Message int
	// Wording is the message as the page has it.
	Wording string
	Lines   []Line
	// Aside runs from a message that is not in the script. It is no part of the reply.
	Aside string
	// Doubts name what could be read another way.
	Doubts []string
}

// Line is a line of a reply. Before and After are furniture; a line that is all furniture has only Before.
type Line struct{ Before, Text, After string }

func (l Line) whole() string { return l.Before + l.Text + l.After }

func (l Line) speaks() bool { return !blank(l.Text) }

// Answered reports whether anything but furniture follows the message.
func (e Exchange) Answered() bool { return slices.ContainsFunc(e.Lines, Line.speaks) }

// Reply is the text after the message, without the empty lines around it.
func (e Exchange) Reply(dropFurniture bool) string {
	var kept []string
	dropped := false
	for _, line := range e.Lines {
		text := line.whole()
		if dropFurniture {
			text = line.Text
		}
		switch {
		case !blank(text):
			kept, dropped = append(kept, text), false
		case text != line.whole():
			dropped = true
		case len(kept) > 0 && (!dropped || !blank(kept[len(kept)-1])):
			kept = append(kept, text)
		}
	}
	for len(kept) > 0 && blank(kept[len(kept)-1]) {
		kept = kept[:len(kept)-1]
	}
	return strings.Join(kept, "\n")
}

// Furniture lists all that Reply can drop.
func (e Exchange) Furniture() (pieces []string) {
	for _, line := range e.Lines {
		for _, piece := range []string{line.Before, line.After} {
			if !blank(piece) {
				pieces = append(pieces, strings.TrimSpace(piece))
			}
		}
	}
	return pieces
}

// EndEarlier makes furniture of the last lines of a page that has exchanges, for a footer that was not recognised.
// It leaves the reply's first line, and reports how many it took.
func (p *Page) EndEarlier(lines int) (taken int) {
	reply := p.Exchanges[len(p.Exchanges)-1].Lines
	first := slices.IndexFunc(reply, Line.speaks)
	for i := len(reply) - 1; i > first && taken < lines; i-- {
		if reply[i].speaks() {
			reply[i] = Line{Before: reply[i].whole()}
			taken++
		}
	}
	return taken
}

// splitting is the state of one call of Split.
type splitting struct {
	Script
	lines   []string
	offsets []int
	// wordings are the folded messages, sorted; message gives each one's place in the script.
	wordings []string
	message  map[string]int
	// senders and products hold the shapes of the names.
	senders, products map[string]bool
	// label stands before each message on its line, and heading on the line above. Either may be empty.
	label, heading string
}

// Split finds the script's messages in a page. A page without any has no exchanges.
func Split(text string, script Script) Page {
	s := newSplitting(text, script)
	sendings := s.withoutQuotations(s.sightings())
	if len(sendings) == 0 {
		return Page{}
	}
	var page Page
	sendings, page.Title = s.withoutTitle(sendings)
	sendings = s.withoutEchoes(sendings)
	page.Start = s.offsets[sendings[0].from]
	page.Above = len(filled(s.lines[:sendings[0].from]))
	seen := map[int]bool{}
	for _, sent := range sendings {
		seen[sent.message] = true
	}
	for i, sent := range sendings {
		end := len(s.lines)
		if i+1 < len(sendings) {
			end = sendings[i+1].from
		}
		page.Exchanges = append(page.Exchanges, s.exchange(sent, s.lines[sent.to:end], seen))
	}
	s.markFurniture(page.Exchanges, sendings)
	return page
}

func newSplitting(text string, script Script) *splitting {
	s := &splitting{Script: script, message: map[string]int{}}
	for at := 0; at < len(text); {
		length := strings.IndexAny(text[at:], "\r\n\u2028\u2029")
		if length < 0 {
			length = len(text) - at
		}
		s.lines, s.offsets = append(s.lines, text[at:at+length]), append(s.offsets, at)
		switch rest := text[at+length:]; {
		case strings.HasPrefix(rest, "\r\n"):
			at += length + 2
		case rest == "" || rest[0] == '\r' || rest[0] == '\n':
			at += length + 1
		default:
			at += length + len("\u2028")
		}
	}
	for i, message := range slices.Backward(script.Messages) {
		if wording := strings.TrimSuffix(s.fold(message), "."); wording != "" {
			s.message[wording], s.wordings = i, append(s.wordings, wording)
		}
	}
	slices.Sort(s.wordings)
	s.senders = s.shapes(append([]string{"you", "me", "user"}, script.Senders...))
	s.products = s.shapes(append([]string{"assistant", "ai", "bot"}, script.Products...))
	return s
}

// fold leaves out the spaces, since a line may be wrapped anywhere.
func (s *splitting) fold(text string) string {
	return strings.ToLower(strings.ReplaceAll(s.Plain(text), " ", ""))
}

func blank(text string) bool {
	return strings.TrimSpace(strings.Trim(text, " \t\u200b\u200e\u200f\ufeff")) == ""
}

func filled(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), blank) }
