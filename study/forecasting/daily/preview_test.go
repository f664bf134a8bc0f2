package daily_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/forecasting/daily"
	"memaudit/study/studytest"
)

func TestPreviewSaysWhoCouldBeAdmitted(t *testing.T) {
	const previewed = `
title: Pilot
timezone: UTC
forecasting:
  task_types: [builtin:calendar_occurrence]
  systems: [{id: mine, tier: L1}]
  sources: [{kind: calendar, path: "inbox/{participant}/*.ics", lead: 1d}]
`
	series := func(frequency string) string {
		start := time.Now().UTC().Add(20 * time.Hour).Format("20060102T150405Z")
		return fmt.Sprintf("BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:run\nSUMMARY:Run\nDTSTART:%s\nDURATION:PT1H\n"+
			"RRULE:FREQ=%s\nEND:VEVENT\nEND:VCALENDAR\n", start, frequency)
	}
	for _, c := range []struct {
		name, keys string
		admissible int
	}{
		// The task of day 20, counted from 0, is the first with 20 outcomes before it.
		{"by default", "", 10},
		// The days count from the first task, so days 25 to 29 are left.
		{"when the days bind", "  constants: {admission_days: 25}\n", 5},
		{"when the outcomes are too few", "  constants: {admission_outcomes: 30}\n", 0},
	} {
		s := studytest.Draft(t, previewed+c.keys, false)
		for id, text := range map[string]string{"ann": series("DAILY"), "bob": series("WEEKLY"), "cy": "no calendar"} {
			folder := filepath.Join(filepath.Dir(s.Path()), "inbox", id)
			studytest.Check(t, os.MkdirAll(folder, 0o700))
			studytest.Check(t, os.WriteFile(filepath.Join(folder, "home.ics"), []byte(text), 0o600))
		}
		got, err := daily.Preview(s)
		studytest.Check(t, err)
		want := []daily.PersonProspect{
			{Participant: "ann", Tasks: 30, MostAlike: 30, Admissible: c.admissible},
			{Participant: "bob", Tasks: 5, MostAlike: 5},
			{Participant: "cy"},
		}
		if !slices.Equal(got.People, want) || got.Admissible != (c.admissible > 0) || len(got.Tasks) != 35 {
			t.Errorf("%s: admissible is %v, with %d tasks and the people %+v", c.name, got.Admissible, len(got.Tasks), got.People)
		}
		if len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0], "cy: ") {
			t.Errorf("%s: the problems are %q", c.name, got.Problems)
		}
	}
}
