package transcript

import (
	"slices"
	"strings"
)

// Piece is a line, or a name or time beside one, that most exchanges share.
type Piece struct {
	Shape Shape
	// Sample is how it reads in one exchange.
	Sample string
	// Header is set for a line that stands before every message.
	Header bool
	// Kept is set where the operator has said that these are the product's own words.
	Kept bool
}

func (p Piece) on(line Line) bool {
	beside := append(prefixes(line.Whole()), suffixes(line.Whole())...)
	return p.Shape == line.shape || slices.ContainsFunc(beside, func(text string) bool { return besideShape(text) == p.Shape })
}

// run is an unbroken run of shapes, read inwards from one end of an exchange.
type run []Shape

func backwards[S ~[]E, E any](lines S) S {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}

// matched counts the first lines that follow a run.
func (s *splitting) matched(lines []int, shapes run) (n int) {
	for n < min(len(lines), len(shapes)) && s.Lines[lines[n]].shape == shapes[n] {
		n++
	}
	return n
}

func (s *splitting) opensWith(lines []int, shapes run) bool {
	return len(shapes) > 0 && s.matched(lines, shapes) == len(shapes)
}

func (s *splitting) count(lines []int, shape Shape) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(at int) bool { return s.Lines[at].shape != shape }))
}

// shared gives a sample of the lines with which most exchanges open. An exchange whose end is not known may have a line anywhere.
func (s *splitting) shared(bodies [][]int, unended []int) (sample []int) {
	const longest = 20
	bodies = slices.Clone(bodies)
	for depth := range longest {
		bodies = slices.DeleteFunc(bodies, func(body []int) bool { return len(body) <= depth })
		var shapes []Shape
		for _, body := range bodies {
			shapes = append(shapes, s.Lines[body[depth]].shape)
		}
		shape, n := commonest(shapes)
		if n == 0 || !s.isPattern(shape, n+min(s.count(unended, shape), 1)) {
			break
		}
		bodies = slices.DeleteFunc(bodies, func(body []int) bool { return s.Lines[body[depth]].shape != shape })
		sample = bodies[0][:depth+1]
	}
	return sample
}

// isPattern asks for less of a shape that earlier pages had as furniture.
func (s *splitting) isPattern(shape Shape, exchanges int) bool {
	return usual(exchanges, len(s.Exchanges)) || s.Script.Furniture[shape] && 2*exchanges >= len(s.Exchanges)
}

// list adds a piece to the page, and reports whether it is furniture.
func (s *splitting) list(shape Shape, sample string, header bool) bool {
	furniture, answered := s.mends.furniture[shape]
	if !answered {
		furniture, answered = s.Script.Furniture[shape]
	}
	kept := answered && !furniture && !header
	s.Page.Furniture = append(s.Page.Furniture, Piece{shape, strings.TrimSpace(sample), header, kept})
	return !kept
}

// runOf lists a sample's lines, and gives their run as far as the first that is the product's own.
func (s *splitting) runOf(sample []int, header bool) (shapes run) {
	for _, at := range sample {
		if !s.list(s.Lines[at].shape, s.Lines[at].Text, header) {
			break
		}
		shapes = append(shapes, s.Lines[at].shape)
	}
	return shapes
}

// layout is the furniture of a page. The header and the tail are read upwards.
type layout struct {
	header, head, tail run
	label, stamp       Shape
}

func (s *splitting) markFurniture() {
	var l layout
	l.header = s.markHeader()
	l.label, l.stamp = s.markBeside()
	var alike bool
	l.head, alike = s.markHead()
	l.tail = s.markTail()
	for i := range s.Exchanges {
		e := &s.Exchanges[i]
		s.markInside(e, l)
		if alike && len(l.head)+len(l.tail) > 0 {
			e.doubt(Alike, e.From)
		}
	}
}

// bodies gives what is left of each exchange's reply.
func (s *splitting) bodies() (bodies [][]int) {
	for _, e := range s.Exchanges {
		bodies = append(bodies, e.having(Reply))
	}
	return bodies
}

// ends gives the bodies upwards, but for the last, which the page's footer may follow.
func (s *splitting) ends() (ends [][]int, last []int) {
	for _, body := range s.bodies() {
		ends = append(ends, backwards(body))
	}
	return ends[:len(ends)-1], ends[len(ends)-1]
}

func (s *splitting) mark(lines []int, role Role) {
	for _, at := range lines {
		s.Lines[at].Role = role
	}
}

// strip gives a role to the lines that follow a run, and doubts an exchange that lacks some of it.
func (s *splitting) strip(e *Exchange, lines []int, shapes run, role Role) {
	n := s.matched(lines, shapes)
	s.mark(lines[:n], role)
	if n < len(shapes) && n < len(lines) {
		e.doubt(FurnitureMissing, lines[n])
	}
}

func (s *splitting) markHeader() run {
	ends, last := s.ends()
	if len(ends) == 0 {
		return nil
	}
	top := backwards(s.filled(Span{0, s.Exchanges[0].From}))
	sample := s.shared(append(slices.Clip(ends), top), nil)
	// A line that ends every reply, and a greeting, stands before every message too. But then the last exchange has it as often.
	for depth, at := range sample {
		shape, counts := s.Lines[at].shape, []int{}
		for _, end := range ends {
			counts = append(counts, s.count(end, shape))
		}
		if often, _ := commonest(counts); depth == len(top) || s.Lines[top[depth]].shape != shape || s.count(last, shape) >= often {
			sample = sample[:depth]
			break
		}
	}
	header := s.runOf(sample, true)
	for i, end := range ends {
		s.strip(&s.Exchanges[i], end, header, Outside)
	}
	return header
}

// markBeside takes off the name or time with which most replies open, and the time that ends them where one ends the messages.
func (s *splitting) markBeside() (label, stamp Shape) {
	var labels, stamps []Shape
	samples, bodies := map[Shape]string{}, s.bodies()
	for _, body := range bodies {
		if len(body) == 0 {
			continue
		}
		for _, before := range prefixes(s.Lines[body[0]].Text) {
			labels, samples[besideShape(before)] = append(labels, besideShape(before)), before
		}
		for _, at := range body {
			if after := suffixes(s.Lines[at].Text); after != nil && s.frame.stamp != "" {
				stamps, samples[besideShape(after[0])] = append(stamps, besideShape(after[0])), after[0]
				break
			}
		}
	}
	choose := func(shapes []Shape, ofMessages Shape) Shape {
		shape, n := commonest(shapes)
		if n > 0 && (s.isPattern(shape, n) || ofMessages != "" && len(bodies) == 1) && s.list(shape, samples[shape], false) {
			return shape
		}
		return ""
	}
	label, stamp = choose(labels, s.frame.label), choose(stamps, s.frame.stamp)
	for _, at := range slices.Concat(bodies...) {
		if before := withShape(prefixes(s.Lines[at].Text), label); before != "" {
			s.narrow(at, before, "")
		}
		if after := withShape(suffixes(s.Lines[at].Text), stamp); after != "" {
			s.narrow(at, "", after)
		}
	}
	return label, stamp
}

// withShape picks the name or time that has a shape.
func withShape(texts []string, shape Shape) string {
	if i := slices.IndexFunc(texts, func(text string) bool { return besideShape(text) == shape }); i >= 0 {
		return texts[i]
	}
	return ""
}

// markHead also reports whether most exchanges are alike from end to end. The reply is then taken to be their first sentence.
func (s *splitting) markHead() (head run, alike bool) {
	bodies := s.bodies()
	sample := s.shared(bodies, nil)
	longer := slices.DeleteFunc(slices.Clone(bodies), func(body []int) bool { return len(body) <= len(sample) })
	if alike = len(sample) > 0 && 2*len(longer) <= len(bodies); alike {
		sentence := slices.IndexFunc(sample, func(at int) bool { return !s.Lines[at].endsInWord() })
		if sentence < 0 {
			sentence = len(sample) - 1
		}
		sample = sample[:sentence]
	}
	head = s.runOf(sample, false)
	for i, body := range bodies {
		s.strip(&s.Exchanges[i], body, head, Furniture)
	}
	return head, alike
}

func (s *splitting) markTail() run {
	ends, last := s.ends()
	var aboveFirstLines [][]int
	for _, end := range ends {
		aboveFirstLines = append(aboveFirstLines, end[:max(len(end)-1, 0)])
	}
	tail := s.runOf(s.shared(aboveFirstLines, last), false)
	for i, end := range ends {
		s.strip(&s.Exchanges[i], end, tail, Furniture)
	}
	s.endLast(last, tail)
	return tail
}

// endLast parts the last reply, whose lines are given upwards, from the page's footer.
func (s *splitting) endLast(lines []int, tail run) {
	e, ended := &s.Exchanges[len(s.Exchanges)-1], false
	for i := range lines {
		if ended = s.opensWith(lines[i:], tail); ended {
			s.mark(lines[:i], Dropped)
			s.mark(lines[i:i+len(tail)], Furniture)
			lines = lines[i+len(tail):]
			break
		}
	}
	switch footer := min(s.mends.FooterLines, len(lines)-1); {
	case footer > 0:
		s.mark(lines[:footer], Dropped)
	case ended || len(lines) == 0:
	case len(lines) > 1 || len(tail) > 0 || s.Lines[lines[0]].isLabel():
		e.doubt(Unended, lines[len(lines)-1])
	}
}

// markInside ends a reply where furniture shows that another message follows.
func (s *splitting) markInside(e *Exchange, l layout) {
	body, role := e.having(Reply), Reply
	if len(body) > 0 && (l.label != "" && s.Lines[body[0]].Before == "" || l.stamp != "" && s.Lines[body[len(body)-1]].After == "") {
		e.doubt(FurnitureMissing, body[0])
	}
	shapes, header, tail := slices.Concat(l.header, l.head, l.tail), backwards(l.header), backwards(l.tail)
	for i := 0; i < len(body); i++ {
		line, skipped := &s.Lines[body[i]], 0
		switch {
		case i > 0 && s.opensWith(body[i:], l.head):
			role, skipped = max(role, Later), len(l.head)
		case s.opensWith(body[i:], header):
			role, skipped = Aside, len(header)
		case i > 0 && s.opensWith(body[i:], tail):
			role, skipped = max(role, Later), len(tail)
		case s.frame.label != "" && withShape(prefixes(line.Text), s.frame.label) != "":
			role = Aside
		case i > 0 && (line.Before != "" || s.Lines[body[i-1]].After != ""):
			role = max(role, Later)
		}
		line.Role = role
		if role != Reply || slices.Contains(shapes, line.shape) {
			e.doubt(FurnitureInside, body[i])
		}
		s.mark(body[i:i+skipped], Dropped)
		i += max(skipped-1, 0)
	}
}
