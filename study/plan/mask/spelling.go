package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memaudit/study/text/words"
)

// The shorter a name, the likelier that a variant of it is an ordinary word.
const (
	// shortName is the fewest letters that take an ending: "Pi" must leave "pies", and "Hi" "his".
	shortName = 3
	// innerName is the fewest letters that are masked later in a CamelCase word: "Ann" must leave "JoAnn".
	innerName = 4
	// longName is the fewest letters that are unlikely to turn up by chance.
	longName = 6
)

// letter is a character, however it was composed.
type letter struct {
	// base is in lower case.
	base    rune
	accents string
	// joint is set where the name may have a gap before this letter.
	joint bool
	// capital is set where a text must have this letter in upper case.
	capital bool
}

func letterAt(text string) (l letter, size int) {
	if text == "" {
		return letter{base: -1}, 0
	}
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return letter{base: unicode.ToLower(rune(text[0]))}, 1
	}
	size = max(norm.NFC.NextBoundaryInString(text, true), 1)
	parts := norm.NFKD.String(text[:size])
	base, baseSize := utf8.DecodeRuneInString(parts)
	return letter{base: unicode.ToLower(base), accents: parts[baseSize:]}, size
}

// spelling is a name without its spacing and punctuation.
type spelling struct {
	letters []letter
	// needsCapital is set for a name that may be an ordinary word in lower case.
	needsCapital bool
}

func spellingOf(name string) (s spelling) {
	previous, afterGap := ' ', false
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if isGap(r) || r == '.' {
			name, afterGap = name[size:], true
			continue
		}
		l, size := letterAt(name)
		l.joint = len(s.letters) > 0 && (afterGap || seam(previous, r))
		s.letters = append(s.letters, l)
		name, previous, afterGap = name[size:], r, false
	}
	// "Moonbeam" is also written "Moon Beam", but "Ami" is not "am I".
	for i := shortName; len(s.letters) > longName && i <= len(s.letters)-shortName; i++ {
		s.letters[i].joint = true
	}
	return s
}

// isGap reports whether people put a character between the parts of a name.
func isGap(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("-_*'’‘ʼ`´·−", r) || r > unicode.MaxASCII && unicode.In(r, unicode.Pd, unicode.Cf)
}

// seam reports whether words that run together part between two characters, as in ChatPal or GPT4.
func seam(a, b rune) bool {
	return hump(a, b) || unicode.IsLetter(a) && unicode.IsDigit(b) || unicode.IsDigit(a) && unicode.IsLetter(b)
}

func hump(a, b rune) bool { return unicode.IsLower(a) && unicode.IsUpper(b) }

// opensWord reports whether rest goes on from a name's last character with another word, as in NomiPlus, KindroidAI or GPTPlus.
func opensWord(last rune, rest string) bool {
	var next [3]rune
	for i := range next {
		r, size := utf8.DecodeRuneInString(rest)
		next[i], rest = r, rest[size:]
	}
	// After a capital it takes two small letters, since one may be a plural's.
	return unicode.IsUpper(next[0]) && (!unicode.IsUpper(last) || unicode.IsLower(next[1]) && unicode.IsLower(next[2]))
}

// lengthIn gives the length in bytes of this name at the start of text, or 0. A plural's last s is not counted.
func (s spelling) lengthIn(text string, at position) int {
	initial, _ := utf8.DecodeRuneInString(text)
	// A capital or a tag says that a doubtful word is meant as a name.
	asName := at.inTag || !unicode.IsLower(initial)
	long := len(s.letters) >= longName
	anywhere := at.inTag && long
	if s.needsCapital && !asName || joined(at.previous, initial) && !anywhere && !seam(at.previous, initial) {
		return 0
	}
	if joined(at.previous, initial) && !at.inTag && len(s.letters) < innerName {
		return 0
	}
	inflects := long || asName && len(s.letters) >= shortName
	rest := text
	for i, want := range s.letters {
		if want.joint {
			rest = afterGap(rest)
		}
		if written, _ := utf8.DecodeRuneInString(rest); want.capital && !unicode.IsUpper(written) {
			return 0
		}
		got, size := letterAt(rest)
		plain := got.accents == "" && got.base < utf8.RuneSelf
		switch {
		case got.base == want.base && (got.accents == want.accents || plain && inflects):
			rest = rest[size:]
		case want.base == 'y' && i == len(s.letters)-1 && inflects && isEnding(rest, "ies"):
			return len(text) - len(rest) + len("ie")
		default:
			return 0
		}
	}
	length := len(text) - len(rest)
	last, _ := utf8.DecodeLastRuneInString(text[:length])
	next, _ := utf8.DecodeRuneInString(rest)
	numbered := unicode.IsLetter(last) && unicode.IsDigit(next)
	switch {
	case !joined(last, next), anywhere, at.inTag && seam(last, next), inflects && (numbered || isEnding(rest, "s")):
		return length
	case (asName || len(s.letters) >= shortName) && opensWord(last, rest):
		return length
	case inflects && strings.ContainsRune("sxzh", unicode.ToLower(last)) && isEnding(rest, "es"):
		return length + len("e")
	}
	return 0
}

// afterGap skips a gap. A full stop with a space after it ends a sentence, and is none.
func afterGap(text string) string {
	if rest, dotted := strings.CutPrefix(text, "."); dotted {
		return rest
	}
	return strings.TrimLeftFunc(text, isGap)
}

// isEnding reports whether text starts with an ending that finishes its word.
func isEnding(text, ending string) bool {
	if len(text) < len(ending) || !strings.EqualFold(text[:len(ending)], ending) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[len(ending):])
	return !words.InWord(next) || words.Unspaced(next)
}
