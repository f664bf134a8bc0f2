package demo_test

import (
	"path/filepath"
	"testing"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/gather"
	"memaudit/study/demo"
	"memaudit/study/studytest"
	"memaudit/study/today"
)

func TestTheDemoIsOnTimeAndHasWorkWaiting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "demo.study")
	studytest.Check(t, demo.Build(path))
	s, err := study.Open(path)
	studytest.Check(t, err)
	defer func() { studytest.Check(t, s.Close()) }()
	results, err := gather.Report(s)
	studytest.Check(t, err)
	for _, failure := range results.NELog {
		if failure.Cause == audit.Late || failure.Cause == audit.MissedWindow {
			t.Fatalf("%s is NE (%s)", failure.Item, failure.Cause)
		}
	}
	conditions := map[rubric.Condition]bool{}
	for _, standing := range results.Standings.Products {
		conditions[standing.Condition] = true
	}
	if stages := results.Products[3].Stages; len(conditions) != 2 || stages[audit.NotRetrieved] == 0 || stages[audit.NotStored] == 0 {
		t.Errorf("it shows the conditions %v, and the stages %v", conditions, stages)
	}
	status, err := today.StatusOf(s)
	studytest.Check(t, err)
	waiting := map[today.Task]bool{}
	for _, todo := range status.Todo {
		waiting[todo.Task] = true
	}
	for _, task := range []today.Task{today.SendItems, today.ReviewCells, today.RunForecasts} {
		if !waiting[task] {
			t.Errorf("no %s waits", task)
		}
	}
}
