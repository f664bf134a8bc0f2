package study

import (
	"strings"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// LogDeviation records a departure from the plan that only a person could see.
// runID is empty for one that concerns the whole study.
func (s *Study) LogDeviation(runID, note string) error {
	return s.Do(func(op *Op) error {
		if strings.TrimSpace(note) == "" {
			return refuse.Because("a deviation needs a note").Of(refuse.NeedsReason).Hint("say what differed from the plan")
		}
		if _, err := op.Protocol(); err != nil {
			return err
		}
		subject := "whole study"
		if runID != "" {
			run, err := op.Run(runID)
			if err != nil {
				return err
			}
			runID, subject = run.ID, run.ID
		}
		op.Log("deviation", subject)
		return op.Deviate(runID, "", audit.Noted, strings.TrimSpace(note))
	})
}

// Deviate logs a departure from the plan. item, or both run and item, may be empty.
func (op *Op) Deviate(run, item string, kind audit.DeviationKind, note string) error {
	return op.Tx.Add(&storage.Deviation{Run: run, Item: item, Kind: string(kind), Note: note, At: op.Now, Actor: op.Actor})
}
