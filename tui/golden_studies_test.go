package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/studytest"
)

const draftStudy, runningStudy = "draft.study", "running.study"

// Their endings keep them off the welcome screen.
const fortyDraft, fortyStudy = "forty.draft", "forty.seeded"

const pilotDraft, freshStudy = "pilot.draft", "fresh.seeded"

const pilotPlan = `
title: Pilot
timezone: UTC
forecasting:
  task_types: [builtin:calendar_occurrence, builtin:recurring_commitment]
  horizons: [1h, 1d, 7d, 30d]
  sources:
    - {kind: calendar, path: "inbox/{participant}/*.ics", lead: 1d}
    - {kind: todo, path: "inbox/{participant}/todo.csv", columns: {title: Content}, gone: complete}
    - {kind: evidence, path: "inbox/{participant}/memories.jsonl", tier: L2}
  systems:
    - {id: mine, model: simulated, tier: L2, arms: {memory: true, keep: [7d]}, driver: {kind: openai, url: "http://127.0.0.1:8080"}}
`

const fortyPlan = studytest.FiveProducts + "personas: 8\n"

const goldenPlan = studytest.SmallPlan + "seed: 1\ntimezone: UTC\n"

// It has no canary, whose outcomes no seed fixes.
const goldenForecasting = `
forecasting:
  task_types: [builtin:recurring_commitment]
  systems: [{id: mine, model: simulated, tier: L1, arms: {memory: true}}]
`

// writeGoldenStudies leaves a draft in the current folder, and a study at day 14 with work waiting on every screen.
func writeGoldenStudies(t *testing.T) {
	t.Helper()
	studytest.Check(t, studytest.Draft(t, goldenPlan, true).Backup(draftStudy))

	s := studytest.Rehearsal(t, goldenPlan+goldenForecasting)
	outcomes := sealForecasts(t, s)
	send := func(items ...string) {
		studytest.Send(t, s, "alpha/mini", items...)
		studytest.Send(t, s, "beta/mini", items...)
	}
	send("dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	_, err := forecasting.Resolve(s, forecasting.Resolution{Outcomes: outcomes}, table.Options{})
	studytest.Check(t, err)
	send("pet", "fix")
	studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
	studytest.Review(t, s, "bob", studytest.Always(rubric.Correct))
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "kept")
	studytest.Check(t, s.Backup(runningStudy))

	fresh := studytest.Rehearsal(t, strings.Replace(goldenPlan, "plan: Pro", "plan: Pro, chats: fresh", 1))
	studytest.Send(t, fresh, "alpha/mini", "dog", "job")
	studytest.Advance(t, fresh, 7*studytest.Day)
	studytest.Check(t, fresh.Backup(freshStudy))

	studytest.Check(t, studytest.Draft(t, fortyPlan, true).Backup(fortyDraft))
	studytest.Check(t, studytest.FortyRuns(t, 19).Backup(fortyStudy))
	studytest.Check(t, studytest.Draft(t, pilotPlan, true).Backup(pilotDraft))
}

// sealForecasts gives the file with their outcomes.
func sealForecasts(t *testing.T, s *study.Study) string {
	t.Helper()
	people := []string{"ida", "jon", "kim"}
	tasks := []string{livetest.TaskHeader}
	forecasts := []string{"system_id,task_id,p_complete,p_defer,p_cancel,p_replace"}
	outcomes := []string{"task_id,observed_answer,resolver"}
	now := time.Now().UTC()
	for i := range 12 {
		due := now.Add(time.Duration(12+i) * time.Hour)
		tasks = append(tasks, fmt.Sprintf("t%d,%s,recurring_commitment,%s,%s", i, people[i%3], now.Format(time.RFC3339),
			due.Format(time.RFC3339)))
		forecasts = append(forecasts, fmt.Sprintf("mine,t%d,0.7,0.1,0.1,0.1", i), fmt.Sprintf("mine.memory-off,t%d,0.4,0.2,0.2,0.2", i))
		outcomes = append(outcomes, fmt.Sprintf("t%d,%s,diary", i, []string{"complete", "complete", "complete", "defer"}[i%4]))
	}
	_, err := forecasting.Enrol(s, livetest.File(t, "people.csv", "participant_id,consent", "ida,yes", "jon,yes", "kim,yes"),
		"", table.Options{})
	studytest.Check(t, err)
	_, err = forecasting.Issue(s, livetest.File(t, "tasks.csv", tasks...), table.Options{})
	studytest.Check(t, err)
	_, err = forecasting.SealFile(s, livetest.File(t, "forecasts.csv", forecasts...), false, table.Options{})
	studytest.Check(t, err)
	return livetest.File(t, "outcomes.csv", outcomes...)
}
