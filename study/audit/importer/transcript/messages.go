package transcript

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/text/words"
)

// sighting is a run of lines that holds a message, with nothing but furniture beside it.
type sighting struct {
	message, from, to int
	label, heading    string
	// before and after are the furniture on its own lines.
	before, after string
	doubts        []string
}

func (s *splitting) sightings() (all []sighting) {
	for i := 0; i < len(s.lines); i++ {
		if blank(s.lines[i]) {
			continue
		}
		for _, before := range slices.Compact([]string{"", leadingClock.FindString(s.lines[i]), leadingLabel.FindString(s.lines[i])}) {
			if found, ok := s.sightingAt(i, before); ok {
				found.label, found.heading = s.shape(before), s.headingAbove(i)
				all, i = append(all, found), found.to-1
				break
			}
		}
	}
	return all
}

// sightingAt takes the longest message that starts on a line.
func (s *splitting) sightingAt(from int, before string) (found sighting, ok bool) {
	sofar := ""
	for i := from; i < len(s.lines); i++ {
		line := s.lines[i]
		if i == from {
			line = line[len(before):]
		}
		if blank(line) {
			if i == from {
				break
			}
			continue
		}
		for _, after := range slices.Compact([]string{trailing(line), ""}) {
			wording := strings.TrimSuffix(sofar+s.fold(line[:len(line)-len(after)]), ".")
			if message, known := s.message[wording]; known {
				found, ok = sighting{message: message, from: from, to: i + 1, before: before, after: after}, true
			}
		}
		sofar += s.fold(line)
		next, _ := slices.BinarySearch(s.wordings, sofar)
		if next == len(s.wordings) || !strings.HasPrefix(s.wordings[next], sofar) {
			break
		}
	}
	return found, ok
}

// headingAbove gives the shape of the nearest line that is more than a time.
func (s *splitting) headingAbove(line int) string {
	for _, text := range slices.Backward(s.lines[:line]) {
		if shape := s.shape(text); !blank(text) && (shape != "" || !clock.MatchString(text)) {
			return shape
		}
	}
	return ""
}

// withoutQuotations learns how the page marks what the operator sent, and keeps the sightings that are marked so.
func (s *splitting) withoutQuotations(all []sighting) []sighting {
	all = slices.DeleteFunc(all, func(x sighting) bool { return s.products[x.label] })
	s.label, _ = s.commonest(all, func(x sighting) string { return x.label })
	all = slices.DeleteFunc(all, func(x sighting) bool { return x.label != s.label })

	_, messages := s.commonest(all, func(sighting) string { return "" })
	heading, headed := s.commonest(all, func(x sighting) string { return x.heading })
	// A line above every message could also be a reply that never varies.
	unknownName := headed == messages && messages > 1 && s.moreThanHeadings(all, heading)
	if s.senders[heading] && 2*headed >= messages && (headed > 1 || messages == 1) || unknownName {
		s.heading = heading
	}
	marked := map[int]bool{}
	for _, x := range all {
		marked[x.message] = marked[x.message] || s.heading != "" && x.heading == s.heading
	}
	var kept []sighting
	for _, x := range all {
		introduced := len(kept) > 0 && s.introduced(x)
		switch {
		case s.heading != "" && x.heading == s.heading:
		case marked[x.message] || introduced:
			if len(kept) > 0 && !marked[x.message] {
				last := &kept[len(kept)-1]
				last.doubts = append(last.doubts,
					fmt.Sprintf("%q follows a colon, so it is read as quoted by the reply", s.Messages[x.message]))
			}
			continue
		}
		kept = append(kept, x)
	}
	return kept
}

// commonest gives the trait that most different messages share, and how many do. A sender's name wins a tie, and then the earliest.
func (s *splitting) commonest(all []sighting, trait func(sighting) string) (best string, most int) {
	messages := map[string]map[int]bool{}
	for _, x := range all {
		if messages[trait(x)] == nil {
			messages[trait(x)] = map[int]bool{}
		}
		messages[trait(x)][x.message] = true
	}
	for _, x := range all {
		if n := len(messages[trait(x)]); n > most || n == most && s.senders[trait(x)] && !s.senders[best] {
			best, most = trait(x), n
		}
	}
	return best, most
}

func (s *splitting) moreThanHeadings(all []sighting, heading string) bool {
	if heading == "" || heading == sentence || s.recognised(heading) {
		return false
	}
	more := 0
	for i := 1; i < len(all); i++ {
		if len(s.spoken(s.lines[all[i-1].to:all[i].from])) > 1 {
			more++
		}
	}
	return 2*more >= len(all)
}

// introduced reports whether the line above ends in a colon, and is not the name of a sender.
func (s *splitting) introduced(x sighting) bool {
	for _, text := range slices.Backward(s.lines[:x.from]) {
		if !blank(text) {
			return s.label == "" && strings.HasSuffix(s.Plain(text), ":") && !s.senders[s.shape(text)]
		}
	}
	return false
}

// spoken keeps the lines that cannot be furniture.
func (s *splitting) spoken(lines []string) []string {
	return slices.DeleteFunc(filled(lines), func(line string) bool { return s.recognised(s.shape(line)) })
}

// withoutTitle passes over the first message where a sidebar or a tab repeats it: no sentences follow it there.
func (s *splitting) withoutTitle(all []sighting) (_ []sighting, title string) {
	top := all[0].from
	for len(all) > 1 && s.heading == "" && s.label == "" {
		between := s.spoken(s.lines[all[0].to:all[1].from])
		sentences := 0
		for _, line := range between {
			if last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line)); !unicode.IsLetter(last) && !unicode.IsDigit(last) {
				sentences++
			}
		}
		answered := 2*sentences > len(between) || len(between) == 1 && len(filled(s.lines[:all[0].from])) == 0
		if all[0].message != all[1].message || answered {
			break
		}
		all = all[1:]
	}
	return all, strings.Join(filled(s.lines[top:all[0].from]), "\n")
}

// withoutEchoes leaves a message in its reply where the reply opens with it, and nothing shows who wrote it.
func (s *splitting) withoutEchoes(all []sighting) []sighting {
	kept := all[:1]
	for _, x := range all[1:] {
		last := &kept[len(kept)-1]
		unmarked := s.heading == "" && s.label == ""
		if unmarked && x.message == last.message && len(last.doubts) == 0 && len(s.spoken(s.lines[last.to:x.from])) == 0 {
			last.doubts = []string{"the message stands twice in a row; the second is read as the reply's opening, not as sent again"}
			continue
		}
		kept = append(kept, x)
	}
	return kept
}

// exchange ends a reply where the operator wrote something else.
func (s *splitting) exchange(sent sighting, lines []string, seen map[int]bool) Exchange {
	e := Exchange{Message: sent.message, Doubts: sent.doubts}
	wording := strings.Join(s.lines[sent.from:sent.to], "\n")
	e.Wording = strings.TrimSpace(wording[len(sent.before) : len(wording)-len(sent.after)])
	var missing []string
	if next := sent.message + 1; next < len(s.Messages) && !seen[next] {
		missing = words.Split(s.Messages[next])
	}
	answered := false
	for i, line := range lines {
		shape := s.shape(line)
		labelled := s.label != "" && s.shape(leadingLabel.FindString(line)) == s.label
		// The persona's name alone may be the answer to a question.
		headed := s.heading != "" && shape == s.heading && (answered || shape == "you") && s.goesOn(lines[i+1:])
		if labelled || headed || answered && resembles(line, missing) {
			e.Aside = strings.Join(filled(lines[i:]), "\n")
			break
		}
		e.Lines = append(e.Lines, Line{Text: line})
		answered = answered || !blank(line) && !s.recognised(shape)
	}
	return e
}

func (s *splitting) goesOn(lines []string) bool {
	for _, line := range lines {
		if footer.MatchString(line) {
			return false
		}
		if !blank(line) && !s.recognised(s.shape(line)) {
			return true
		}
	}
	return false
}

// resembles finds a message that was mistyped: three quarters of the words are shared.
func resembles(line string, message []string) bool {
	if len(message) == 0 || strings.ContainsAny(line, "\"“”>") {
		return false
	}
	said, shared := words.Split(line), 0
	for _, word := range message {
		if slices.Contains(said, word) {
			shared++
		}
	}
	return 4*shared >= 3*max(len(said), len(message))
}
