package review

import (
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
)

// WholeQueue gives every cell that waits for a person now, in their own order.
func WholeQueue(v *study.View, name string) (spelling string, queue []*Blinded, err error) {
	seat, spelling, err := SeatOf(v, name)
	if err != nil {
		return "", nil, err
	}
	runs, err := v.Runs()
	cells, _ := owed(runs, seat)
	slices.SortFunc(cells, shuffled(seat))
	for i := 0; i < len(cells) && err == nil; i++ {
		queue = append(queue, nil)
		queue[i], err = blind(v, cells[i], cells[i].Step.Waiting)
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
func Revisit(op *study.Op, code string, round audit.Round) (r Revisited, err error) {
	seat, name, err := SeatOf(op.View, op.Actor)
	if err != nil {
		return r, err
	}
	cell, err := cellOf(op, code)
	if err != nil {
		return r, err
	}
	if mark := cell.Step.MarkBy(round, seat); mark != nil {
		r.Given = &Judgement{rubric.Mark(mark.Mark), mark.Note}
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
