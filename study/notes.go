package study

import (
	"strings"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Attest records that the operator vouches for how a run was conducted.
func (s *Study) Attest(runID string, what audit.Attestation) error {
	return s.Do(func(op *Op) error { return op.Attest(runID, what) })
}

// Attest is Study.Attest within an operation.
func (op *Op) Attest(runID string, what audit.Attestation) error {
	run, err := op.Run(runID)
	if err != nil {
		return err
	}
	if what == audit.CleanSeeding && run.SeededAt().IsZero() {
		return refuse.Because("%s is not seeded yet", run.ID).Hint("attest once its last fact is recorded")
	}
	op.Log("attestation", run.ID+" "+string(what))
	return op.Tx.Add(&storage.Attestation{Run: run.ID, Kind: string(what), At: op.Now, Actor: op.Actor})
}

// LogDeviation records a departure from the plan that only a person could see.
// runID is empty for one that concerns the whole study.
func (s *Study) LogDeviation(runID, note string) error {
	return s.Do(func(op *Op) error {
		if strings.TrimSpace(note) == "" {
			return refuse.Because("a deviation needs a note").Hint("say what differed from the plan")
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
