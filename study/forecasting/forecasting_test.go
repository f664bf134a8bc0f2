package forecasting_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

const (
	day           = kit.Day
	historyHeader = "task_id,participant_id,task_type,resolution_time,observed_answer"
)

var plain table.Options

func stored[T any, P storage.RowPointer[T]](t *testing.T, s *study.Study) []T {
	t.Helper()
	rows, err := study.Query(s, func(v *study.View) ([]T, error) { return storage.All[T, P](v.Reader) })
	kit.Check(t, err)
	return rows
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// refused also holds that nothing was stored, or said to be.
func refused(t *testing.T, s *study.Study, text string, try func() (forecasting.Receipt, error)) {
	t.Helper()
	before, err := s.Entries()
	kit.Check(t, err)
	receipt, err := try()
	kit.Refused(t, err, refuse.BadInput, text)
	after, err := s.Entries()
	kit.Check(t, err)
	equal(t, after, before)
	equal(t, len(receipt.Stored), 0)
}

func TestNoTaskWithoutConsent(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan)
	enrol := func(line string) (forecasting.Receipt, error) {
		return forecasting.Enrol(s, lt.File(t, "p.csv", "participant_id,consent,timezone", line), "", plain)
	}
	for line, want := range map[string]string{"ann,,UTC": "line 2, consent", "ann,true,Mars": "line 2, timezone"} {
		refused(t, s, want, func() (forecasting.Receipt, error) { return enrol(line) })
	}
	receipt, err := enrol("ann,false,UTC")
	kit.Check(t, err)
	equal(t, strings.Contains(fmt.Sprint(receipt.Warnings), "no consent"), true)
	task := lt.Task("a", "ann", "priority", 0, day)
	refused(t, s, "has not given consent", func() (forecasting.Receipt, error) {
		return forecasting.Issue(s, lt.File(t, "t.csv", lt.TaskHeader, task), plain)
	})
	_, err = enrol("ann,true,UTC")
	kit.Check(t, err)
	lt.Issue(t, s, task)
	equal(t, stored[storage.Task](t, s)[0].Target, stored[storage.Target](t, s)[0].Target)
	refused(t, s, "withdraw them", func() (forecasting.Receipt, error) { return enrol("ann,false,UTC") })
}

func TestIssueRefusalsNameFileLineAndField(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	good := lt.Task("a", "ann", "priority", 0, day) + ",routine"
	issue := func(second string) (forecasting.Receipt, error) {
		return forecasting.Issue(s, lt.File(t, "t.csv", lt.TaskHeader+",case", good, second), plain)
	}
	for field, line := range map[string]string{
		"participant_id":  lt.Task("b", "zed", "priority", 0, day) + ",",
		"task_type":       lt.Task("b", "ann", "weather", 0, day) + ",",
		"resolution_time": lt.Task("b", "ann", "priority", day, day) + ",",
		"task_id":         lt.Task("a", "ann", "priority", 0, 2*day) + ",routine",
		"case":            lt.Task("b", "ann", "priority", 0, day) + ",odd",
		"forecast_time":   "b,ann,priority,soon," + lt.At(day) + ",",
	} {
		refused(t, s, "t.csv, line 3, "+field, func() (forecasting.Receipt, error) { return issue(line) })
	}
	for repeats := 1; repeats <= 2; repeats++ {
		receipt, err := issue(good)
		kit.Check(t, err)
		equal(t, receipt.Repeats, repeats)
		equal(t, len(stored[storage.Task](t, s)), 1)
	}
}

func TestHistory(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	load := func(id string, at time.Duration, answer string) (forecasting.Receipt, error) {
		return forecasting.Enrol(s, "", lt.File(t, "h.csv", historyHeader, id+",ann,priority,"+lt.At(at)+","+answer), plain)
	}
	for repeats := range 2 {
		receipt, err := load("h", -day, "displaced")
		kit.Check(t, err)
		equal(t, receipt.Repeats, repeats)
	}
	refused(t, s, "line 2, task_id", func() (forecasting.Receipt, error) { return load("h", -day, "maintained") })
	refused(t, s, "line 2, observed_answer", func() (forecasting.Receipt, error) { return load("i", -day, "lost") })
	refused(t, s, "line 2, resolution_time", func() (forecasting.Receipt, error) { return load("i", day, "displaced") })
}

func TestBoardSortsTasksIntoPhases(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "ann", "priority", -day, day),
		lt.Task("c", "ann", "priority", -day, 0))
	_, err := seal(t, s, forecastOf("on", "a", 0.5))
	kit.Check(t, err)
	b, err := forecasting.BoardOf(s)
	kit.Check(t, err)
	equal(t, fmt.Sprint(b.Open, b.Awaiting, b.Due, b.Tasks[0].SealedBy), "1 1 1 [on]")
}
