package review

import (
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

// Revisited is a cell as a reviewer would see it in a round, with what they have said of it.
type Revisited struct {
	*Blinded
	// Given is their standing mark in that round, or nil.
	Given *Judgement
	Flags []string
	// Waits is set if their mark in that round is wanted.
	Waits bool
}

// Revisit looks a cell up for the operation's actor.
func Revisit(op *study.Op, code string, round audit.Round) (r Revisited, err error) {
	seat, name, cell, err := actorAt(op, code)
	if err != nil {
		return r, err
	}
	if mark := cell.Step.MarkBy(round, seat); mark != nil {
		r.Given = new(judgementOf(mark))
	}
	r.Waits = cell.Step.Waiting == round && cell.Step.WaitsFor(seat)
	r.Blinded, err = blind(op.View, cell, round)
	if err != nil {
		return r, err
	}
	err = storage.Each(op.Reader, func(flag *storage.KeyFlag) error {
		r.Flags = append(r.Flags, flag.Note)
		return nil
	}, storage.Is("run", cell.Run.ID), storage.Is("item", cell.Step.ID), storage.Is("actor", name))
	return r, err
}

// Original is what a mark is about, before masking. It never reaches a reviewer.
type Original struct {
	Prompt   string
	Response string
	Probe    *plan.Probe
	Facts    []string
}

// OriginalOf gives the texts behind a code.
func OriginalOf(v *study.View, code string) (Original, error) {
	cell, err := findCell(v.Reader, v.Run, code)
	if err != nil {
		return Original{}, err
	}
	response, err := v.Response(cell.Run.ID, cell.Step.ID)
	if err != nil {
		return Original{}, err
	}
	return Original{response.Prompt, response.Text(), cell.Step.Probe, cell.Run.Script.Behind(cell.Step.Item)}, nil
}
