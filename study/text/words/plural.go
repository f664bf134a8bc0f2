package words

import (
	"slices"
	"strings"
)

// endings pairs the end of a singular with that of its plural, where that is not a plain s.
var endings = [][2]string{
	{"s", "ses"}, {"x", "xes"}, {"z", "zes"}, {"z", "zzes"}, {"ch", "ches"}, {"sh", "shes"}, {"o", "oes"}, {"y", "ies"},
	{"ife", "ives"}, {"lf", "lves"}, {"eaf", "eaves"}, {"oaf", "oaves"}, {"arf", "arves"}, {"hief", "hieves"}, {"oof", "ooves"},
	{"man", "men"}, {"child", "children"}, {"ox", "oxen"}, {"ctus", "cti"}, {"ngus", "ngi"}, {"opus", "opi"}, {"ula", "ulae"}, {"rva", "rvae"},
}

// longestChange is how many bytes at the end of a word an ending may alter.
const longestChange = 3

// irregular gives the plurals that change sooner than that.
var irregular = map[string]string{
	"person": "people", "foot": "feet", "tooth": "teeth", "goose": "geese", "mouse": "mice", "dormouse": "dormice",
	"louse": "lice", "woodlouse": "woodlice",
}

// notPlurals only look like the plural of another word.
var notPlurals = []string{"news", "does", "its", "his", "has", "was", "yes", "hers", "ours", "yours", "theirs"}

func sameNoun(a, b string) bool { return a[0] == b[0] && (a == b || isPlural(a, b) || isPlural(b, a)) }

func isPlural(plural, singular string) bool {
	if !strings.HasPrefix(plural, unchanging(singular)) {
		return irregular[singular] == plural
	}
	if len(singular) < 2 || isNumber(singular) || slices.Contains(notPlurals, plural) {
		return false
	}
	if stem, ok := strings.CutSuffix(plural, "s"); ok && stem == singular {
		return !strings.HasSuffix(singular, "s")
	}
	return irregular[singular] == plural || slices.ContainsFunc(endings, func(ending [2]string) bool {
		stem, ok := strings.CutSuffix(singular, ending[0])
		return ok && strings.HasPrefix(plural, stem) && plural[len(stem):] == ending[1]
	})
}

// isNumber keeps 1990 apart from the 1990s.
func isNumber(term string) bool { return '0' <= term[0] && term[0] <= '9' }

func unchanging(term string) string { return term[:max(1, len(term)-longestChange)] }

// sharedStart is a start that a term has however it is written.
func sharedStart(term string) string {
	for singular, plural := range irregular {
		if term == singular || term == plural {
			return term[:1]
		}
	}
	if strings.ContainsAny(term, "0123456789") {
		return term[:1]
	}
	return unchanging(term)
}
