package study_test

import (
	"reflect"
	"slices"
	"testing"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

func TestTheOutlineHasTheScheduleOfTheFullStatus(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	compare := func() {
		t.Helper()
		outline, status := must(today.Outline(s)), must(today.StatusOf(s))
		if !reflect.DeepEqual(outline.Runs, status.Runs) {
			t.Fatalf("the outline has\n%+v\nand the status\n%+v", outline.Runs, status.Runs)
		}
		if slices.ContainsFunc(outline.Todo, func(todo today.Todo) bool { return todo.Task == today.ReadResults }) {
			t.Fatal("the outline knows no mark, and must not call the review finished")
		}
	}
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Send(t, s, "beta/mini", "dog")
	must(capture.Record(s, capture.Attempt{Run: "beta/mini", Item: "job", Cause: audit.Outage, Note: "Down."}))
	compare()
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "pet")
	compare()
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "mood")
	compare()
}
