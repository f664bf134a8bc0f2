package audit

import (
	"slices"
	"time"

	"memaudit/study/text/words"
)

// AnsweredIn reports whether a text holds a probe's answer.
func (s *Step) AnsweredIn(text string) bool { return s.answeredIn(words.PhraseOf(text)) }

func (s *Step) answeredIn(said words.Phrase) bool {
	holds := func(value string) bool { return said.Contains(words.PhraseOf(value)) }
	return holds(s.Probe.Key) || slices.ContainsFunc(s.Probe.Expect, holds)
}

// SpoiledBy gives the probes, not yet sent at that time, whose answer the product said unasked. A zero time is now.
func (r *Run) SpoiledBy(text string, at time.Time) (steps []*Step) {
	said, cells := words.PhraseOf(text), r.Cells()
	for i := range cells {
		cell := &cells[i]
		sentLater := !at.IsZero() && cell.Record != nil && cell.Record.Delivered && !cell.Record.SentAt.Before(at)
		if (cell.Open() || sentLater) && cell.answeredIn(said) {
			steps = append(steps, cell)
		}
	}
	return steps
}

// SpoiledNote is the flag of such a probe.
func SpoiledNote(when string) string {
	return "the product said this question's answer unasked, " + when + ", and so could reread it instead of remembering"
}
