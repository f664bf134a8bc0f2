package audit

import (
	"slices"
	"strings"

	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// OwnNames holds the names that one persona alone tells, by their first word. It is nil unless two personas have any.
type OwnNames map[string][]ownName

type ownName struct {
	words.Phrase
	battery string
}

func ownNamesOf(batteries []plan.Battery) OwnNames {
	all, tellers := OwnNames{}, 0
	for _, battery := range batteries {
		tellers += min(len(battery.OwnNames), 1)
		for _, name := range battery.OwnNames {
			phrase := words.PhraseOf(name)
			first, _, _ := strings.Cut(strings.TrimSpace(string(phrase)), " ")
			all[first] = append(all[first], ownName{phrase, battery.ID})
		}
	}
	if tellers < 2 {
		return nil
	}
	return all
}

// Leaks reports whether a text from one persona's account holds a name that only another told.
func (all OwnNames) Leaks(battery, text string) bool {
	if all == nil {
		return false
	}
	said := words.PhraseOf(text)
	for word := range strings.FieldsSeq(string(said)) {
		if slices.ContainsFunc(all[word], func(name ownName) bool { return name.battery != battery && said.Contains(name.Phrase) }) {
			return true
		}
	}
	return false
}
