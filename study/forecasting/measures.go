package forecasting

import (
	"cmp"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
)

const missEntry = "miss"

// Cause is why a forecast that was asked for is missing.
type Cause string

// The causes.
const (
	Crashed   Cause = "crash"
	Hung      Cause = "timeout"
	Oversized Cause = "oversized"
	Malformed Cause = "malformed"
	Late      Cause = "late"
	Failed    Cause = "error"
)

// Miss is one failure to get a forecast. A later run may still seal one.
type Miss struct {
	TaskID   string `json:"task_id"`
	SystemID string `json:"system_id"`
	Cause    Cause  `json:"cause"`
	Detail   string `json:"detail"`
}

// LogMisses stores misses, but for those whose participant has since withdrawn.
func LogMisses(s *study.Study, misses []Miss) error {
	_, err := apply(s, missEntry, nil, func(state *State, c *change) error {
		for _, miss := range misses {
			if task := state.byID[miss.TaskID]; task != nil {
				c.rows = append(c.rows, &storage.Miss{
					Target: task.Target,
					Task:   task.Number,
					System: miss.SystemID,
					Cause:  string(miss.Cause),
					Detail: miss.Detail,
				})
			}
		}
		c.count("missing forecast", len(c.rows))
		return nil
	})
	return err
}

const costEntry = "cost"

// LogCosts stores what requests took, but for those whose participant has since withdrawn.
func LogCosts(s *study.Study, costs []storage.RequestCost) error {
	_, err := apply(s, costEntry, nil, func(state *State, c *change) error {
		for _, cost := range costs {
			if state.byTarget[cost.Target] != nil {
				c.rows = append(c.rows, &cost)
			}
		}
		c.count("measured request", len(c.rows))
		return nil
	})
	return err
}

// Totals are all that a bundle has of what each request held and took.
type Totals struct {
	Costs []scoreboard.MeasuredCost `json:"measured_costs,omitempty"`
	// KeptBytes is each system's mean for one forecast.
	KeptBytes map[string]float64 `json:"kept_bytes,omitempty"`
	// SameInput has the pairs of arms that were sent the same.
	SameInput []scoreboard.Pair `json:"same_input,omitempty"`
}

// TotalsOf gives what scoring would, and reads the forecasts only if some were measured.
func TotalsOf(v *study.View) (totals Totals, err error) {
	s, err := loadParticipants(v)
	if err != nil {
		return totals, err
	}
	if totals.Costs, err = s.measuredCosts(); err != nil {
		return totals, err
	}
	measured, errMeasured := storage.Last[storage.KeptBytes](v.Reader)
	hashed, errHashed := storage.Last[storage.ForecastInput](v.Reader)
	if err := cmp.Or(errMeasured, errHashed); err != nil || measured == nil && hashed == nil {
		return totals, err
	}
	if err := s.loadTasks(nil); err != nil {
		return totals, err
	}
	dataset, baselines, err := s.Dataset(func(float64) {})
	if err != nil {
		return totals, err
	}
	if totals.SameInput, err = s.sameInput(dataset); err != nil {
		return totals, err
	}
	totals.KeptBytes, err = s.keptBytes(dataset, baselines)
	return totals, err
}

// IsZero reports whether nothing was measured.
func (t Totals) IsZero() bool { return len(t.Costs)+len(t.KeptBytes)+len(t.SameInput) == 0 }

// measuredCosts adds up each arm's requests, in the order of the plan.
func (s *State) measuredCosts() (costs []scoreboard.MeasuredCost, err error) {
	totals := map[string]scoreboard.MeasuredCost{}
	err = storage.Each(s.Reader, func(row *storage.RequestCost) error {
		total := totals[row.System]
		total.SystemID = row.System
		total.Requests++
		total.PromptTokens += row.PromptTokens
		total.CompletionTokens += row.CompletionTokens
		total.Milliseconds += row.Milliseconds
		totals[row.System] = total
		return nil
	})
	for _, system := range s.Plan.Systems {
		if total, measured := totals[system.ID]; measured {
			costs = append(costs, total)
		}
	}
	return costs, err
}

func (c *change) addKeptBytes(forecasts []checked, measure func(*Task) (int64, bool)) {
	if measure == nil {
		return
	}
	for _, f := range forecasts {
		if f.Abstain {
			continue
		}
		if bytes, measured := measure(f.task); measured {
			c.rows = append(c.rows, &storage.KeptBytes{Target: f.task.Target, Task: f.task.Number, System: f.SystemID, Bytes: bytes})
		}
	}
}

// keptBytes gives the mean size of the evidence of each system that the harness measured.
func (s *State) keptBytes(d *forecast.Dataset, baselines *forecast.Baselines) (map[string]float64, error) {
	measures := map[string]map[int32]int64{}
	err := storage.Each(s.Reader, func(row *storage.KeptBytes) error {
		if measures[row.System] == nil {
			measures[row.System] = map[int32]int64{}
		}
		if at, ok := s.indexOf(row.Task); ok {
			measures[row.System][int32(at)] = row.Bytes
		}
		return nil
	})
	means := map[string]float64{}
	for _, system := range d.Systems {
		if mean, ok := experiment.MeanKept(d, baselines, system, measures[system.ID]); ok {
			means[system.ID] = mean
		}
	}
	return means, err
}
