// Package mask hides the names of products in what reviewers read.
package mask

import (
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
	} else if !at.inTag || unicode.IsMark(initial) {
		return 0
	}
	first, _ := letterAt(text)
	for _, name := range m.byInitial[first.base] {
		length = max(length, name.lengthIn(text, at))
	}
	return length
}
