// Package livetest makes real forecasting rehearsals and the files that drive them.
// Every function fails the test on an error.
package livetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/input/table"
	"memaudit/study/studytest"
)

// Plan has the six built-in task types, and the systems on and off.
const Plan = `
title: Small forecast
forecasting:
  systems: [{id: "on", tier: L2}, {id: "off", memory: "off"}]
  task_types:
    - builtin:recurring_commitment
    - builtin:event_realization
    - builtin:response_latency
    - builtin:task_continuation
    - builtin:priority
    - builtin:obligation
`

// Start is where the clock of a rehearsal made here begins. It runs on in real
// time, so a test leaves a margin around any deadline.
var Start = time.Date(2100, 1, 4, 9, 0, 0, 0, time.UTC)

// At writes the time that lies a span after Start.
func At(after time.Duration) string { return Start.Add(after).Format(time.RFC3339Nano) }

// Rehearsal makes a locked rehearsal whose clock has just passed Start, and enrols the participants with consent.
func Rehearsal(t testing.TB, planYAML string, participants ...string) *study.Study {
	t.Helper()
	s := studytest.Rehearsal(t, planYAML)
	studytest.Advance(t, s, time.Until(Start)+time.Second)
	lines := []string{"participant_id,consent,timezone"}
	for _, id := range participants {
		lines = append(lines, id+",true,UTC")
	}
	if len(participants) > 0 {
		_, err := forecasting.Enrol(s, File(t, "targets.csv", lines...), "", table.Options{})
		studytest.Check(t, err)
	}
	return s
}

// File writes lines to a temporary file, whose name sets its format, and gives its path.
func File(t testing.TB, name string, lines ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	studytest.Check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// TaskHeader heads a CSV file of Task lines.
const TaskHeader = "task_id,participant_id,task_type,forecast_time,resolution_time"

// Task is a line of a task file, with its times counted from Start.
func Task(id, participant, taskType string, from, to time.Duration) string {
	return strings.Join([]string{id, participant, taskType, At(from), At(to)}, ",")
}

// Issue issues Task lines.
func Issue(t testing.TB, s *study.Study, tasks ...string) {
	t.Helper()
	_, err := forecasting.Issue(s, File(t, "tasks.csv", append([]string{TaskHeader}, tasks...)...), table.Options{})
	studytest.Check(t, err)
}

// Verified fails the test unless the study verifies without a note.
func Verified(t testing.TB, s *study.Study) {
	t.Helper()
	if v, err := s.Verify(nil); err != nil || len(v.Findings)+len(v.Notes) > 0 {
		t.Fatalf("the study does not verify: %+v, %v", v, err)
	}
}
