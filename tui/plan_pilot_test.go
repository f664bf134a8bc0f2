package tui_test

import (
	"reflect"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func storedForecasting(t *testing.T) *plan.Forecasting {
	t.Helper()
	s, err := study.Open("pilot.study")
	studytest.Check(t, err)
	defer func() { studytest.Check(t, s.Close()) }()
	stored, err := s.Plan()
	studytest.Check(t, err)
	return stored.Forecasting
}

func TestAPilotIsPlannedByKeysAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	enters := func(n int) string { return strings.Repeat(enter, n) }
	c := open(t, tui.Options{})
	c.see("› New study")
	c.do(down+down+enter, "It heads the report")
	c.do("Pilot"+enter+down+enters(4), "What will be forecast?")
	c.do(enters(2)+"mine"+enters(4), "The plan is saved")

	c.do("Gkk", "the nearest of 1h, 1d,", "7d, 30d")
	c.do("j"+enter+enter, "Where are each person's files?")
	c.do(ctrlU+"inbox/all.ics"+enter, "Put {participant} in the path")
	c.do(ctrlU+"inbox/{participant}/*.ics"+enter+ctrlU+"soon"+enter, "Write a span")
	c.do(ctrlU+"2d"+enters(4), "Sources", "calendar  inbox/{participant}/*.ics")
	c.do(enter+down+enters(5)+down+enters(3), "Which app writes it?")
	c.do(enter, "What does your export call each column?")
	c.do(enter+"Content "+enters(8)+down+enter+"windows-1252"+enters(2), "Source: todo", "Press Enter to add one")
	c.do(enter+down+down+enters(6)+"created_at"+enters(9), "Source: evidence", "Press Enter to add one")
	c.do("Gk", `time is "created_at"`)
	c.do("dy", "system_id")

	c.do("p"+down+enter+"http://127.0.0.1:8080"+enter+"small"+enters(2)+ctrlU+"8"+enter, "system_id", "small")
	c.do(enters(4)+down+enters(4)+down+down+" "+enter+"top:2"+enter+"7d, newest:100"+enters(7), "system_id", "Arms")
	c.do("gjjm", "still be enough?")
	c.do(ctrlU+"0,02"+enter, "Tier margin", "0.02 bits")
	c.do("Ly", "Locked")
	c.quit()

	got := storedForecasting(t)
	if len(got.Sources) != 2 || got.TaskType("calendar_occurrence") == nil {
		t.Fatalf("the sources are %+v, with the task types %+v", got.Sources, got.TaskTypes)
	}
	if calendar, todo := got.Sources[0], got.Sources[1]; calendar.Lead != "2d" || todo.Columns.Title != "Content" || todo.Gone != "complete" ||
		todo.Encoding != "windows-1252" ||
		todo.DateOrder != "dmy" {
		t.Errorf("the sources are %+v", got.Sources)
	}
	system := got.Declared()[0]
	if d := system.Driver; d == nil || d.Kind != endpoint.OpenAI || d.URL != "http://127.0.0.1:8080" || d.Concurrency != 8 {
		t.Errorf("the driver is %+v", d)
	}
	want := plan.Arms{MemoryByTier: true, Withhold: []string{"top:2"}, Keep: []plan.Retention{"7d", "newest:100"}}
	if !reflect.DeepEqual(system.Arms, want) {
		t.Errorf("the arms are %+v, want %+v", system.Arms, want)
	}
}

func TestASystemsFormsKeepWhatTheyDoNotShow(t *testing.T) {
	t.Chdir(t.TempDir())
	studytest.Check(t, studytest.Draft(t, `
title: Pilot
forecasting:
  task_types: [builtin:recurring_commitment]
  systems:
    - id: mine
      model: small
      tier: L1
      coverage: 0.5
      privacy: {processing: device}
      arms: {tiers: [L0, L2], memory_by_tier: true, keep: [7d]}
      driver: {kind: openai, url: "http://127.0.0.1:8080", timeout: 9s, concurrency: 3}
`, true).Backup("pilot.study"))
	want := storedForecasting(t).Declared()[0]
	want.Model = "smallest"

	c := open(t, tui.Options{})
	c.see("Open pilot.study")
	c.do(enter, "[Today]")
	c.goTo("Plan")
	c.do("G"+enter+enter+"e"+enter+enter+enter, "system_id", "smalle")
	c.do("p"+enter+enter+"st"+enter+enter+enter, "system_id", "smallest")
	c.quit()
	if got := storedForecasting(t).Declared()[0]; !reflect.DeepEqual(got, want) {
		t.Errorf("the system is %+v, want %+v", got, want)
	}
}
