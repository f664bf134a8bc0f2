// Package transcript splits the text of a chat page at messages that are known word for word.
// It goes by the page's own pattern, and names what departs from it. It knows nothing of a study, or of any language.
package transcript

import (
	"slices"
	"strings"
)

// Script is what is known of a page before it is read.
type Script struct {
	Messages []Message
	// Furniture holds the answers about earlier pages of the product: for a shape, whether it is furniture.
	Furniture map[Shape]bool
	// Plain undoes the typography that a page gives a text.
	Plain func(string) string
}

// Message is one wording of something that the operator sends.
type Message struct {
	Text string
	// Turn is its place in the sending order.
	Turn int
	// Awaited is set if a page that has the turns around it should have this one too.
	Awaited bool
}

// Page is a chat page, split.
type Page struct {
	Lines     []Line
	Exchanges []Exchange
	Furniture []Piece
	// Start is the offset of the first message's line, and Above counts the lines of text before it.
	Start, Above int
}

// Span is the lines of a page from From up to To.
type Span struct{ From, To int }

// Exchange is a message with all that follows it, up to the next.
type Exchange struct {
	Span
	// Message indexes the script's messages. Typos counts the letters in which the page differs from it.
	Message, Typos int
	// Lines are the page's own, for the span.
	Lines  []Line
	Doubts []Doubt
}

// Split finds the script's messages in a page. A page without any has no exchanges.
func Split(text string, script Script, mends Mends) Page {
	s := &splitting{Script: script, mends: mends, Page: Page{Lines: linesOf(text, script.Plain)}}
	s.findMessages()
	if len(s.Exchanges) == 0 {
		return Page{}
	}
	first := s.Exchanges[0].From
	s.Start, s.Above = s.Lines[first].offset, len(s.filled(Span{0, first}))
	s.markFurniture()
	s.doubtReplies()
	for at, role := range mends.roles {
		if line := &s.Lines[at]; at > first && line.Role != Sent {
			line.Role, line.mended = role, true
		}
	}
	return s.Page
}

// splitting is the state of one call of Split.
type splitting struct {
	Script
	Page
	mends Mends
	frame frame
	// quoted holds the first lines of copies that fit the frame, and are not read as sent.
	quoted []int
}

// filled lists the lines of a span that are not blank.
func (s *splitting) filled(span Span) (lines []int) {
	for at := span.From; at < span.To; at++ {
		if !s.Lines[at].Blank() {
			lines = append(lines, at)
		}
	}
	return lines
}

// having lists the lines of an exchange that have a role, and are not blank.
func (e Exchange) having(role Role) (lines []int) {
	for i, line := range e.Lines {
		if line.Role == role && !line.Blank() {
			lines = append(lines, e.From+i)
		}
	}
	return lines
}

// Answered reports whether the message has a reply.
func (e Exchange) Answered() bool { return len(e.having(Reply)) > 0 }

// Text joins the lines that have a role, with the empty lines between them.
func (e Exchange) Text(role Role) string {
	return e.join(func(l Line) (string, bool) { return l.Text, l.Role == role })
}

// WithFurniture is the reply with the furniture around it.
func (e Exchange) WithFurniture() string {
	return e.join(func(l Line) (string, bool) { return l.Whole(), l.Role == Reply || l.Role == Furniture })
}

func (e Exchange) join(take func(Line) (string, bool)) string {
	var kept []string
	gap, interrupted := 0, false
	for _, line := range e.Lines {
		switch text, wanted := take(line); {
		case line.Blank():
			gap++
		case !wanted:
			interrupted = true
		default:
			if interrupted {
				gap = min(gap, 1)
			}
			if len(kept) > 0 {
				kept = append(kept, make([]string, gap)...)
			}
			kept, gap, interrupted = append(kept, text), 0, false
		}
	}
	return strings.Join(kept, "\n")
}

// LeftOut lists what follows the message and belongs to no message.
func (e Exchange) LeftOut() (pieces []string) {
	for _, line := range e.Lines {
		switch line.Role {
		case Reply:
			pieces = append(pieces, strings.TrimSpace(line.Before), strings.TrimSpace(line.After))
		case Furniture, Dropped:
			pieces = append(pieces, strings.TrimSpace(line.Whole()))
		default:
		}
	}
	return slices.DeleteFunc(pieces, blank)
}

// Fit reads the exchange as one whose reply is known by its letters and digits, so that what follows that is a later message.
// It changes nothing where the page does not have that reply.
func (e *Exchange) Fit(known string) {
	if known == "" {
		return
	}
	lines := slices.Clone(e.Lines)
	footer := slices.ContainsFunc(e.Doubts, func(d Doubt) bool { return d.Kind == Unended })
	for i := range lines {
		line := &lines[i]
		if line.key == "" || line.Role != Reply && line.Role != Later {
			continue
		}
		role, rest := Dropped, strings.TrimPrefix(known, line.key)
		switch {
		case rest != known:
			role, known = Reply, rest
		case known == "" && (line.Role == Later || !footer):
			role = Later
		}
		if !line.mended {
			line.Role = role
		}
	}
	if known != "" {
		return
	}
	copy(e.Lines, lines)
	e.Doubts = slices.DeleteFunc(e.Doubts, func(d Doubt) bool { return d.Kind != BeforeMissing && !d.Kind.Placing() })
	if later := e.having(Later); len(later) > 0 {
		e.doubt(Grown, later[0])
	} else if aside := e.having(Aside); len(aside) > 0 {
		e.doubt(Grown, aside[0])
	}
}
