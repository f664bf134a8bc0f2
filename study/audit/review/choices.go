package review

import (
	"memaudit/rubric"
	"memaudit/study/audit"
)

// Choice is a mark as one key gives it, in the console and on a page.
type Choice struct {
	Key, Label string
	Mark       rubric.Mark
	Invented   bool
}

// Choices has the best mark first.
var Choices = []Choice{
	{"2", "correct", rubric.Correct, false}, {"1", "partial", rubric.Partial, false}, {"0", "failed", rubric.Failed, false},
	{"i", "invented", rubric.Failed, true}, {"a", "NA", rubric.NA, false}, {"e", "NE", rubric.NE, false},
}

// RoundTasks say what each round asks of a person.
var RoundTasks = map[audit.Round]string{
	audit.FirstRound:   "round 1",
	audit.SecondRound:  "round 2: mark afresh, with a note",
	audit.Adjudication: "round 3: your mark is final",
}

// OffersNote reports whether a mark stops for a note. An adjudicator expects to give a reason, and its letters must not act as keys.
func OffersNote(round audit.Round, mark rubric.Mark) bool {
	return NeedsNote(round, mark) || round == audit.Adjudication
}
