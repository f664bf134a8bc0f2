package study

import (
	"cmp"
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/words"
)

// ForecastLoad is how far a live forecasting study has come.
type ForecastLoad struct {
	Enrolled bool `json:"enrolled"`
	Tasks    int  `json:"tasks"`
	Resolved int  `json:"resolved"`
	// Due counts the tasks that wait for their events.
	Due int `json:"due"`
	// Sealing counts the tasks between their forecast time and their deadline, the first of which is SealBy.
	Sealing int       `json:"sealing"`
	SealBy  time.Time `json:"seal_by,omitzero"`
}

func (v *View) forecastLoad(forecasting *plan.Forecasting) (*ForecastLoad, error) {
	targets, errTargets := storage.Count[storage.Target](v.Reader)
	tasks, errTasks := storage.Count[storage.Task](v.Reader)
	resolved, errResolved := storage.Count[storage.Outcome](v.Reader)
	ahead, errAhead := storage.Count[storage.Task](v.Reader, storage.ResolvingAfter(v.Now))
	load := &ForecastLoad{Enrolled: targets > 0, Tasks: tasks, Resolved: resolved, Due: max(tasks-ahead-resolved, 0)}
	errSealing := storage.Each(v.Reader, func(task *storage.Task) error {
		if deadline := forecasting.Deadline(task.ForecastTime, task.ResolutionTime); !v.Now.After(deadline) {
			if load.Sealing++; load.SealBy.IsZero() || deadline.Before(load.SealBy) {
				load.SealBy = deadline
			}
		}
		return nil
	}, storage.ForecastWithin(v.Now.Add(-forecasting.SealWithin.Duration()), v.Now))
	return load, cmp.Or(errTargets, errTasks, errResolved, errAhead, errSealing)
}

// lacksForecastCounts is true for an outline that has an audit's runs to show first.
func (s *Status) lacksForecastCounts() bool { return s.outline && len(s.Runs) > 0 }

func (s *Status) forecastTodo() (todo []Todo) {
	add := func(command, text string) {
		todo = append(todo, Todo{Task: RunForecasts, Text: "Forecasts: " + text, Command: "forecast " + command})
	}
	f := s.Forecasts
	if f == nil || s.lacksForecastCounts() {
		return nil
	}
	if f.Sealing > 0 {
		add("seal FILE", fmt.Sprintf("sealing closes in %s, for %s", words.Span(f.SealBy.Sub(s.Now)), words.Count(f.Sealing, "task")))
	}
	switch {
	case !f.Enrolled:
		add("enrol FILE", "enrol the participants")
	case f.Tasks == 0:
		add("issue FILE", "issue the first tasks")
	case f.Due > 0:
		add("resolve FILE", "load the events that resolve "+words.Count(f.Due, "task"))
	case f.Resolved == f.Tasks:
		add("score", "every task is resolved; read the verdicts, or issue more")
	case f.Sealing == 0:
		add("status", words.Count(f.Tasks-f.Resolved, "task")+" not due yet")
	}
	return todo
}
