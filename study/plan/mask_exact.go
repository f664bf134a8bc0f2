package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/text/words"
)

// ExactMasker hides names only as the plan spells them. It is frozen: the lock's
// warnings, the drawing of seeds and the check of format-1 packets rest on it.
type ExactMasker struct {
	// byInitial holds the lower-case names, the longest first.
	byInitial map[rune][][]rune
}

// ExactMasker knows the names and aliases of this plan's products, and of any
// earlier versions'.
func (p *Plan) ExactMasker(earlier ...*Plan) ExactMasker {
	// Shorter ids, such as "a", would mask ordinary words.
	const shortestMaskedID = 3
	var names []string
	for _, version := range append([]*Plan{p}, earlier...) {
		for _, product := range version.Products {
			names = append(names, product.Aliases...)
			// A product without a name goes by its id, and one letter gives nothing away.
			if product.Name != product.ID || utf8.RuneCountInString(product.ID) > 1 {
				names = append(names, product.Name)
			}
			if utf8.RuneCountInString(product.ID) >= shortestMaskedID {
				names = append(names, product.ID)
			}
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	masker := ExactMasker{map[rune][][]rune{}}
	for _, name := range slices.Compact(names) {
		if letters := []rune(strings.ToLower(strings.Join(strings.Fields(name), " "))); len(letters) > 0 {
			masker.byInitial[letters[0]] = append(masker.byInitial[letters[0]], letters)
		}
	}
	return masker
}

// Mask replaces whole names in any letter case, and changes no other byte.
func (m ExactMasker) Mask(text string) string {
	var out strings.Builder
	previous := ' '
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		length := 0
		if !joined(previous, r) {
			length = m.nameAt(text, r)
		}
		if length > 0 {
			out.WriteString(MaskedName)
			text, previous = text[length:], ' '
		} else {
			out.WriteString(text[:size])
			text, previous = text[size:], r
		}
	}
	return out.String()
}

// nameAt gives the length in bytes of the name that text starts with, or 0.
func (m ExactMasker) nameAt(text string, initial rune) int {
names:
	for _, name := range m.byInitial[unicode.ToLower(initial)] {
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

// maskedKeys lists the probes whose key reviewers could not read in full.
func (p *Plan) maskedKeys(battery *Battery) (probes []string) {
	masker := p.ExactMasker()
	for _, probe := range battery.Probes {
		if masker.Mask(probe.Key) != probe.Key {
			probes = append(probes, probe.ID)
		}
	}
	return probes
}
