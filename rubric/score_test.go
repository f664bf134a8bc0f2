package rubric

import (
	"slices"
	"strings"
	"testing"
)

// cells reads one text for each run; a dash is pending.
func cells(runs ...string) (all []Cell) {
	for run, marks := range runs {
		for mark := range strings.FieldsSeq(marks) {
			all = append(all, Cell{run, Mark(strings.Trim(mark, "-"))})
		}
	}
	return all
}

func TestOnlyNumbersScoreAndTheRestWidenTheBounds(t *testing.T) {
	s := ScoreOf(cells("2 1 0 NA NE -"))
	if s.Tally != (Tally{6, 3, 1, 1, 1, 3, 6, s.Percent}) || *s.Percent != 50 || *s.Bounds != (Range{30, 70}) {
		t.Errorf("got %+v, bounds %v", s.Tally, s.Bounds)
	}
	if s := ScoreOf(cells("NA NA")); s.Percent != nil || s.Bounds != nil || s.Interval != nil {
		t.Errorf("all NA: got %+v", s)
	}
}

func TestCompareUsesCellsValidForBoth(t *testing.T) {
	if d := Compare(cells("2 2 NA 0 2"), cells("1 0 2 NE -")); d.Cells != 2 || *d.Percent != 75 || d.Interval.Range != (Range{50, 100}) {
		t.Errorf("got %+v", d)
	}
}

func TestRanksShareTiesAndNeedFourFifthsValid(t *testing.T) {
	var tallies []Tally
	for _, marks := range []string{"1 1 1 1 NE NA", "2 0", "2 2 2 -", "2", "0", "NA"} {
		tallies = append(tallies, Count(cells(marks)))
	}
	if got := Ranks(tallies); !slices.Equal(got, []int{2, 2, 0, 1, 4, 0}) {
		t.Errorf("got %v", got)
	}
}
