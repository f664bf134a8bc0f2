package forecasting

import (
	"fmt"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/forecasting/records"
	"memaudit/study/text/words"
)

// spelt is the one spelling of a span, to the second.
func spelt(span time.Duration) string {
	horizon, _ := records.Horizon(fmt.Sprintf("%ds", int64(span.Round(time.Second).Seconds())))
	return horizon
}

// horizonAtIssue is the task's own horizon, or else the one that the plan gives it.
func (s *State) horizonAtIssue(task storage.Task) string {
	if own, _ := records.Horizon(task.IssuedHorizon); own != "" {
		return own
	}
	return spelt(s.Plan.HorizonOf(task.ResolutionTime.Sub(task.ForecastTime)))
}

// storedHorizon never consults the plan: seals cover the horizon, so it cannot change after issue.
func storedHorizon(task *storage.Task) string {
	if task.IssuedHorizon != "" {
		return task.IssuedHorizon
	}
	return spelt(task.ResolutionTime.Sub(task.ForecastTime))
}

// keepsHorizon says whether a repeat of the task leaves its horizon as it is.
func (t *Task) keepsHorizon(repeat *Task) bool {
	given, _ := records.Horizon(repeat.IssuedHorizon)
	return given == "" || given == storedHorizon(&t.Task)
}

// spread counts the tasks of one type by person and horizon.
type spread struct {
	byHorizon map[string]map[string]int
	byTarget  map[string]int
	// history counts each person's earlier outcomes, which join every stratum of their type.
	history map[string]int
}

func (sp *spread) add(task *storage.Task) {
	horizon := storedHorizon(task)
	if sp.byHorizon[horizon] == nil {
		sp.byHorizon[horizon] = map[string]int{}
	}
	sp.byHorizon[horizon][task.Target]++
	sp.byTarget[task.Target]++
}

// most is the largest number of outcomes that one person can have among these tasks.
func (sp *spread) most(tasks map[string]int) (most int) {
	for target, n := range tasks {
		most = max(most, n+sp.history[target])
	}
	return most
}

func (sp *spread) mostInAStratum() (most int) {
	for _, tasks := range sp.byHorizon {
		most = max(most, sp.most(tasks))
	}
	return most
}

// spreads covers the types of the new tasks, with the stored tasks of those types.
func (s *State) spreads(issued []*storage.Task) (map[string]*spread, error) {
	spreads := map[string]*spread{}
	for _, task := range issued {
		if spreads[task.TaskType] == nil {
			spreads[task.TaskType] = &spread{map[string]map[string]int{}, map[string]int{}, map[string]int{}}
		}
		spreads[task.TaskType].add(task)
	}
	for _, task := range s.Tasks {
		if sp := spreads[task.TaskType]; sp != nil {
			sp.add(&task.Task)
		}
	}
	return spreads, storage.Each(s.Reader, func(past *storage.PastOutcome) error {
		if sp := spreads[past.TaskType]; sp != nil {
			sp.history[past.Target]++
		}
		return nil
	})
}

// warnOfStrata speaks where it is the horizons, and not a young study, that keep everyone from admission.
func (s *State) warnOfStrata(c *change, issued []*storage.Task) error {
	const fewHorizons = 3
	spreads, err := s.spreads(issued)
	needed := s.Plan.Settings().AdmissionOutcomes
	for _, taskType := range s.Plan.TaskTypes {
		sp := spreads[taskType.ID]
		if sp == nil || taskType.ID == forecast.CanaryType {
			continue
		}
		horizons, most := len(sp.byHorizon), sp.mostInAStratum()
		many := horizons > max(fewHorizons, len(s.Plan.Horizons))
		if most <= needed && (many || sp.most(sp.byTarget) > needed) {
			c.Scattered = true
			c.warn("tasks of type %s have %d different horizons, too many to admit anyone: a person needs %s in one before skill "+
				"over routine is tested, and has at most %d; give the tasks a horizon column, or the plan fewer classes in forecasting.horizons",
				taskType.ID, horizons, words.Count(needed, "earlier outcome"), most-1)
		} else if many {
			c.warn("tasks of type %s have %d different horizons, and each needs its own history before it tests skill over routine",
				taskType.ID, horizons)
		}
	}
	return err
}
