package report

import (
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

func TestAHalfRoundsUpAsInASpreadsheet(t *testing.T) {
	for points, want := range map[int]string{1: "1/16 6.3%", 5: "5/16 31.3%", 3: "3/16 18.8%", 16: "16/16 100.0%"} {
		if got := Fraction(rubric.Tally{Points: points, MaxPoints: 16, Percent: new(100 * float64(points) / 16)}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMissingFigureIsNeverAZero(t *testing.T) {
	expect(t, "– – undefined pending", RangeText(nil), new(Report).time(time.Time{}), statistic(nil), Standing(audit.Outcome{}))
}

func TestWarningsAppearJustWhenTheyApply(t *testing.T) {
	twins := Build(sourceOf([]*plan.Plan{testPlan("Beta", "Gamma"), testPlan("Beta", "Gamma")}, "22 00", "22 00"))
	has := func(d document.Document, words string) bool { return strings.Contains(text(d), words) }
	expect(t, "false false", has(twins.AmendmentList(), "post hoc"), has(twins.AmendmentList(), "Changed"))
	expect(t, "true false", has(Witnessing{}.Listing(), "no outside timestamp"), has(twins.Listing(), "no outside timestamp"))
	expect(t, "true", has(EditList(make([]plan.Edit, 32)), "And 2 more changes."))
}

func TestACellsColumnsAreEmptyUntilItIsRecorded(t *testing.T) {
	operator := ofRecord(func(c Cell) string { return c.Record.Actor })
	cells := Build(sourceOf([]*plan.Plan{testPlan("Alpha")}, "22")).Cells
	expect(t, "Olu", operator(cells[0]), operator(cells[1]))
}
