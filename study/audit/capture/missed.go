package capture

import (
	"fmt"
	"slices"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// RecordMissed logs the attempt's item and the rest of its checkpoint as NE, in one operation.
// The attempt's evidence goes with the first item.
func RecordMissed(s *study.Study, attempt Attempt) (Receipt, error) {
	if attempt.Cause == "" || len(attempt.Bubbles) > 0 {
		return Receipt{}, refuse.Because("a missed checkpoint has a cause and no reply").
			Hint("record the replies that came, then log the rest as NE")
	}
	defer TidyCopies(s, attempt.Run)
	return study.Perform(s.Do, func(op *study.Op) (Receipt, error) {
		before, err := op.Run(attempt.Run)
		if err != nil {
			return Receipt{}, err
		}
		receipt := Receipt{Run: before.ID, Item: attempt.Item, Cause: attempt.Cause, Warnings: []string{}}
		for {
			if _, err := RecordIn(op, attempt); err != nil {
				return Receipt{}, err
			}
			receipt.Items = append(receipt.Items, attempt.Item)
			after, first := op.Current(before), before.Step(receipt.Item)
			next := slices.IndexFunc(after.Steps, func(step audit.Step) bool { return step.Day == first.Day && step.Open() })
			if next < 0 {
				receipt.describe(before, after, audit.Turn{Step: first})
				op.Log("failure", fmt.Sprintf("%s, %s of %s (%s)",
					before.ID, words.Count(len(receipt.Items), "message"), audit.DayName(first.Day), attempt.Cause))
				return receipt, nil
			}
			attempt.Item, attempt.Evidence = after.Steps[next].ID, nil
		}
	})
}
