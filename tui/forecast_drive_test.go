package tui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/daily"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/studytest"
)

func TestADriveSaysWhatItWaitsForAndHoldsTheClock(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	release := make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		<-release
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, `{"probabilities": {"kept": 0.8, "moved": 0.1, "cancelled": 0.1}}`)
	}))
	t.Cleanup(model.Close)
	s := livetest.Rehearsal(t, fmt.Sprintf(`
title: Pilot
forecasting:
  task_types: [builtin:calendar_occurrence]
  sources: [{kind: calendar, path: "{participant}.ics"}]
  systems: [{id: mine, model: small, driver: {kind: openai, url: %q}}]
`, model.URL), "ann")
	start := strings.NewReplacer("-", "", ":", "").Replace(livetest.At(3 * time.Hour))
	calendar := "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Piano\nDTSTART:" + start + "\nEND:VEVENT\nEND:VCALENDAR\n"
	path := filepath.Join(filepath.Dir(s.Path()), "ann.ics")
	studytest.Check(t, os.WriteFile(path, []byte(calendar), 0o600))
	c := openOn(t, s)
	c.goTo("Forecasts")
	c.see("Press d once a day")
	func() {
		defer close(release)
		c.do("d", "Forecasting waits: system mine is tried again")
		c.do("t", "Forecasting is still under way")
	}()
	c.see("Sealed 2 forecasts", "Piano")
}

func TestScatteredTasksAreStoredOnlyAfterAYes(t *testing.T) {
	t.Parallel()
	s := livetest.Rehearsal(t, livetest.Plan, "ann")
	lines := []string{livetest.TaskHeader}
	for i := range 6 {
		lines = append(lines, livetest.Task(fmt.Sprint("t", i), "ann", "priority", 0, time.Duration(i+2)*time.Hour))
	}
	c := openOn(t, s)
	c.goTo("Forecasts")
	c.see("issue tasks")
	c.do("o"+enter+livetest.File(t, "tasks.csv", lines...)+enter, "Nothing is stored yet", "6 different horizons")
	stored, err := study.Query(s, func(v *study.View) (int, error) { return storage.Count[storage.Task](v.Reader) })
	if err != nil || stored != 0 {
		t.Fatalf("%d tasks were stored before the answer (%v)", stored, err)
	}
	c.do("y", "Stored 6 tasks")
}

func TestTodayListsTheItemsThatGotNoAnswer(t *testing.T) {
	t.Parallel()
	s := livetest.Rehearsal(t, livetest.Plan+`  sources: [{kind: todo, path: "{participant}.csv"}]`, "ann")
	studytest.Check(t, os.WriteFile(filepath.Join(s.Folder(), "ann.csv"), []byte("title,due,done\nWater the ferns,whenever,\n"), 0o600))
	_, err := daily.Drive(t.Context(), s, daily.Options{})
	studytest.Check(t, err)
	c := openOn(t, s)
	c.see("Items with no answer", "1 in all", "ann, skipped: ann.csv, line 2")
	c.do("a", "Water the ferns")
}
