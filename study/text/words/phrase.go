package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Phrase is a text reduced to its words, for whole-word search.
type Phrase string

// Within a number, a Phrase has one of these spaces in place of the punctuation. Contains takes them for any other space,
// so that a model "3.5" is also "3-5". Mentions takes the number whole.
const (
	thousandsGap = "\u2009"
	fractionGap  = "\u00a0"
)

// PhraseOf reduces a text, in one Unicode form. Each character of an unspaced script is a word.
func PhraseOf(text string) Phrase {
	text = strings.ToLower(norm.NFC.String(text))
	phrase := append(make([]byte, 0, len(text)+2), ' ')
	inWord := false
	for at, r := range text {
		switch {
		case Unspaced(r):
			if inWord {
				phrase = append(phrase, ' ')
			}
			phrase, inWord = append(phrase, string(r)+" "...), false
		case InWord(r):
			phrase, inWord = utf8.AppendRune(phrase, r), true
		case inWord:
			phrase, inWord = append(phrase, gapAt(text, at)...), false
		}
	}
	if inWord {
		phrase = append(phrase, ' ')
	}
	return Phrase(phrase)
}

var (
	thousands = regexp.MustCompile(`^\d,\d{3}(\D|$)`)
	fraction  = regexp.MustCompile(`^\d([.:]\d|,\d\d?(\D|$))`)
)

// gapAt gives the space for the character that ends a word.
func gapAt(text string, at int) string {
	switch around := text[at-1:]; {
	case !isNumber(around):
	case thousands.MatchString(around):
		return thousandsGap
	case fraction.MatchString(around):
		return fractionGap
	}
	return " "
}

// Contains reports whether part's words stand in p, whole and in order.
func (p Phrase) Contains(part Phrase) bool {
	return strings.TrimSpace(string(part)) != "" && strings.Contains(p.evenlySpaced(), part.evenlySpaced())
}

// GivesAway is Contains for a private name. A very short one, such as "a", is an ordinary word too.
func (p Phrase) GivesAway(name string) bool {
	const shortest = 3
	part := PhraseOf(name)
	return utf8.RuneCountInString(strings.TrimSpace(string(part))) >= shortest && p.Contains(part)
}

func (p Phrase) evenlySpaced() string {
	return strings.ReplaceAll(strings.ReplaceAll(string(p), thousandsGap, " "), fractionGap, " ")
}

// Mentions reports whether p gives a value, in the singular or the plural, with each number whole. Marks and stages both go by it.
func (p Phrase) Mentions(value Phrase) bool {
	wanted := value.Terms()
	// Most texts lack most values, and are not worth splitting.
	for _, term := range wanted {
		if !strings.Contains(string(p), sharedStart(term)) {
			return false
		}
	}
	return len(p.Terms().Find(wanted)) > 0
}

// Terms are a phrase's words, with each number as one.
type Terms []string

// Terms splits the phrase.
func (p Phrase) Terms() Terms {
	return strings.FieldsFunc(strings.ReplaceAll(string(p), thousandsGap, ""), func(r rune) bool { return r == ' ' })
}

// Find gives each place at which the terms mention a value.
func (t Terms) Find(value Terms) (places []int) {
	for at := 0; len(value) > 0 && at+len(value) <= len(t); at++ {
		if t[at][0] == value[0][0] && slices.EqualFunc(t[at:at+len(value)], value, sameNoun) {
			places = append(places, at)
		}
	}
	return places
}
