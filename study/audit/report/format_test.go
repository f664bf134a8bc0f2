package report

import (
	"testing"

	"memaudit/rubric"
)

func TestAHalfRoundsUpAsInASpreadsheet(t *testing.T) {
	for points, want := range map[int]string{1: "1/16 6.3%", 5: "5/16 31.3%", 3: "3/16 18.8%", 16: "16/16 100.0%"} {
		if got := Fraction(rubric.Tally{Points: points, MaxPoints: 16, Percent: new(100 * float64(points) / 16)}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
