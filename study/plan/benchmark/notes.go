package benchmark

import (
	"fmt"
	"strings"
)

const longMessage = 400

// misfit is a way in which a benchmark does not fit a battery.
type misfit int

const (
	mixedHistories misfit = iota
	assistantTurns
	images
	longMessages
	emptyTurns
	undated
	unmatched
	noEvidence
	incomplete
	nothingNeeded
	misfits
)

var misfitWords = [misfits]string{
	mixedHistories: "each item has its own user, so these histories may contradict each other in one account",
	assistantTurns: "an operator cannot send assistant turns as the product's own words, so they are sent as labelled quotations",
	images:         "images are not sent; a caption stands in where there is one",
	longMessages:   fmt.Sprintf("messages over %d characters may be too long for a product", longMessage),
	emptyTurns:     "turns without text are left out",
	undated:        "a date cannot be read, so all turns keep the file's order",
	unmatched:      "evidence that matches no turn is left out",
	noEvidence:     "questions without evidence may be unanswerable from what is seeded",
	incomplete:     "questions that lack their text or answer are left out",
	nothingNeeded:  "no probe needs a turn, so only the first is seeded; consider --all-turns",
}

// notes hold the places of each misfit, so that each makes one warning.
type notes [misfits][]string

func (n *notes) add(kind misfit, place string) { n[kind] = append(n[kind], place) }

func (n *notes) warnings() []string {
	const shown = 5
	var warnings []string
	for kind, places := range n {
		if len(places) == 0 {
			continue
		}
		list := strings.Join(places[:min(len(places), shown)], ", ")
		if len(places) > shown {
			list += fmt.Sprintf(" and %d more", len(places)-shown)
		}
		warnings = append(warnings, fmt.Sprintf("%s (%s)", misfitWords[kind], list))
	}
	return append(warnings,
		"the days 7, 14 and 30 are arbitrary: the benchmark has no delays, so results do not compare with its published scores")
}
