package power

import (
	"math"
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

func TestThePrimaryComparisonsPowerPredictsFreshCohorts(t *testing.T) {
	const on, off, days, cohorts = cohort.ReadsPerson, cohort.RoutineReplay, 60, 200
	board := pilot(200, days, on, off)
	board.Plan = &plan.Forecasting{Primary: []string{on, off}}
	for _, targets := range []int{6, 14} {
		var seen, trueLift float64
		for seed := range uint64(cohorts) {
			lift := scored(cohort.Config{Seed: seed + 1, Targets: targets, Days: days}, on, off).Scored.Compare(on, off).Difference
			trueLift += lift.Bits / cohorts
			if *lift.Lo > 0 {
				seen += 1.0 / cohorts
			}
		}
		// The true lift is given, so that this tests the method and not the pilot's luck.
		primary := must(Of(board, Options{System: on, Targets: []int{targets}, Lift: &trueLift})).Primary
		predicted := primary.Rows[0].Clear
		t.Logf("%d targets: predicted %.3f, saw %.3f", targets, predicted, seen)
		if math.Abs(predicted-seen) > 0.1 {
			t.Errorf("%d targets: the prediction is too far off", targets)
		}
	}
}
