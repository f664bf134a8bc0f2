package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/study/plan"
)

func TestTheLockWarnsOfAnArmThatWouldTestNothing(t *testing.T) {
	const layer = "keep: 1d, layer: {kind: command, command: [store]}"
	for _, c := range []struct{ system, source, want string }{
		{"arms: {memory: true}", "", ""},
		{"arms: {memory: true}", "memory: false", "m.memory-off: it would be sent the same"},
		{"arms: {memory: true}", "memory: false, columns: {memory: kind}", ""},
		{layer + ", arms: {memory: true}", "memory: false", ""},
		{layer, "", "its layer is told only raw evidence"},
		{layer, "memory: true", "no system would be shown it"},
		{"self_report: true, arms: {self_report: true}", "", "m.no-self-report: it would be sent the same"},
		{"self_report: true, arms: {self_report: true}", "self_report: true", ""},
		{"self_report: true, arms: {self_report: true}", "columns: {self_report: said}", ""},
		{"model: x", "self_report: true", "no system would be shown it"},
		{"arms: {tiers: [L0]}", "", ""},
		{"arms: {tiers: [L1]}", "", "m.L1: it would be sent the same"},
		{"arms: {withhold: [plans]}", "", "m.without-plans: it would be sent the same"},
		{`arms: {withhold: ["top:2"], history: [short], dropped: [0.5]}`, "", ""},
		{"history: zero, arms: {dropped: [0.5]}", "", "with history: zero"},
		{"model: x", "speakers: all", `speakers is "all"`},
	} {
		findings := parse(t, fmt.Sprintf(`
title: Pilot
forecasting:
  task_types: [builtin:obligation]
  systems: [{id: m, tier: L2, %s}]
  sources: [{kind: evidence, path: "in/{participant}/notes.csv", %s}]`, c.system, c.source)).Check()
		got := strings.Join(append(findings.Errors, findings.Warnings...), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && (len(findings.Errors) > 0 || strings.Contains(got, "evidence")) {
			t.Errorf("%s with %q: got %q, want %q", c.system, c.source, got, c.want)
		}
	}
}

func TestASourcesHorizonIsTheSameAllOverTheWorld(t *testing.T) {
	const day = 24 * time.Hour
	f := plan.Forecasting{Horizons: plan.DefaultHorizons()}
	issued := time.Date(2027, 3, 1, 13, 0, 0, 0, time.UTC)
	for _, name := range []string{"Asia/Seoul", "Europe/Berlin", "America/Los_Angeles"} {
		zone, _ := plan.LoadZone(name)
		for ahead, want := range []time.Duration{day, day, day, 7 * day} {
			midnight := time.Date(2027, 3, 2+ahead, 0, 0, 0, 0, zone)
			if got := f.HorizonFrom(plan.Source{}, issued, midnight, zone); got != want {
				t.Errorf("%s, due in %d days: got %s, want %s", name, ahead, got, want)
			}
			if got := f.HorizonFrom(plan.Source{Lead: "4d"}, issued, midnight, zone); got != 4*day {
				t.Errorf("%s, with a lead: got %s", name, got)
			}
		}
	}
}
