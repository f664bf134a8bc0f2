package forecasting

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/storage"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

const (
	// Shorter names, such as "a", are ordinary words too.
	shortestName = 3
	// A shorter word of a title says little by itself.
	shortestTellingWord = 5
)

// checkReason keeps private words out of a correction's reason, since that is published.
// It only warns of single words of the task's title, which may be ordinary ones.
func (s *State) checkReason(task *Task, why string) (warnings []string, err error) {
	if why == "" || !utf8.ValidString(why) {
		return nil, refuse.Because("a correction needs a reason, in UTF-8 text").
			Of(refuse.NeedsReason).Hint("say why the outcome was wrong; the report quotes it")
	}
	reason := words.PhraseOf(why)
	texts, err := s.privateTexts(task)
	if err != nil {
		return nil, err
	}
	for _, private := range texts {
		phrase := words.PhraseOf(private)
		if utf8.RuneCountInString(strings.TrimSpace(string(phrase))) >= shortestName && reason.Contains(phrase) {
			return nil, refuse.Because("the reason is published, and %q is private", private).
				Of(refuse.Private).Hint("say why without naming a person or a task, as in \"the export was late\"")
		}
	}
	warnings = []string{}
	for _, word := range words.Split(task.Detail.Subject) {
		if utf8.RuneCountInString(word) >= shortestTellingWord && reason.Contains(words.PhraseOf(word)) {
			warnings = append(warnings, fmt.Sprintf("the reason is published, and %q is a word of the task's private title", word))
		}
	}
	return warnings, nil
}

// privateTexts are the task's own texts, everyone's id, and every title or memory of several words.
func (s *State) privateTexts(task *Task) ([]string, error) {
	phrases := map[string]bool{}
	note := func(text string) {
		if strings.Contains(strings.TrimSpace(text), " ") {
			phrases[text] = true
		}
	}
	for _, other := range s.Tasks {
		note(other.Detail.Subject)
	}
	err := storage.Each(s.Reader, func(item *storage.EvidenceItem) error {
		note(item.Text)
		return nil
	})
	own := []string{task.Detail.TaskID, task.Detail.Subject, task.Detail.Series, task.Detail.Item, task.Detail.Question}
	return slices.Concat(slices.Sorted(maps.Keys(s.targets)), own, slices.Sorted(maps.Keys(phrases))), err
}
