package forecasting

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
)

const (
	// canarySource stands for a source's name in the canaries that the daily drive issues.
	canarySource = "canary"
	// canaryLife is under a day, so that tomorrow's drive finds the canary due even if it runs early.
	canaryLife = 20 * time.Hour
)

func (t *Task) isOpenCanary() bool { return t.Detail.Source == canarySource && t.Outcome == nil }

// drawn is a canary's answer. It exists nowhere before it is stored, so nothing honest can predict it.
func (t *Task) drawn() string { return t.Answers[rand.IntN(len(t.Answers))] }

// canaries gives a new one to everyone who has none open, if the plan has that task type.
func (s *State) canaries() (records []taskRecord) {
	if s.Plan.TaskType(forecast.CanaryType) == nil {
		return nil
	}
	open := map[string]bool{}
	for _, task := range s.Tasks {
		open[task.Target] = open[task.Target] || task.isOpenCanary()
	}
	// By pseudonym, since the order of tasks is published.
	for _, pseudonym := range slices.Sorted(maps.Keys(s.byTarget)) {
		if person := s.byTarget[pseudonym]; person.Consent && !open[pseudonym] {
			records = append(records, taskRecord{
				source: fromSources, participant: person.ParticipantID,
				task: storage.Task{
					TaskType: forecast.CanaryType, IssuedHorizon: spelt(s.Plan.HorizonOf(day)),
					ForecastTime: s.Now, ResolutionTime: s.Now.Add(canaryLife),
				},
				detail: storage.TaskDetail{TaskID: randomID("canary-"), Source: canarySource, Subject: "coin"},
			})
		}
	}
	return records
}

func (s *State) canaryOutcomes() (outcomes []SourcedOutcome) {
	for _, task := range s.Tasks {
		if task.isOpenCanary() && !task.ResolutionTime.After(s.Now) {
			outcomes = append(outcomes, SourcedOutcome{task.Detail.TaskID, task.drawn(), "drawn at random"})
		}
	}
	return outcomes
}
