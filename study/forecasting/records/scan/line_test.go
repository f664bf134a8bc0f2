package scan

import (
	"strings"
	"testing"
)

func TestDecodingAllocatesNothing(t *testing.T) {
	text := strings.Repeat(`{"system_id":"s","task_id":"t","forecast_time":"2026-01-01T08:00:00Z",`+
		`"answer_space":["no","yes"],"probabilities":{"yes":0.7,"no":0.3},"note":{"a":[1]}}`+"\n", 100)
	d := newDecoder(&ForecastsToSeal, func(*Record, *Kind, FaultFunc) {}, nil)
	if allocations := testing.AllocsPerRun(5, func() { d.decode(text) }); allocations > 0 || len(d.records) != 100 {
		t.Errorf("%v allocations for %d records", allocations, len(d.records))
	}
}
