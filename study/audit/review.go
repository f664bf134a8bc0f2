package audit

import (
	"memaudit/rubric"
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
	for _, mark := range r.latest {
		if mark != nil && Round(mark.Round) > round {
			return true
		}
	}
	return false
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
