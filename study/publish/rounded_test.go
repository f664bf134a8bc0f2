package publish

import (
	"fmt"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/report"
)

func TestFiguresThatDifferInTheirLastDigitsArePrintedAlike(t *testing.T) {
	printed := func(lo, hi float64) string {
		all := &Results{Report: new(report.Report)}
		all.Standings.Products = []rubric.Standing{{Interval: &rubric.Range{Lo: lo, Hi: hi}}}
		shown := all.Rounded()
		if *all.Standings.Products[0].Interval != (rubric.Range{Lo: lo, Hi: hi}) {
			t.Error("the results themselves were rounded")
		}
		return fmt.Sprintf("%.2f", *shown.Standings.Products[0].Interval)
	}
	if one, other := printed(-1e-17, 0.12500000000000003), printed(1e-17, 0.12499999999999999); one != other {
		t.Errorf("%s on one processor, and %s on another", one, other)
	}
}
