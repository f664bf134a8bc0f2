package today

import (
	"fmt"

	"memaudit/study/text/words"
)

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
	if f.Enrolled && s.driven() {
		return s.driveTodo()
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
