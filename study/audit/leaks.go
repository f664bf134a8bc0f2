package audit

import (
	"maps"
	"slices"
	"strings"
	"unicode"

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

// RepeatsUntold reports whether an answer takes words from some memories that no message of the plan has. A store may
// reword what it was told, so it takes two such words, or one that is written like a name or a code.
func RepeatsUntold(answer string, memories []string, p *plan.Plan) bool {
	isGap := func(r rune) bool { return !words.InWord(r) }
	retrieved, taken := words.PhraseOf(strings.Join(memories, "\n")), map[string]bool{}
	for word := range strings.FieldsFuncSeq(answer, isGap) {
		if retrieved.Contains(words.PhraseOf(word)) {
			taken[word] = true
		}
	}
	for i := 0; i < len(p.Batteries) && len(taken) > 0; i++ {
		told := words.PhraseOf(strings.Join(p.Batteries[i].Messages(), "\n"))
		maps.DeleteFunc(taken, func(word string, _ bool) bool { return told.Mentions(words.PhraseOf(word)) })
	}
	for word := range taken {
		if len(taken) > 1 || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			return true
		}
	}
	return false
}
