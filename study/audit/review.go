package audit

import (
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/plan"
)

// Round is a stage of review.
type Round int

// Both reviewers mark in the first two rounds, the adjudicator in the third.
const (
	FirstRound   Round = 1
	SecondRound  Round = 2
	Adjudication Round = 3
)

// Review is a cell's marks under its present key.
type Review struct {
	// latest holds each seat's standing mark: round 1, round 2, then the adjudicator's.
	latest [5]*Mark
	// split is the last first-round pair that differed; a revision cannot undo it.
	split     [2]*Mark
	Revisions int
	// Waiting is the round whose marks are wanted, or 0.
	Waiting Round
	// ReviewedBy is how review settled the cell, whatever corrections followed.
	ReviewedBy Settlement
}

func markSlot(round Round, seat Seat) (slot int, ok bool) {
	if round == Adjudication {
		return 4, seat == Adjudicator
	}
	return 2*int(round-FirstRound) + int(seat), (round == FirstRound || round == SecondRound) && (seat == 0 || seat == 1)
}

func (r *Review) addMark(mark *Mark) {
	slot, ok := markSlot(Round(mark.Round), Seat(mark.Seat))
	if !ok {
		return
	}
	if r.latest[slot] != nil {
		r.Revisions++
	}
	r.latest[slot] = mark
	if pair, both := r.pair(FirstRound); both && pair[0] != pair[1] {
		r.split = [2]*Mark{r.latest[0], r.latest[1]}
	}
}

// MarkBy gives a seat's standing mark in a round, or nil.
func (r *Review) MarkBy(round Round, seat Seat) *Mark {
	if slot, ok := markSlot(round, seat); ok {
		return r.latest[slot]
	}
	return nil
}

// HasMarkAfter reports whether a later round has begun.
func (r *Review) HasMarkAfter(round Round) bool {
	return slices.ContainsFunc(r.latest[:], func(mark *Mark) bool { return mark != nil && Round(mark.Round) > round })
}

// Marked reports whether anyone has marked the cell.
func (r *Review) Marked() bool { return r.HasMarkAfter(0) }

// LastMark is the standing mark given last, or nil.
func (r *Review) LastMark() (last *Mark) {
	for _, mark := range r.latest {
		if mark != nil && (last == nil || mark.Op >= last.Op) {
			last = mark
		}
	}
	return last
}

func (r *Review) pair(round Round) (pair rubric.Pair, both bool) {
	first, second := r.MarkBy(round, 0), r.MarkBy(round, 1)
	if first == nil || second == nil {
		return pair, false
	}
	return rubric.Pair{rubric.Mark(first.Mark), rubric.Mark(second.Mark)}, true
}

// FirstPair is what the cell adds to the agreement figures.
func (r *Review) FirstPair() (rubric.Pair, bool) {
	if r.split[0] != nil {
		return rubric.Pair{rubric.Mark(r.split[0].Mark), rubric.Mark(r.split[1].Mark)}, true
	}
	return r.pair(FirstRound)
}

// WaitsFor reports whether the seat owes the cell a mark.
func (r *Review) WaitsFor(seat Seat) bool {
	slot, ok := markSlot(r.Waiting, seat)
	return ok && r.latest[slot] == nil
}

// judge settles a captured cell under the rules of the version it was captured under.
func (r *Review) judge(captured, current *plan.Plan) Outcome {
	mark, by := r.decide(captured, current)
	r.ReviewedBy = by
	outcome := settled(mark, by)
	if mark == rubric.Failed {
		outcome.Invented = r.invention()
	}
	return outcome
}

func (r *Review) decide(captured, current *plan.Plan) (rubric.Mark, Settlement) {
	var pair rubric.Pair
	for _, round := range []Round{FirstRound, SecondRound} {
		var both bool
		pair, both = r.pair(round)
		switch {
		case !both:
			r.Waiting = round
			return "", ""
		case rubric.Material(pair[0], pair[1], captured.Rules.Material == plan.TwoPoints):
			continue
		case round == SecondRound:
			return rubric.Lower(pair[0], pair[1]), ByRoundTwo
		case pair[0] != pair[1]:
			return rubric.Lower(pair[0], pair[1]), ByOnePointGap
		case r.split[0] != nil:
			return pair[0], ByRevision
		}
		return pair[0], ByAgreement
	}
	if final := r.MarkBy(Adjudication, Adjudicator); final != nil {
		return rubric.Mark(final.Mark), ByAdjudicator
	}
	// An adjudicator named later takes only the cells that could not settle without one.
	if (captured.Adjudicator == "" || current.Adjudicator == "") && pair[0].IsNumber() && pair[1].IsNumber() {
		return rubric.Lower(pair[0], pair[1]), ByLowerMark
	}
	r.Waiting = Adjudication
	return "", ""
}

// Finding is what the reviewers' flags say of a cell.
type Finding int8

// A finding is Unasked where it does not apply, or where a reviewer had no way to give the flag.
const (
	Unasked Finding = iota
	NotFlagged
	Flagged
)

// Stored gives the finding as a nullable column holds it.
func (f Finding) Stored() *bool {
	if f == Unasked {
		return nil
	}
	return new(f == Flagged)
}

// settlingMarks are the marks of the round in which review settled the cell.
func (r *Review) settlingMarks() []*Mark {
	switch r.ReviewedBy {
	case "":
		return nil
	case ByAdjudicator:
		return r.latest[4:]
	case ByRoundTwo, ByLowerMark:
		return r.latest[2:4]
	}
	return r.latest[:2]
}

// CouldFlag reports whether review has settled the cell, by marks that could all carry flags.
func (r *Review) CouldFlag() bool {
	return r.ReviewedBy != "" && !slices.ContainsFunc(r.settlingMarks(), func(m *Mark) bool { return m.Invented == nil })
}

// invention needs the flag on every mark that settled the cell, since it is a charge against the product.
func (r *Review) invention() Finding {
	switch {
	case !r.CouldFlag():
		return Unasked
	case slices.ContainsFunc(r.settlingMarks(), func(m *Mark) bool { return !*m.Invented }):
		return NotFlagged
	}
	return Flagged
}

// GaveAway says whether a settled cell's reply showed whose it was. One person's word is enough: that person was not blind.
func (r *Review) GaveAway() Finding {
	recognised := func(m *Mark) bool { return m != nil && m.GaveAway != nil && *m.GaveAway }
	switch {
	case r.ReviewedBy != "" && slices.ContainsFunc(r.latest[:], recognised):
		return Flagged
	case r.CouldFlag():
		return NotFlagged
	}
	return Unasked
}

// Withdrawn is the change to a cell that an amendment takes out of the plan.
const Withdrawn = "withdrawn"

// AnswerTo finds the first amendment since a reviewer's doubt that changed the
// doubted key or its anchors, or withdrew the cell. It is nil while the key stands.
func AnswerTo(flag storage.KeyFlag, amended []storage.AmendedCell) *storage.AmendedCell {
	for i, cell := range amended {
		if cell.Op > flag.Op && cell.Run == flag.Run && cell.Item == flag.Item && (cell.Reopens || cell.Change == Withdrawn) {
			return &amended[i]
		}
	}
	return nil
}

// Superseded reports whether an amended key has sent a corrected cell back to review since.
func Superseded(c storage.Correction, amended []storage.AmendedCell) bool {
	return slices.ContainsFunc(amended, func(cell storage.AmendedCell) bool {
		return cell.Reopens && cell.Op > c.Op && cell.Run == c.Run && cell.Item == c.Item
	})
}
