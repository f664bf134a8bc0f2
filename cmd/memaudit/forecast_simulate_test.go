package main

import (
	"strings"
	"testing"
)

const replayPlan = `title: Replay
forecasting:
  task_types: [builtin:recurring_commitment, builtin:canary]
  systems:
    - {id: reads-person, tier: L6, arms: {stranger: true}}
    - {id: base-rates, tier: L6, arms: {stranger: true}}
    - {id: routine-replay, tier: L6, arms: {stranger: true}}
    - {id: overconfident, tier: L6, arms: {stranger: true}}
    - {id: holidays-only, tier: L6, arms: {stranger: true}}
    - {id: holidays-plus-routine, tier: L6, arms: {stranger: true}}
    - {id: drops-worst, tier: L6, arms: {stranger: true}}
    - {id: leaks, tier: L6, arms: {stranger: true}}
`

func TestForecastSimulatedFilesScoreAlikeAsFilesAndAsAStudy(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.ok("forecast", "simulate", "cohort", "--targets", "4", "--days", "30", "--start", "2024-01-08")
	files := scoreFiles(f, "cohort/forecasts.jsonl", "cohort/outcomes.jsonl")

	f.write("plan.yaml", replayPlan)
	f.ok("new", "a.study", "--plan", "plan.yaml", "--rehearsal")
	f.ok("lock", "--yes")
	f.ok("forecast", "enrol", "cohort/targets.jsonl")
	f.ok("forecast", "issue", "cohort/tasks.jsonl")
	f.ok("forecast", "seal", "cohort/forecasts.jsonl", "--retrospective")
	f.ok("forecast", "resolve", "cohort/events.jsonl")
	want := boardJSON{Participants: 4, Resolved: strings.Count(readFile(t, f.dir, "cohort", "tasks.jsonl"), "\n")}
	if got := ask[boardJSON](f, "forecast", "status"); got != want {
		t.Errorf("status %+v, want %+v", got, want)
	}

	replayed := ask[scoreboardJSON](f, "forecast", "score")
	if len(files.Systems) != 8 || len(replayed.Systems) != 8 {
		t.Fatalf("%d systems from the files and %d from the study, want 8", len(files.Systems), len(replayed.Systems))
	}
	for _, want := range files.Systems {
		got := replayed.system(t, want.ID)
		if got.Forecasts != want.Forecasts || got.Admitted != want.Admitted {
			t.Errorf("got %+v, want %+v", got.systemCountsJSON, want.systemCountsJSON)
		}
		wantNear(t, want.ID+" log score", got.LogScore, want.LogScore, pointTolerance)
		wantNear(t, want.ID+" skill over R1", got.SkillR1.Bits, want.SkillR1.Bits, pointTolerance)
		wantNear(t, want.ID+" skill over R3", got.SkillR3.Bits, want.SkillR3.Bits, pointTolerance)
	}
}
