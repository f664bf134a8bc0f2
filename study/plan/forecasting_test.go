package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/plan"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

const forecastingPlan = `
title: T
forecasting:
  seal_within: 2h
  task_types:
    - builtin:response_latency
    - {id: gym, answers: ["yes", "1.0"], default: "1.0", self_report: true, rules: [{kind: visit, after: 1h, within: 2d, answer: "yes"}]}
  systems:
    - {id: a, tier: l2, coverage: 0.5, costs: {joules: 0}, privacy: {processing: cloud, images: 3}}
    - {id: b, memory: off}
  primary: [a, b]
  held_out: [gym]
  planned: {tasks_per_target: 500, days: 90}
  constants: {floor: 0.001}
`

func TestForecastingChecks(t *testing.T) {
	if f := parse(t, forecastingPlan).Check(); len(f.Errors)+len(f.Warnings) > 0 {
		t.Fatalf("got %+v", f)
	}
	for _, c := range [][3]string{
		{"2h", "soon", "seal_within"}, {"id: b", "id: a", "duplicate id"}, {`"yes", "1.0"`, `"1.0", "1.0"`, "different answers"},
		{`default: "1.0"`, "default: x", "default is"}, {`answer: "yes"`, "answer: x", "rule 1"}, {"2d", "x", "no span"},
		{"2d", "1h", "can never be met"}, {"l2", "L9", "tier is"}, {"0.5", "2", "shares"}, {"memory: off", "memory: some", "memory is"},
		{"memory: off", "history: long", "history is"}, {"memory: off", "self_report: true", "reads self-report"},
		{"memory: off", "product: x", "not audited"}, {"cloud", "moon", "processing is"}, {"[a, b]", "[a, a]", "primary"},
		{"[gym]", "[x]", "held_out"}, {"0.001", "0.5", "floor is"}, {"500", "2", "too few"},
	} {
		if f := parse(t, strings.Replace(forecastingPlan, c[0], c[1], 1)).Check(); !strings.Contains(fmt.Sprint(f), c[2]) {
			t.Errorf("%s: got %+v", c[1], f)
		}
	}
}

func TestForecastingRefusesUnknownTypesAndNonNumbers(t *testing.T) {
	for _, c := range [][3]string{
		{"floor", "flor", "flor"}, {"0.001", ".nan", "floor"},
		{"joules: 0", "joules: -1", "joules"},
	} {
		_, err := plan.Parse("plan.yaml", []byte(strings.Replace(forecastingPlan, c[0], c[1], 1)), "", nil)
		kit.Refused(t, err, refuse.BadInput, c[2])
	}
	_, err := plan.Parse("plan.yaml", []byte(strings.Replace(forecastingPlan, "response_latency", "x", 1)), "", nil)
	kit.Refused(t, err, refuse.Missing, "builtin:x")
}

func TestForecastingRoundTrip(t *testing.T) {
	canonical, err := parse(t, forecastingPlan).Canonical()
	kit.Check(t, err)
	stored, err := plan.FromJSON(string(canonical))
	kit.Check(t, err)
	written, err := stored.YAML(false)
	kit.Check(t, err)
	if hash(t, string(written)) != plan.Hash(canonical) {
		t.Errorf("changed by writing:\n%s", written)
	}
}
