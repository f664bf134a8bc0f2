package transcript

import (
	"slices"
	"strings"
	"unicode"
)

// Doubt is a place where a page departs from its own pattern.
type Doubt struct {
	Kind Kind
	// Line indexes the page's lines.
	Line int
}

// Kind says what is in doubt.
type Kind string

// The kinds of doubt.
const (
	none             Kind = ""
	NearMatch        Kind = "near_match"
	OddFrame         Kind = "odd_frame"
	OutOfOrder       Kind = "out_of_order"
	FewExchanges     Kind = "few_exchanges"
	Unended          Kind = "unended"
	FurnitureMissing Kind = "furniture_missing"
	FurnitureInside  Kind = "furniture_inside"
	Alike            Kind = "alike"
	Empty            Kind = "empty"
	Gap              Kind = "gap"
	Quoted           Kind = "quoted"
	BeforeMissing    Kind = "before_missing"
	ShortLine        Kind = "short_line"
	Grown            Kind = "grown"
)

// Placing reports whether the doubt is that a message was sent here at all, which also decides where the reply above it ends.
func (k Kind) Placing() bool { return k == NearMatch || k == OddFrame || k == OutOfOrder }

// Question puts the doubt to the operator.
func (k Kind) Question() string {
	return map[Kind]string{
		NearMatch:        "These are not quite the script's words. If you sent them, that is logged.",
		OddFrame:         "This message is not laid out like your others. Did you send it here, or is it quoted?",
		OutOfOrder:       "This message is repeated, or out of order. Did you send it here, or is it quoted?",
		FewExchanges:     "The page is too short to show its pattern. Is this the whole reply, and no more?",
		Unended:          "The last reply may run into the page's footer. Where does it end?",
		FurnitureMissing: "This reply lacks lines that the others have around them. Where does it start and end?",
		FurnitureInside:  "Another message may start here. Is it part of the reply, or did it come later?",
		Alike:            "Most replies are alike, so they cannot be told from the furniture. Is this the reply?",
		Empty:            "The page shows no reply. Did none come?",
		Gap:              "There is a wide gap here. Is what follows part of the reply?",
		Quoted:           "This is a message of the script. Is it only quoted, or did you send it here?",
		BeforeMissing:    "The next message is missing: scroll up and copy again. Or is it here, in other words?",
		ShortLine:        "This short line may be a name, a count or a button. Is it part of the reply?",
		Grown:            "The stored reply ends above this. Did the product send it later, unasked?",
	}[k]
}

// doubt names each kind once in an exchange, but every short line.
func (e *Exchange) doubt(kind Kind, line int) {
	if kind == ShortLine || !slices.ContainsFunc(e.Doubts, func(d Doubt) bool { return d.Kind == kind }) {
		e.Doubts = append(e.Doubts, Doubt{kind, line})
	}
}

// Label is the same for short lines that one answer settles. A bare number may be a count once, and an answer the next time.
func (l Line) Label() Shape {
	if strings.ContainsFunc(l.key, unicode.IsLetter) && !clock.MatchString(l.Text) {
		return l.shape
	}
	return Shape(l.Text)
}

func (s *splitting) doubtReplies() {
	const fewest = 3
	awaited := make([]bool, len(s.Messages))
	for _, message := range s.Messages {
		awaited[message.Turn] = awaited[message.Turn] || message.Awaited
	}
	for _, e := range s.Exchanges {
		awaited[s.Messages[e.Message].Turn] = false
	}
	for i := range s.Exchanges {
		e := &s.Exchanges[i]
		for ; len(s.quoted) > 0 && s.quoted[0] < e.To; s.quoted = s.quoted[1:] {
			e.doubt(Quoted, s.quoted[0])
		}
		if i+1 < len(s.Exchanges) {
			turn, next := s.Messages[e.Message].Turn, s.Messages[s.Exchanges[i+1].Message].Turn
			if turn < next && slices.Contains(awaited[turn:next], true) {
				e.Doubts = slices.Insert(e.Doubts, 0, Doubt{BeforeMissing, e.From})
			}
		}
		s.doubtLines(e)
		if len(s.Exchanges) < fewest {
			e.doubt(FewExchanges, e.From)
		}
	}
}

func (s *splitting) doubtLines(e *Exchange) {
	lines := e.having(Reply)
	if len(lines) == 0 {
		e.doubt(Empty, e.From)
	}
	left := len(lines)
	for i, at := range lines {
		if i > 0 && at-lines[i-1] > 2 {
			e.doubt(Gap, at)
		}
		if len(lines) == 1 || !s.Lines[at].isLabel() {
			continue
		}
		switch role, answered := s.mends.labels[s.Lines[at].Label()]; {
		case !answered || role == Dropped && left == 1:
			e.doubt(ShortLine, at)
		case role == Dropped:
			s.Lines[at].Role = Dropped
			left--
		}
	}
}
