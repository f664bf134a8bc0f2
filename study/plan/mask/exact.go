package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/text/words"
)

// exactNames holds lower-case names by their initial, the longest first.
type exactNames map[rune][][]rune

// Exact hides names only as the plan spells them, in any letter case. It is frozen: the lock's
// warnings, the drawing of seeds and the check of format-1 packets rest on it.
func Exact(products []Product) Masker {
	// Shorter ids, such as "a", would mask ordinary words.
	const shortestMaskedID = 3
	var names []string
	for _, product := range products {
		names = append(names, product.Aliases...)
		// A product without a name goes by its id, and one letter gives nothing away.
		if product.Name != product.ID || utf8.RuneCountInString(product.ID) > 1 {
			names = append(names, product.Name)
		}
		if utf8.RuneCountInString(product.ID) >= shortestMaskedID {
			names = append(names, product.ID)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	exact := exactNames{}
	for _, name := range slices.Compact(names) {
		if letters := []rune(strings.ToLower(strings.Join(strings.Fields(name), " "))); len(letters) > 0 {
			exact[letters[0]] = append(exact[letters[0]], letters)
		}
	}
	return Masker{exact, map[rune][]spelling{}}
}

// nameAt gives the length in bytes of the name that text starts with, or 0.
func (e exactNames) nameAt(text string, initial rune) int {
names:
	for _, name := range e[unicode.ToLower(initial)] {
		rest := text
		for _, want := range name {
			got, size := utf8.DecodeRuneInString(rest)
			switch {
			case want == ' ' && unicode.IsSpace(got):
				rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
			case size > 0 && unicode.ToLower(got) == want:
				rest = rest[size:]
			default:
				continue names
			}
		}
		if next, _ := utf8.DecodeRuneInString(rest); !joined(name[len(name)-1], next) {
			return len(text) - len(rest)
		}
	}
	return 0
}

func joined(a, b rune) bool {
	return words.InWord(a) && words.InWord(b) && !words.Unspaced(a) && !words.Unspaced(b)
}
