package forecasting

import (
	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/storage"
)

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
