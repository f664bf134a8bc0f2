package study

import (
	"fmt"
	"strings"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/refuse"
)

// Judgement is a mark with its note.
type Judgement struct {
	Mark rubric.Mark `json:"mark"`
	Note string      `json:"note"`
}

// ParseMark refuses anything but the five marks.
func ParseMark(text string) (rubric.Mark, error) {
	mark, ok := rubric.ParseMark(text)
	if !ok {
		return "", refuse.Because("%q is not a mark", text).Hint("give 0, 1, 2, NA or NE")
	}
	return mark, nil
}

// NeedsNote reports whether a mark must come with a reason.
func NeedsNote(round audit.Round, mark rubric.Mark) bool {
	return !mark.IsNumber() || round == audit.SecondRound
}

// tidy gives the judgement as it is stored, so that "na" is NA.
func (j Judgement) tidy() Judgement {
	if mark, ok := rubric.ParseMark(string(j.Mark)); ok {
		j.Mark = mark
	}
	j.Note = strings.TrimSpace(j.Note)
	return j
}

// Check refuses a judgement that the round does not allow.
func (j Judgement) Check(round audit.Round) error {
	j = j.tidy()
	if _, err := ParseMark(string(j.Mark)); err != nil {
		return err
	}
	if !NeedsNote(round, j.Mark) || j.Note != "" {
		return nil
	}
	if j.Mark.IsNumber() {
		return refuse.Because("a mark in round 2 needs a note").Hint("say why you give it, with --note TEXT")
	}
	return refuse.Because("%s needs a note", j.Mark).Hint("say why the response cannot be scored, with --note TEXT")
}

// cellOf finds the cell behind a review code.
func (op *Op) cellOf(code string) (place, error) {
	unknown := refuse.Because("no cell has the code %q", code).Hint("`memaudit review next` gives the code to mark")
	record, err := storage.Last[storage.Record](op.Reader, storage.Is("code", strings.ToUpper(strings.TrimSpace(code))))
	if err != nil {
		return place{}, err
	}
	if record == nil {
		return place{}, unknown
	}
	// The refusals for a withdrawn cell must not name its product.
	run, err := op.Run(record.Run)
	if _, refused := refuse.As(err); refused || err == nil && run.Step(record.Item) == nil {
		return place{}, unknown
	} else if err != nil {
		return place{}, err
	}
	return place{run, run.Step(record.Item)}, nil
}

// Score gives the actor's mark to the cell with this code, in the round that it waits in.
func (s *Study) Score(code string, judgement Judgement) error {
	return s.Do(func(op *Op) error { return op.Score(code, judgement) })
}

// Score is Study.Score within an operation.
func (op *Op) Score(code string, judgement Judgement) error {
	seat, name, err := op.SeatOf(op.Actor)
	if err != nil {
		return err
	}
	cell, err := op.cellOf(code)
	if err != nil {
		return err
	}
	waits := cell.step.WaitsFor(seat)
	if waits && cell.step.Waiting == audit.SecondRound {
		if waits, err = op.firstRoundDone(seat); err != nil {
			return err
		}
	}
	// One message for every case: a reviewer must not learn here that the other disagreed.
	if !waits {
		return refuse.Because("%s is not in your queue: you have marked it already, or it is not your turn", code).
			Hint("`memaudit review next` gives your next cell, and `memaudit review revise` changes your last mark")
	}
	return op.addMark(cell, "mark", cell.step.Waiting, seat, name, judgement)
}

func (op *Op) firstRoundDone(seat audit.Seat) (bool, error) {
	runs, err := op.Runs()
	if err != nil {
		return false, err
	}
	for _, run := range runs {
		if change, ok := op.changed[run.ID]; ok {
			run = change.after
		}
		if run.Workload.Owed[seat][audit.FirstRound] > 0 {
			return false, nil
		}
	}
	return true, nil
}

func (op *Op) addMark(cell place, kind string, round audit.Round, seat audit.Seat, name string, judgement Judgement) error {
	judgement = judgement.tidy()
	if err := judgement.Check(round); err != nil {
		return err
	}
	op.Actor = name
	mark := &storage.Mark{
		Run: cell.run.ID, Item: cell.step.ID, Round: int(round), Seat: int(seat), Actor: name,
		Mark: string(judgement.Mark), Note: judgement.Note,
	}
	if err := op.Tx.Add(mark); err != nil {
		return err
	}
	op.advance(cell.run, audit.Rows{Marks: []*storage.Mark{mark}})
	op.Log(kind, fmt.Sprintf("%s, round %d", cell.step.Record.Code, round))
	return nil
}

// LastMarked is the cell that a reviewer marked last, with their own mark.
type LastMarked struct {
	*Blinded
	Given Judgement
}

// revisable finds the actor's last mark, and refuses if it can no longer change.
func (v *View) revisable(name string) (place, *storage.Mark, error) {
	_, name, err := v.SeatOf(name)
	if err != nil {
		return place{}, nil, err
	}
	last, err := storage.Last[storage.Mark](v.Reader, storage.Is("actor", name))
	if err != nil {
		return place{}, nil, err
	}
	if last == nil {
		return place{}, nil, refuse.Because("you have given no mark yet").Hint("mark a cell first")
	}
	final := func(why string) (place, *storage.Mark, error) {
		return place{}, nil, refuse.Because("your last mark can no longer be revised: %s", why).
			Hint("if the settled mark is wrong, ask the analyst for a correction")
	}
	run, err := v.Run(last.Run)
	if _, refused := refuse.As(err); refused || err == nil && run.Step(last.Item) == nil {
		return final("an amendment withdrew its cell")
	} else if err != nil {
		return place{}, nil, err
	}
	step := run.Step(last.Item)
	switch standing := step.MarkBy(audit.Round(last.Round), audit.Seat(last.Seat)); {
	case standing == nil || standing.Stamp != last.Stamp:
		return final("the cell's key was amended, and it is back in review")
	case step.HasMarkAfter(audit.Round(last.Round)):
		return final("the cell's next round has a mark")
	case step.Correction != nil:
		return final("the cell has been corrected")
	}
	published, err := storage.Last[storage.Edition](v.Reader)
	if err != nil {
		return place{}, nil, err
	}
	if published != nil && step.Settled() && step.LastMark().Op <= published.ThroughOp {
		return final("the cell has been published")
	}
	return place{run, step}, last, nil
}

// LastMarked shows the actor the mark that Revise would change.
func (s *Study) LastMarked() (LastMarked, error) {
	return Query(s, func(v *View) (LastMarked, error) {
		cell, last, err := v.revisable(s.actor)
		if err != nil {
			return LastMarked{}, err
		}
		blinded, err := v.blind(cell, audit.Round(last.Round))
		return LastMarked{blinded, Judgement{rubric.Mark(last.Mark), last.Note}}, err
	})
}

// Revise appends a new mark in place of the one that the actor gave last, and
// gives the cell's code.
func (s *Study) Revise(judgement Judgement) (code string, err error) {
	err = s.Do(func(op *Op) error {
		cell, last, err := op.revisable(op.Actor)
		if err != nil {
			return err
		}
		code = cell.step.Record.Code
		if judgement.tidy() == (Judgement{rubric.Mark(last.Mark), last.Note}) {
			return nil
		}
		return op.addMark(cell, "revision", audit.Round(last.Round), audit.Seat(last.Seat), last.Actor, judgement)
	})
	return code, err
}

// FlagKey tells the coordinator that a cell's key looks wrong. The cell still needs its mark.
func (s *Study) FlagKey(code, note string) error {
	return s.Do(func(op *Op) error { return op.FlagKey(code, note) })
}

// FlagKey is Study.FlagKey within an operation.
func (op *Op) FlagKey(code, note string) error {
	_, name, err := op.SeatOf(op.Actor)
	if err != nil {
		return err
	}
	cell, err := op.cellOf(code)
	if err != nil {
		return err
	}
	if strings.TrimSpace(note) == "" {
		return refuse.Because("a flag needs a note").Hint("say what is wrong with the key")
	}
	op.Actor = name
	op.Log("key flag", cell.step.Record.Code)
	return op.Tx.Add(&storage.KeyFlag{Run: cell.run.ID, Item: cell.step.ID, Note: strings.TrimSpace(note), At: op.Now, Actor: name})
}
