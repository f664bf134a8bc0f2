package today

import (
	"fmt"
	"time"

	"memaudit/study/forecasting"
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
		awaited := words.Count(f.Sealing, "task")
		if !f.SealingForSystems {
			awaited = "the stranger arm's " + awaited
		}
		add("seal FILE", fmt.Sprintf("sealing closes in %s, for %s", words.Span(f.SealBy.Sub(s.Now)), awaited))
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

// Unanswered gives the items of people's records that lately got no answer.
func (s *Status) Unanswered() []forecasting.Unanswered {
	if s.Forecasts == nil {
		return nil
	}
	return s.Forecasts.Unanswered
}

// driven is true of a locked study whose tasks come from its sources.
func (s *Status) driven() bool { return s.Forecasts != nil && len(s.Plan.Forecasting.Sources) > 0 }

// driveTodo is always on offer, since only a drive can tell whether the files hold anything new.
func (s *Status) driveTodo() []Todo {
	f := s.Forecasts
	drive := Todo{Task: DriveForecasts, Text: "Forecasts: read today's files, and forecast", Command: "forecast drive"}
	const halfADay = 12 * time.Hour
	switch since := s.Now.Sub(f.LastAsked); {
	case f.Sealing > 0:
		drive.Text += "; sealing closes in " + words.Span(f.SealBy.Sub(s.Now))
	case f.Due > 0:
		drive.Text += "; " + words.Count(f.Due, "task") + " due"
	case since >= 0 && since < halfADay:
		drive.Text = "Forecasts: today's tasks are issued; drive again after the next export"
	}
	if f.Resolved == 0 {
		return []Todo{drive}
	}
	scores := "Forecasts: read the scores of " + words.Count(f.Resolved, "resolved task")
	return []Todo{drive, {Task: RunForecasts, Text: scores, Command: "forecast score"}}
}
