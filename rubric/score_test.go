package rubric

import (
	"strings"
	"testing"
)

// cells reads marks; a dash is pending.
func cells(marks string) (all []Mark) {
	for mark := range strings.FieldsSeq(marks) {
		all = append(all, Mark(strings.Trim(mark, "-")))
	}
	return all
}

func TestACompleteScoreNeedsFourFifthsValid(t *testing.T) {
	for marks, want := range map[string]bool{"1 1 1 1 NE NA": true, "2 2 2 -": false, "0": true, "NA": false} {
		if got := Count(cells(marks)).Rankable(); got != want {
			t.Errorf("%s: got %v", marks, got)
		}
	}
}

func TestOnlyNumbersScoreAndTheRestWidenTheBounds(t *testing.T) {
	s := ScoreOf(cells("2 1 0 NA NE -"))
	if s.Tally != (Tally{6, 3, 1, 1, 1, 3, 6, s.Percent}) || *s.Percent != 50 || *s.Bounds != (Range{30, 70}) {
		t.Errorf("got %+v, bounds %v", s.Tally, s.Bounds)
	}
	if s := ScoreOf(cells("NA NA")); s.Percent != nil || s.Bounds != nil {
		t.Errorf("all NA: got %+v", s)
	}
}
