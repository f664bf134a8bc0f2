package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

// sighting is a run of whole lines that holds a message, less a name or a time.
type sighting struct {
	Span
	// messages are all that have these words. message is the one that the chain takes it for.
	messages       []int
	message, typos int
	before, after  string
}

// finder looks for the script's messages by their letters and digits.
type finder struct {
	*splitting
	byKey map[string][]int
	// keys are sorted, and spellings are in their order.
	keys      []string
	spellings []spelling
}

func (s *splitting) finder() finder {
	f := finder{splitting: s, byKey: map[string][]int{}}
	for i, message := range s.Messages {
		key := cmp.Or(s.keyOf(message.Text), s.Plain(message.Text)) // An emoji has no letters.
		f.byKey[key] = append(f.byKey[key], i)
	}
	f.keys = slices.Sorted(maps.Keys(f.byKey))
	for _, key := range f.keys {
		f.spellings = append(f.spellings, spellingOf(key))
	}
	return f
}

func (s *splitting) keyOf(text string) string { return words.Squeezed(s.Plain(text)) }

// sightings are in the page's order, and none overlaps another.
func (f finder) sightings() (all []sighting) {
	for at := 0; at < len(f.Lines); at++ {
		if _, settled := f.mends.messages[at]; settled || f.Lines[at].Blank() {
			continue
		}
		found, ok := f.exact(at)
		if !ok {
			found, ok = f.near(at)
		}
		if ok {
			found.message = found.messages[0]
			all, at = append(all, found), found.To-1
		}
	}
	return all
}

// exact takes the longest message that starts on a line.
func (f finder) exact(from int) (found sighting, ok bool) {
	for _, before := range append([]string{""}, prefixes(f.Lines[from].Text)...) {
		sofar := ""
		for at := from; at < len(f.Lines); at++ {
			text, key := f.Lines[at].Text, f.Lines[at].key
			if at == from && (before != "" || key == "") {
				text = text[len(before):]
				key = cmp.Or(f.keyOf(text), f.Plain(text))
			}
			if key == "" {
				// A line without letters ends the message only if the script's wording ends so.
				if ok && found.To == at && !blank(text) && strings.HasSuffix(f.Plain(f.Messages[found.messages[0]].Text), f.Plain(text)) {
					found.To++
				}
				continue
			}
			for _, after := range suffixes(text) {
				if messages := f.byKey[sofar+f.keyOf(strings.TrimSuffix(text, after))]; messages != nil {
					found, ok = sighting{Span: Span{from, at + 1}, messages: messages, before: before, after: after}, true
				}
			}
			sofar += key
			next, whole := slices.BinarySearch(f.keys, sofar)
			if whole {
				found, ok = sighting{Span: Span{from, at + 1}, messages: f.byKey[sofar], before: before}, true
			}
			if next == len(f.keys) || !strings.HasPrefix(f.keys[next], sofar) {
				break
			}
		}
		if ok {
			break
		}
	}
	return found, ok
}

// readings gives the ways in which a message might start on a line, and the key of each.
func (f finder) readings(from int, visit func(sighting, string)) {
	const mostLines = 8
	for _, before := range append([]string{""}, prefixes(f.Lines[from].Text)...) {
		sofar := ""
		for at := from; at < min(from+mostLines, len(f.Lines)) && !f.Lines[at].Blank(); at++ {
			text, key := f.Lines[at].Text, f.Lines[at].key
			if at == from && before != "" {
				text = text[len(before):]
				key = f.keyOf(text)
			}
			for _, after := range suffixes(text) {
				visit(sighting{Span: Span{from, at + 1}, before: before, after: after}, sofar+f.keyOf(strings.TrimSuffix(text, after)))
			}
			sofar += key
			visit(sighting{Span: Span{from, at + 1}, before: before}, sofar)
		}
	}
}

// near finds a message with a typo. It gives way to a closer reading that starts within it, as one does below a short name.
func (f finder) near(from int) (found sighting, ok bool) {
	f.readings(from, func(x sighting, key string) {
		typed := spellingOf(key)
		for i := range f.spellings {
			if typos, near := f.spellings[i].typosIn(&typed); near && (!ok || typos < found.typos) {
				x.messages, x.typos = f.byKey[f.keys[i]], typos
				found, ok = x, true
			}
		}
	})
	for at := from + 1; ok && at < found.To; at++ {
		if _, exact := f.exact(at); exact {
			return sighting{}, false
		}
	}
	if ok && found.To > from+1 {
		if below, near := f.near(from + 1); near && below.typos <= found.typos {
			return sighting{}, false
		}
	}
	return found, ok
}

// named takes the operator's word that a message starts on a line.
func (f finder) named(from, message int) (found sighting) {
	meant := []rune(f.keyOf(f.Messages[message].Text))
	f.readings(from, func(x sighting, key string) {
		if x.typos = words.Slips(meant, []rune(key)); found.To == 0 || x.typos < found.typos {
			found = x
		}
	})
	found.message = message
	return found
}

// spelling is a key, with a count of its letters that rules most others out at a glance.
type spelling struct {
	letters []rune
	counts  [32]int32
}

func spellingOf(key string) spelling {
	s := spelling{letters: []rune(key)}
	for _, letter := range s.letters {
		s.counts[int(letter)%len(s.counts)]++
	}
	return s
}

// typosIn allows a tenth of the letters to differ, and one in all but the very shortest messages.
func (s *spelling) typosIn(typed *spelling) (typos int, near bool) {
	const shortest = 6
	allowed := max(len(s.letters)/10, 1)
	if longer := len(typed.letters) - len(s.letters); len(s.letters) < shortest || max(longer, -longer) > allowed {
		return 0, false
	}
	unlike := 0
	for i, count := range s.counts {
		unlike += int(max(count-typed.counts[i], typed.counts[i]-count))
	}
	if unlike > 2*allowed {
		return 0, false
	}
	typos = words.Slips(s.letters, typed.letters)
	return typos, typos <= allowed
}
