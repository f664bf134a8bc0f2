package experiment

import (
	"testing"

	"memaudit/rubric/forecast"
)

func TestMeanKeptRestsOnTheTasksThatGiveTheSkill(t *testing.T) {
	d := &forecast.Dataset{
		Strata: []forecast.Stratum{{Type: "work"}, {Type: forecast.CanaryType}},
		Tasks:  []forecast.Task{{}, {}, {}, {Outcome: forecast.Unresolved}, {Stratum: 1}},
	}
	system := forecast.System{Forecasts: []forecast.Forecast{{Task: 0}, {Task: 1}, {Task: 2}, {Task: 3}, {Task: 4}}}
	baselines := &forecast.Baselines{Admitted: []bool{false, true, true, true, true}}
	bytes := map[int32]int64{0: 0, 1: 10, 2: 20, 3: 900, 4: 900}
	if mean, ok := MeanKept(d, baselines, system, bytes); !ok || mean != 15 {
		t.Errorf("the mean is %v, %v", mean, ok)
	}
	delete(bytes, 2)
	if _, ok := MeanKept(d, baselines, system, bytes); ok {
		t.Error("a partial measure gave a mean")
	}
}
