package transcript

import (
	"cmp"
	"slices"
)

// frame is what most sent messages have around them.
type frame struct {
	// label and stamp stand on a message's own lines.
	label, stamp Shape
	above, below side
}

// side is the blank lines next to a message, and the line beyond them. In a frame, either may be left open.
type side struct {
	blanks    int
	neighbour Shape
}

// anyBlanks leaves a frame's blank lines open. It also stands for the page's top or end, which fit any frame.
const anyBlanks = -1

func (s *splitting) sideOf(at, step int) side {
	for blanks := 0; 0 <= at && at < len(s.Lines); at, blanks = at+step, blanks+1 {
		if !s.Lines[at].Blank() {
			return side{blanks, s.Lines[at].shape}
		}
	}
	return side{blanks: anyBlanks}
}

func (f side) admits(found side) bool {
	return found.blanks == anyBlanks ||
		(f.blanks == anyBlanks || f.blanks == found.blanks) && (f.neighbour == "" || f.neighbour == found.neighbour)
}

// marked reports whether the frame has more than blank lines, which a quotation may have too.
func (f frame) marked() bool { return cmp.Or(f.label, f.above.neighbour, f.below.neighbour) != "" }

func (s *splitting) fitsAbove(x sighting) bool {
	return besideShape(x.before) == s.frame.label && s.frame.above.admits(s.sideOf(x.From-1, -1))
}

func (s *splitting) fitsBelow(x sighting) bool {
	return (x.after == "") == (s.frame.stamp == "") && s.frame.below.admits(s.sideOf(x.To, 1))
}

// sharedBy gives the trait that most different messages have, and how many do.
func sharedBy[T comparable](all []sighting, trait func(sighting) T) (T, int) {
	type vote struct {
		message int
		trait   T
	}
	var traits []T
	voted := map[vote]bool{}
	for _, x := range all {
		if v := (vote{x.message, trait(x)}); !voted[v] {
			traits, voted[v] = append(traits, v.trait), true
		}
	}
	return commonest(traits)
}

// learnFrame hears every copy, since the longest chain may still hold titles and quotations. That chain wins a tie.
func (s *splitting) learnFrame(all []sighting) {
	chain := s.chain(all, func(x sighting) int64 { return int64(2 - min(x.typos, 1)) })
	all = slices.Concat(chain, all)
	for i := range all {
		all[i].message = all[i].messages[0]
	}
	s.frame.label, _ = sharedBy(all, func(x sighting) Shape { return besideShape(x.before) })
	s.frame.stamp, _ = sharedBy(all, func(x sighting) Shape { return besideShape(x.after) })
	shared := func(of func(sighting) side) side {
		found := side{blanks: anyBlanks}
		if blanks, n := sharedBy(all, func(x sighting) int { return of(x).blanks }); usual(n, len(chain)) {
			found.blanks = blanks
		}
		// Where names and times share a line with the words, the neighbour is a reply.
		neighbour, n := sharedBy(all, func(x sighting) Shape { return of(x).neighbour })
		if usual(n, len(chain)) && s.frame.label == "" && s.frame.stamp == "" {
			found.neighbour = neighbour
		}
		return found
	}
	s.frame.above = shared(func(x sighting) side { return s.sideOf(x.From-1, -1) })
	s.frame.below = shared(func(x sighting) side { return s.sideOf(x.To, 1) })
}

// weight ranks chains by the messages that fit the frame, and only then by those that fit it in part, or not at all.
func (s *splitting) weight(x sighting) int64 {
	const rank = 1 << 16
	weight := int64(2)
	if x.typos > 0 {
		weight = 1
	}
	for _, fits := range []bool{s.fitsAbove(x), s.fitsBelow(x)} {
		if fits {
			weight *= rank
		}
	}
	return weight
}

// chain gives the heaviest series of sightings in the script's order. Of two alike, it takes the earlier.
func (s *splitting) chain(all []sighting, weight func(sighting) int64) (chain []sighting) {
	type link struct {
		sighting
		total    int64
		previous int
	}
	links := []link{{}}
	heavier := func(a, b int) int {
		if links[a].total > links[b].total || links[a].total == links[b].total && a < b {
			return a
		}
		return b
	}
	// tree is a Fenwick tree of the heaviest link up to each turn.
	tree := make([]int, len(s.Messages)+1)
	heaviestBefore := func(turn int) (best int) {
		for ; turn > 0; turn -= turn & -turn {
			best = heavier(best, tree[turn])
		}
		return best
	}
	for _, x := range all {
		first, own := len(links), weight(x)
		for _, message := range x.messages {
			previous := heaviestBefore(s.Messages[message].Turn)
			x.message = message
			links = append(links, link{x, links[previous].total + own, previous})
		}
		for i := first; i < len(links); i++ {
			for turn := s.Messages[links[i].message].Turn + 1; turn < len(tree); turn += turn & -turn {
				tree[turn] = heavier(tree[turn], i)
			}
		}
	}
	for i := heaviestBefore(len(s.Messages)); i > 0; i = links[i].previous {
		chain = append(chain, links[i].sighting)
	}
	slices.Reverse(chain)
	return chain
}

// findMessages makes an exchange of each message that was sent.
func (s *splitting) findMessages() {
	finder := s.finder()
	all := finder.sightings()
	s.learnFrame(all)
	all = slices.DeleteFunc(all, func(x sighting) bool { return x.before != "" && besideShape(x.before) != s.frame.label })
	sent := s.chain(all, s.weight)
	// A sidebar has the first messages of chats as their titles.
	for len(sent) > 1 && !s.fitsAbove(sent[0]) && !s.fitsBelow(sent[0]) {
		sent = sent[1:]
	}
	doubts, found := map[int]Kind{}, map[int]int{}
	for i, x := range sent {
		found[x.messages[0]] = x.From
		// What stands above the first message is not a reply, so it need not be like the rest.
		doubts[x.From] = none
		if !s.fitsBelow(x) || i > 0 && !s.fitsAbove(x) {
			doubts[x.From] = OddFrame
		}
	}
	for _, x := range all {
		_, chained := doubts[x.From]
		twin, repeated := found[x.message]
		above, below, onTop := s.fitsAbove(x), s.fitsBelow(x), x.From < sent[0].From
		// A reply can hardly quote what was never sent.
		unsent := !onTop && x.typos == 0 && s.Messages[x.message].Awaited && !repeated
		switch {
		case chained:
		case above && below && s.frame.marked():
			sent, doubts[x.From] = append(sent, x), OutOfOrder
			if repeated {
				doubts[twin] = OutOfOrder // Either may be the quotation.
			}
		case below && (above || onTop) || unsent:
			s.quoted = append(s.quoted, x.From)
		}
	}
	for at, message := range s.mends.messages {
		if message != noMessage {
			named := finder.named(at, message)
			sent = append(slices.DeleteFunc(sent, func(x sighting) bool { return x.From < named.To && named.From < x.To }), named)
		}
	}
	slices.SortFunc(sent, func(a, b sighting) int { return a.From - b.From })
	for i, x := range sent {
		end := len(s.Lines)
		if i+1 < len(sent) {
			end = sent[i+1].From
		}
		s.addExchange(x, end, doubts[x.From])
	}
}

func (s *splitting) addExchange(x sighting, end int, doubt Kind) {
	e := Exchange{Span: Span{x.From, end}, Message: x.message, Typos: x.typos, Lines: s.Lines[x.From:end]}
	for i := range e.Lines {
		e.Lines[i].Role = Reply
		if x.From+i < x.To {
			e.Lines[i].Role = Sent
		}
	}
	s.narrow(x.From, x.before, "")
	s.narrow(x.To-1, "", x.after)
	if x.typos > 0 {
		e.doubt(NearMatch, x.From)
	}
	if doubt != none {
		e.doubt(doubt, x.From)
	}
	s.Exchanges = append(s.Exchanges, e)
}
