package review

import (
	"slices"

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
	if err != nil {
		return "", nil, err
	}
	cells, _ := owed(runs, seat)
	slices.SortFunc(cells, shuffled(seat))
	before := map[*audit.Run]map[string]History{}
	for _, cell := range cells {
		if before[cell.Run] == nil {
			before[cell.Run], err = histories(v, cell.Run, "")
			if err != nil {
				return "", nil, err
			}
		}
		blinded, err := blind(v, cell, cell.Step.Waiting)
		if err != nil {
			return "", nil, err
		}
		blinded.History = before[cell.Run][cell.Step.ID]
		queue = append(queue, blinded)
	}
	return spelling, queue, nil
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
