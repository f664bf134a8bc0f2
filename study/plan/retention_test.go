package plan_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRetentionAndRankChecks(t *testing.T) {
	for keys, want := range map[string]string{
		"arms: {keep: [soon]}":                          "keep has",
		"arms: {keep: [newest:0]}":                      "keep has",
		"keep: 0d":                                      "keep has",
		"arms: {withhold: top:x}":                       "write top:N",
		"arms: {withhold: [top:51]}":                    "write top:N",
		"memory: off, arms: {memory_by_tier: true}":     "cannot switch off",
		"arms: {withhold: [plans, top:2], keep: [30d]}": "[]",
	} {
		findings := parse(t, strings.Replace(forecastingPlan, "memory: off", keys, 1)).Check()
		if got := fmt.Sprint(findings.Errors); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %q", keys, got, want)
		}
	}
}
