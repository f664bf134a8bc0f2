package plan_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachFaultOfASource(t *testing.T) {
	const sound = `
title: Pilot
forecasting:
  task_types: [builtin:calendar_occurrence, builtin:recurring_commitment]
  systems: [{id: mine, tier: L1}]
  witness: {url: "https://tsa.example", roots: roots.pem}
  sources:
    - {kind: calendar, path: "in/{participant}/*.ics"}
    - {kind: todo, path: "in/{participant}/todo.csv"}
    - {kind: evidence, path: "in/{participant}/notes.csv"}
`
	for _, c := range []struct{ old, new, want string }{
		{"kind: todo", "kind: todo, gone: unobserved, rolled: complete, date_order: dmy", ""},
		{"kind: todo", "kind: todo, app: things, midnight_utc: date, statuses: {done: [Erledigt, 2], cancelled: [-2]}", ""},
		{"kind: todo", "kind: todo, app: thing", `app is "thing"`},
		{"kind: todo", "kind: todo, midnight_utc: day", `midnight_utc is "day"`},
		{"kind: todo", "kind: todo, statuses: {done: [Put off], open: [put-off]}", "listed twice"},
		{"kind: calendar", "kind: calendar, app: things", "no use for app"},
		{"kind: todo", "kind: mail", `kind is "mail"`},
		{`todo, path: "in/{participant}/todo.csv"`, `calendar, path: "in/{participant}/*.ics"`, "listed twice"},
		{"{participant}/todo", "todo", "everyone would get the same file"},
		{"{participant}/todo", "{participant}*", "the files of p10"},
		{"in/{participant}/todo", "/in/{participant}/todo", "relative to the study"},
		{"kind: todo", "kind: todo, grace: soon", `grace is "soon"`},
		{"kind: todo", "kind: todo, gone: kept", `gone is "kept"`},
		{"kind: todo", "kind: todo, date_order: us", `date_order is "us"`},
		{"kind: todo", "kind: todo, tier: L2", "no use for tier"},
		{"kind: todo", "kind: todo, columns: {text: Content}", "no use for the columns of evidence"},
		{"kind: calendar", "kind: calendar, gone: cancelled", "no use for gone"},
		{"kind: calendar", "kind: calendar, date_order: dmy", "no use for an id column or date_order"},
		{"kind: evidence", "kind: evidence, lead: 1d", "no use for lead"},
		{"kind: evidence", "kind: evidence, tier: L9", `tier is "L9"`},
		{"kind: evidence", "kind: evidence, tier: L2", "no system would be shown it"},
		{"tier: L1", `tier: L1, memory: "off"`, "no system would be shown it"},
		{"builtin:calendar_occurrence, ", "", "add builtin:calendar_occurrence"},
		{"https://tsa", "tsa", "witness: url"},
		{", roots: roots.pem", "", "roots is missing"},
	} {
		errors := parse(t, strings.Replace(sound, c.old, c.new, 1)).Check().Errors
		if !strings.Contains(fmt.Sprint(errors), c.want) || c.want == "" && len(errors) > 0 {
			t.Errorf("%q: got %v, want %q", c.new, errors, c.want)
		}
	}
	blind := parse(t, strings.Replace(sound, "[{id: mine", "[{id: blind, tier: L0}, {id: mine", 1)).Check()
	if len(blind.Errors) > 0 || !strings.Contains(fmt.Sprint(blind.Warnings), "blind: every source of evidence is above its tier") {
		t.Errorf("a system below the evidence gives %+v", blind)
	}
}
