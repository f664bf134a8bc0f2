package webpage

import (
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/report"
)

func TestAChangeIsCalledOnlyWhereItsIntervalLeavesOutZero(t *testing.T) {
	changed := func(interval *rubric.Range) rubric.Standing {
		return rubric.Standing{Retention: &rubric.Retention{Change: rubric.Change{Difference: new(-20.0), Interval: interval}}}
	}
	r := &report.Report{Products: []report.Product{{Name: "Falls"}, {Name: "Unsure"}, {Name: "Lone"}}}
	r.Standings.Products = []rubric.Standing{changed(&rubric.Range{Lo: -35, Hi: -5}), changed(&rubric.Range{Lo: -41, Hi: 1}), changed(nil)}
	const want = "From the first day to the last, the score of Falls changed by -20 points (95% interval -35.0 to -5.0). " +
		"This study cannot tell the first day from the last for Unsure, Lone."
	if got := retentionFindings(r).String(); got != want {
		t.Errorf("got %q", got)
	}
}
