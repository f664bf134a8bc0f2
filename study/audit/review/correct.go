package review

import (
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/text/words"
)

// Correct changes a settled mark, and says what that changed. Under Try it is the preview.
// The cause says why an NE has no evidence; without one it counts as "other".
func Correct(op *study.Op, cell string, to rubric.Mark, cause audit.Cause, why string) (*revision.Change, error) {
	at, err := op.Place(cell)
	if err != nil {
		return nil, err
	}
	run, step := at.Run, at.Step
	cell = run.CellID(step)
	switch {
	case step.Probe == nil:
		return nil, refuse.Because("%s is a fact, and facts are not scored", cell).Hint("name a probe")
	case !step.Settled():
		return nil, refuse.Because("%s is not settled, so there is no mark to correct", cell).
			Of(refuse.TooEarly).Hint("record it and let the reviewers, or a screening's grader, settle it first")
	case cause != "" && to != rubric.NE:
		return nil, refuse.Because("only NE has a cause, and this mark is %s", to).Hint("leave the cause out")
	case cause != "" && !slices.Contains(audit.GivenCauses, cause):
		return nil, refuse.Because("%q is not a cause that a correction can give", cause).
			Hint("use one of %s", words.List(audit.GivenCauses))
	case step.Mark == to:
		return nil, refuse.Because("%s is %s already", cell, to).Of(refuse.Unchanged).Hint("give the mark that it should have")
	case to.IsNumber() && (step.Record == nil || !step.Record.Delivered):
		return nil, refuse.Because("%s has no response, so it cannot earn points", cell).Of(refuse.Missing).Hint("it can only be NA or NE")
	}
	if err := revision.RequireReason("a correction", why); err != nil {
		return nil, err
	}
	row := &storage.Correction{
		Run:   run.ID,
		Item:  step.ID,
		From:  string(step.Mark),
		To:    string(to),
		Cause: string(cause),
		Why:   strings.TrimSpace(why),
		At:    op.Now,
		Actor: op.Actor,
	}
	if err := op.Tx.Add(row); err != nil {
		return nil, err
	}
	corrected, _ := op.Advance(run, audit.Rows{Corrections: []*storage.Correction{row}})
	change := &revision.Change{Differences: []string{}, Warnings: []string{}}
	change.Add(cell, "corrected", step, corrected.Step(step.ID))
	op.BackUpAfter()
	op.Log("correction", cell)
	return change, change.TotalIn(op)
}
