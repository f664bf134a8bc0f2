package study

import (
	"strings"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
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
		if err := op.requireNoParticipantIn(note); err != nil {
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

// requireNoParticipantIn guards a note as it is typed, since a withdrawal erases the only record of whose id it holds.
func (v *View) requireNoParticipantIn(note string) error {
	said := words.PhraseOf(note)
	return storage.Each(v.Reader, func(target *storage.Target) error {
		if !said.GivesAway(target.ParticipantID) {
			return nil
		}
		return refuse.Because("the note is published, and %q is a participant's id", target.ParticipantID).
			Of(refuse.Private).Hint("say what happened without naming anyone, as in \"one participant's export was late\"")
	})
}

// Deviate logs a departure from the plan. item, or both run and item, may be empty.
func (op *Op) Deviate(run, item string, kind audit.DeviationKind, note string) error {
	return op.Tx.Add(&storage.Deviation{Run: run, Item: item, Kind: string(kind), Note: note, At: op.Now, Actor: op.Actor})
}
