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
	return study.Perform(s, func(op *study.Op) (Receipt, error) {
		before, err := op.Run(attempt.Run)
		if err != nil {
			return Receipt{}, err
		}
		receipt := Receipt{Run: before.ID, Item: attempt.Item, Cause: attempt.Cause, Warnings: []string{}}
		first := before.Step(attempt.Item)
		for next := 0; ; {
			logged, err := RecordIn(op, attempt)
			if err != nil {
				return Receipt{}, err
			}
			receipt.Items, receipt.skipped = append(receipt.Items, attempt.Item), append(receipt.skipped, logged.skipped...)
			after := op.Current(before)
			if after.Finished(first.Item) {
				slices.SortFunc(receipt.skipped, audit.InOrder)
				receipt.describe(after, first.Item)
				op.Log("failure", fmt.Sprintf("%s, %s of %s (%s)",
					before.ID, words.Count(len(receipt.Items), "message"), audit.DayName(first.Day), attempt.Cause))
				return receipt, nil
			}
			for after.Steps[next].Day != first.Day || !after.Steps[next].Open() {
				next++
			}
			attempt.Item, attempt.Evidence = after.Steps[next].ID, nil
		}
	})
}
