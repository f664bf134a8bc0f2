package study

import (
	"cmp"
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/audit"
)

// Reviewing is one person's review work, in the study itself or in a packet.
type Reviewing interface {
	Queue() (Queue, error)
	Score(code string, judgement Judgement) error
	LastMarked() (LastMarked, error)
	Revise(judgement Judgement) (code string, err error)
	FlagKey(code, note string) error
}

// WholeQueue gives every cell that waits for a person now, in their own order.
func (v *View) WholeQueue(name string) (spelling string, queue []*Blinded, err error) {
	seat, spelling, err := v.SeatOf(name)
	if err != nil {
		return "", nil, err
	}
	runs, err := v.Runs()
	cells, _ := owed(runs, seat)
	slices.SortFunc(cells, func(a, b place) int { return cmp.Compare(shuffleKey(a, seat), shuffleKey(b, seat)) })
	for i := 0; i < len(cells) && err == nil; i++ {
		queue = append(queue, nil)
		queue[i], err = v.blind(cells[i], cells[i].step.Waiting)
	}
	return spelling, queue, err
}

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
func (op *Op) Revisit(code string, round audit.Round) (r Revisited, err error) {
	seat, name, err := op.SeatOf(op.Actor)
	if err != nil {
		return r, err
	}
	cell, err := op.cellOf(code)
	if err != nil {
		return r, err
	}
	if mark := cell.step.MarkBy(round, seat); mark != nil {
		r.Given = &Judgement{rubric.Mark(mark.Mark), mark.Note}
	}
	r.Waits = cell.step.Waiting == round && cell.step.WaitsFor(seat)
	if r.Blinded, err = op.blind(cell, round); err != nil {
		return r, err
	}
	err = storage.Each(op.Reader, func(flag *storage.KeyFlag) error {
		r.Flags = append(r.Flags, flag.Note)
		return nil
	}, storage.Is("run", cell.run.ID), storage.Is("item", cell.step.ID), storage.Is("actor", name))
	return r, err
}
