package main

import (
	"maps"
	"regexp"
	"testing"
)

func TestARealCalendarIsDerivedReplayedAndScored(t *testing.T) {
	t.Parallel()
	data := outsideData(t, "calendar")
	f := newFolder(t)
	f.run("", "forecast", "derive", outsideData(t, "calendar/calendar.ics"), "past",
		"--participant=p1", "--timezone=Europe/Paris", "--from=2022-01-01", "--to=2024-09-01").
		says(t, 0, "145 kept, 50 moved, 61 cancelled. Left out: 359 single events")
	derived := answersByOccurrence(readCSV(t, f.dir, "past", "outcomes.csv"), "series")
	expected := answersByOccurrence(readCSV(t, data, "expected.csv"), "uid")
	if !maps.Equal(derived, expected) {
		t.Errorf("the %d derived outcomes differ from the %d in expected.csv", len(derived), len(expected))
	}

	f.write("plan.yaml", "title: Replay\nforecasting:\n  task_types: [builtin:calendar_occurrence]\n  systems: [{id: example, tier: L2}]\n")
	f.write("people.csv", "participant_id,consent,timezone\np1,yes,Europe/Paris\n")
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	f.ok("forecast", "enrol", "people.csv")
	f.ok("forecast", "issue", "past/tasks.csv")
	f.ok("forecast", "resolve", "--outcomes", "past/outcomes.csv")
	f.ok("forecast", "run", "--replay", "--", binary, "forecast", "example")

	got := ask[scoreboardJSON](f, "forecast", "score").system(t, "example")
	want := systemCountsJSON{ID: "example", Forecasts: 256, Targets: 1, Admitted: 236, Verdict: "not_assessable"}
	if got.systemCountsJSON != want {
		t.Errorf("scored %+v, want %+v", got.systemCountsJSON, want)
	}
	// A forecaster that was sent no history gives each answer a third, and scores -1.585.
	wantNear(t, "log score", got.LogScore, -1.450, 0.001)
}

// splitMark is what Google adds to the UID of a series that was split. expected.csv keeps it, and a series' name drops it.
var splitMark = regexp.MustCompile(`_R[0-9T]+@`)

type occurrence struct{ series, plannedStart string }

func answersByOccurrence(rows []csvRow, seriesColumn string) map[occurrence]string {
	answers := map[occurrence]string{}
	for _, row := range rows {
		series := splitMark.ReplaceAllString(row[seriesColumn], "@")
		answers[occurrence{series, row["planned_start"]}] = row["observed_answer"]
	}
	return answers
}
