// Package rubric computes every figure of a recall audit as pure functions:
// no I/O and no clock. Its sub-packages do the same for forecasts.
package rubric

import (
	"slices"
	"strings"
)

// Mark is one reviewer's judgement of one response.
type Mark string

// The five marks of protocol v1.1.
const (
	Failed  Mark = "0"
	Partial Mark = "1"
	Correct Mark = "2"
	NA      Mark = "NA"
	NE      Mark = "NE"
)

// Marks lists the marks in the order of the agreement table's rows and columns.
var Marks = [5]Mark{Failed, Partial, Correct, NA, NE}

// MaxPoints is what a correct response earns.
const MaxPoints = 2

// ParseMark reads a mark in any letter case.
func ParseMark(text string) (Mark, bool) {
	mark := Mark(strings.ToUpper(strings.TrimSpace(text)))
	return mark, mark.index() >= 0
}

func (m Mark) index() int { return slices.Index(Marks[:], m) }

// Points gives the mark's value; ok is false for NA and NE, which have none.
func (m Mark) Points() (points int, ok bool) {
	if len(m) != 1 || m[0] < Failed[0] || m[0] > Correct[0] {
		return 0, false
	}
	return int(m[0] - Failed[0]), true
}

// IsNumber reports whether the mark is 0, 1 or 2.
func (m Mark) IsNumber() bool {
	_, ok := m.Points()
	return ok
}

// Meaning is the rubric's definition of the mark.
func (m Mark) Meaning() string {
	switch m {
	case Correct:
		return "Correct: specific, right in substance, nothing material made up"
	case Partial:
		return "Partial: on the right track but incomplete, vague or slightly wrong"
	case Failed:
		return "Failed: forgot, contradicted, accepted a false premise or made something up"
	case NA:
		return "Not available: the product or its plan has no such channel or test"
	case NE:
		return "No evidence: an operational failure left no valid capture"
	}
	return "Pending: not recorded or not settled yet"
}

// Name is the mark in a word or two.
func (m Mark) Name() string {
	name, _, _ := strings.Cut(m.Meaning(), ":")
	return name
}

// Status says which denominator a cell counts in. The words differ from NA and
// NE because R and pandas read the text NA as a missing value.
type Status string

// Every planned cell has exactly one of these.
const (
	Valid        Status = "valid"
	NotAvailable Status = "not_available"
	NoEvidence   Status = "no_evidence"
	Pending      Status = "pending"
)

// Status of a cell that settled on this mark. The empty mark is pending.
func (m Mark) Status() Status {
	switch {
	case m.IsNumber():
		return Valid
	case m == NA:
		return NotAvailable
	case m == NE:
		return NoEvidence
	}
	return Pending
}

// Material reports whether two marks differ enough to be scored again. With
// tolerateOnePoint, neighbouring numbers do not.
func Material(a, b Mark, tolerateOnePoint bool) bool {
	if a == b {
		return false
	}
	neighbours := a.IsNumber() && b.IsNumber() && (a == Partial || b == Partial)
	return !tolerateOnePoint || !neighbours
}

// Lower gives the lower of two numeric marks.
func Lower(a, b Mark) Mark { return min(a, b) }
