package audit

import (
	"slices"
)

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
