package forecasting

import (
	"memaudit/storage"
	"memaudit/study"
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
