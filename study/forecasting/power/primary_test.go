package power

import (
	"strings"
	"testing"

	"memaudit/fixtures/cohort"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

func TestThePrimaryComparisonIsSized(t *testing.T) {
	board := pilot(12, 60, cohort.ReadsPerson, cohort.RoutineReplay)
	options := Options{System: cohort.ReadsPerson, Targets: []int{2, 100}, Effect: new(0.3), Lift: new(0.1), Calibrated: true}
	if _, err := Of(board, options); err == nil {
		t.Error("a lift was taken with no comparison to size")
	}
	board.Plan = &plan.Forecasting{Primary: []string{cohort.ReadsPerson, cohort.RoutineReplay}}
	table := must(Of(board, options))
	if p := table.Primary; p.Lift != 0.1 || p.Rows[0].Both >= Goal || p.Rows[1].Both < Goal || p.Smallest == nil {
		t.Errorf("got %+v", p)
	}
	text := strings.Join(table.Document().Lines(200, document.Unpainted), "\n")
	if !strings.Contains(text, "true lift of +0.100") || !strings.Contains(text, "assumes a calibrated") {
		t.Error(text)
	}
}
