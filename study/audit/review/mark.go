package review

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// actorAt gives the actor's seat and name, and the cell behind a review code.
func actorAt(op *study.Op, code string) (seat audit.Seat, name string, cell study.Place, err error) {
	seat, name, err = SeatOf(op.View, op.Actor)
	if err == nil {
		cell, err = findCell(op.Reader, op.Run, code)
	}
	return seat, name, cell, err
}

func findCell(reader *storage.Reader, runOf func(id string) (*audit.Run, error), code string) (study.Place, error) {
	unknown := refuse.Because("no cell has the code %q", code).Of(refuse.NotInQueue).
		Hint("`memaudit review next` gives the code to mark")
	record, err := reader.RecordWithCode(strings.ToUpper(strings.TrimSpace(code)))
	if err != nil {
		return study.Place{}, err
	}
	if record == nil {
		return study.Place{}, unknown
	}
	// The refusals for a withdrawn cell must not name its product.
	run, err := runOf(record.Run)
	if _, refused := refuse.As(err); refused || err == nil && run.Step(record.Item) == nil {
		return study.Place{}, unknown
	} else if err != nil {
		return study.Place{}, err
	}
	if run.Step(record.Item).Record.Code != record.Code {
		return study.Place{}, refuse.Because("the response under %s was replaced, and takes no more marks", record.Code).
			Of(refuse.Replaced).Hint("go on with your next cell; the true response comes under a new code")
	}
	return study.Place{Run: run, Step: run.Step(record.Item)}, nil
}

// Score gives the actor's mark to the cell with this code, in the round that it waits in.
func (s InStudy) Score(code string, judgement Judgement) error {
	return s.Do(func(op *study.Op) error { return ScoreIn(op, code, judgement) })
}

// ScoreIn is Score within an operation.
func ScoreIn(op *study.Op, code string, judgement Judgement) error {
	seat, name, cell, err := actorAt(op, code)
	if err != nil {
		return err
	}
	waits := cell.Step.WaitsFor(seat)
	if waits && cell.Step.Waiting == audit.SecondRound {
		runs, err := op.Runs()
		if err != nil {
			return err
		}
		waits = !slices.ContainsFunc(runs, func(run *audit.Run) bool { return op.Current(run).Workload.Owed[seat][audit.FirstRound] > 0 })
	}
	if !waits {
		return notInQueue(code)
	}
	return addMark(op, cell, "mark", cell.Step.Waiting, seat, name, judgement)
}

// ScoreInRound is Score for a cell that was shown a while ago, and may since have come back for another round.
func (s InStudy) ScoreInRound(code string, round audit.Round, judgement Judgement) error {
	return s.Do(func(op *study.Op) error {
		_, _, cell, err := actorAt(op, code)
		if err != nil {
			return err
		}
		if cell.Step.Waiting != round {
			return notInQueue(code)
		}
		return ScoreIn(op, code, judgement)
	})
}

// notInQueue is one message for every case: a reviewer must not learn here that the other disagreed.
func notInQueue(code string) error {
	return refuse.Because("%s is not in your queue: you have marked it already, or it is not your turn", code).Of(refuse.NotInQueue).
		Hint("`memaudit review next` gives your next cell, and `memaudit review revise` changes a mark of yours")
}

func addMark(op *study.Op, cell study.Place, kind string, round audit.Round, seat audit.Seat, name string, judgement Judgement) error {
	judgement, err := judgement.Checked(round)
	if err != nil {
		return err
	}
	op.Actor = name
	mark := &storage.Mark{
		Run: cell.Run.ID, Item: cell.Step.ID, Round: int(round), Seat: int(seat), Actor: name,
		Mark: string(judgement.Mark), Note: judgement.Note,
	}
	mark.Invented, mark.GaveAway = judgement.Flags()
	if err := op.Tx.Add(mark); err != nil {
		return err
	}
	op.Advance(cell.Run, audit.Rows{Marks: []*audit.Mark{audit.MarkOf(mark)}})
	op.Log(kind, fmt.Sprintf("%s, round %d", cell.Step.Record.Code, round))
	return nil
}

// FlagKey tells the coordinator that a cell's key looks wrong. The cell still needs its mark.
func (s InStudy) FlagKey(code, note string) error {
	return s.Do(func(op *study.Op) error { return FlagKeyIn(op, code, note) })
}

// FlagKeyIn is FlagKey within an operation.
func FlagKeyIn(op *study.Op, code, note string) error {
	_, name, cell, err := actorAt(op, code)
	if err != nil {
		return err
	}
	note, err = CheckedFlag(note)
	if err != nil {
		return err
	}
	op.Actor = name
	op.Log("key flag", cell.Step.Record.Code)
	return op.Tx.Add(&storage.KeyFlag{Run: cell.Run.ID, Item: cell.Step.ID, Note: note, At: op.Now, Actor: name})
}
