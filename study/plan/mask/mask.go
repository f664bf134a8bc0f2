// Package mask hides the names of products in what reviewers read.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/text/words"
)

// Placeholder stands where a product's name was.
const Placeholder = "[product]"

// Product is all that could give a product away.
type Product struct {
	ID, Name    string
	Aliases     []string
	Model, Plan string
}

// Masker hides every product's names from reviewers, as people write them. All are
// masked in all responses, since a name left standing would rule that product out.
type Masker struct {
	exact     exactNames
	byInitial map[rune][]spelling
}

// New knows the products' names and aliases, and those distinctive models and plans that no answer key holds.
func New(products []Product, keys []string) Masker {
	exact, m := Exact(products), Exact(products)
	seen := map[string]bool{}
	for _, product := range products {
		for _, name := range append([]string{product.Name, product.ID}, product.Aliases...) {
			// The exact masker knows which ids are too short to mask.
			if !seen[name] && exact.Mask(name) == Placeholder {
				seen[name] = true
				m.learn(spellingOf(name))
			}
		}
		for _, name := range distinctiveNames(product) {
			if !seen[name] && !anyHolds(keys, name) {
				seen[name] = true
				m.learn(setupSpelling(name))
			}
		}
		for _, title := range titles(product) {
			if !seen[title] && !anyHolds(keys, title) {
				seen[title] = true
				m.learn(titleSpelling(title))
			}
		}
	}
	return m
}

func (m Masker) learn(name spelling) {
	if len(name.letters) > 0 {
		initial := name.letters[0].base
		m.byInitial[initial] = append(m.byInitial[initial], name)
	}
}

// Mask replaces names, and changes no other byte. Its cost is linear in the text.
func (m Masker) Mask(text string) string {
	var out strings.Builder
	at := position{previous: ' '}
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if length := m.nameAt(text, r, at); length > 0 {
			out.WriteString(Placeholder)
			text, at.previous = text[length:], ' '
			continue
		}
		out.WriteString(text[:size])
		at.inTag = r == '#' || r == '@' || at.inTag && (words.InWord(r) || r == '_')
		text, at.previous = text[size:], r
	}
	return out.String()
}

// position is what precedes a place in a text.
type position struct {
	previous rune
	// inTag is set within a hashtag or a handle, whose words run together.
	inTag bool
}

// nameAt gives the length in bytes of the longest name that text starts with, or 0.
func (m Masker) nameAt(text string, initial rune, at position) (length int) {
	if !joined(at.previous, initial) {
		length = m.exact.nameAt(text, initial)
	} else if !at.inTag && !hump(at.previous, initial) || unicode.IsMark(initial) {
		return 0
	}
	first, _ := letterAt(text)
	for _, name := range m.byInitial[first.base] {
		length = max(length, name.lengthIn(text, at))
	}
	return length
}

// ordinarySetupWords describe a subscription or a model without saying whose it is.
var ordinarySetupWords = strings.Fields(`
	a access account advanced ai an and annual annually api app applicable as at auto automatic available base basic beta
	built business by chat classic cloud companion core creative current custom day days default deluxe disclosed edition elite
	enterprise essential essentials eur experimental family fast free freemium friend full gbp given gold guest hidden hosted
	house in individual its known language large latest legacy level lifetime light lite llm local max medium member
	membership memory mini mo mode model month monthly months new no none normal not of off offered on one only open original
	own paid per personal plan platinum plus premium preview private pro professional proprietary public published regular
	same self shown silver small smart source specified stable standard starter stated student subscriber subscription super
	tbd team test the tier to trial turbo ultimate ultra undisclosed unknown unlimited unnamed unspecified usd vendor
	version vip voice web week weekly with year yearly`)

var (
	setupWord = regexp.MustCompile(`\pL[\pL\pM]{2,}`)
	// modelCode is a name such as o3 or R1. A v stands for any version.
	modelCode = regexp.MustCompile(`(?i)\b[a-uw-z]{1,2}-?\d`)
)

// distinctiveNames lists the parts of a model and a plan that would tell a reviewer whose they are.
func distinctiveNames(product Product) (names []string) {
	unusual := func(word string) bool { return !slices.Contains(ordinarySetupWords, strings.ToLower(word)) }
	separates := func(r rune) bool { return strings.ContainsRune(",;:/()[]", r) }
	for part := range strings.FieldsFuncSeq(product.Model+","+product.Plan, separates) {
		if slices.ContainsFunc(setupWord.FindAllString(part, -1), unusual) || modelCode.MatchString(part) {
			names = append(names, strings.TrimSpace(part))
		}
	}
	return names
}

var capitalisedWords = regexp.MustCompile(`\p{Lu}[\pL\pM]*(?:[ -]+\p{Lu}[\pL\pM]*)+`)

// titles lists each run of two or more words with capitals in a model or a plan. Ordinary words make a name that way, as in Friend Plus.
func titles(product Product) (found []string) {
	for _, run := range capitalisedWords.FindAllString(product.Model+","+product.Plan, -1) {
		parts := strings.FieldsFunc(run, isGap)
		for from := range parts {
			for to := from + 2; to <= len(parts); to++ {
				found = append(found, strings.Join(parts[from:to], " "))
			}
		}
	}
	return found
}

// titleSpelling wants a capital on each word, so that "a friend plus one" is left alone.
func titleSpelling(title string) spelling {
	var s spelling
	for word := range strings.FieldsSeq(title) {
		letters := spellingOf(word).letters
		if len(letters) == 0 {
			continue
		}
		letters[0].joint, letters[0].capital = len(s.letters) > 0, true
		s.letters = append(s.letters, letters...)
	}
	return s
}

// A model called Ember must leave the word "ember" alone.
func setupSpelling(name string) spelling {
	s := spellingOf(name)
	s.needsCapital = !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	return s
}

// anyHolds reports whether masking a model or a plan would hide a right answer.
func anyHolds(keys []string, name string) bool {
	m := Masker{byInitial: map[rune][]spelling{}}
	m.learn(setupSpelling(name))
	return slices.ContainsFunc(keys, func(key string) bool { return m.Mask(key) != key })
}
