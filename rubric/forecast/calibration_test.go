package forecast

import (
	"encoding/json"
	"math"
	"testing"
)

func TestCalibrationEdges(t *testing.T) {
	// A run is 100 forecasts of p, of which some come true.
	type run struct {
		p      float64
		events int
	}
	logit := func(p float64) float64 { return math.Log(p / (1 - p)) }
	for name, c := range map[string]struct {
		runs  []run
		want  Status
		slope float64
	}{
		"exact":          {[]run{{0.2, 20}, {0.7, 70}}, Pass, 1},
		"constant":       {[]run{{0.3, 30}, {0.3, 30}}, Warn, 0},
		"separated":      {[]run{{0.01, 0}, {0.99, 100}}, Warn, 0},
		"rare":           {[]run{{0.04, 4}, {0.05, 5}}, NotAssessable, 0},
		"rare and wrong": {[]run{{0.5, 4}, {0.5, 5}}, Fail, 0},
		"sure and wrong": {[]run{{0, 70}, {1, 30}}, Fail, logit(0.3) / math.Log(10000)},
	} {
		t.Run(name, func(t *testing.T) {
			d := world(10, 20, 2, 1)
			d.Systems = []System{{ID: "s"}}
			for i := range d.Tasks {
				r := c.runs[i/100]
				d.Tasks[i].Outcome = int16(indicator(i%100 >= r.events))
				d.Systems[0].say(int32(i), r.p, 1-r.p)
			}
			got := scored(d).system("s").Calibration
			if _, err := json.Marshal(got); err != nil || got.Status != c.want {
				t.Fatalf("status %s, want %s (%v)", got.Status, c.want, err)
			}
			slope := got.Answers["a"].Slope
			if (slope == nil) != (c.slope == 0) {
				t.Fatalf("slope = %v, want %v", slope, c.slope)
			}
			if slope != nil {
				near(t, "slope", *slope, c.slope, 1e-8)
				near(t, "decomposition", *got.Reliability-*got.Resolution+*got.Uncertainty, *scored(d).system("s").Brier, 1e-9)
			}
		})
	}
}
