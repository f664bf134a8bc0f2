package capture

import (
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Attest records that the operator vouches for how a run was conducted.
func Attest(s *study.Study, runID string, what audit.Attestation) error {
	return s.Do(func(op *study.Op) error { return AttestIn(op, runID, what) })
}

// AttestIn is Attest within an operation.
func AttestIn(op *study.Op, runID string, what audit.Attestation) error {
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
