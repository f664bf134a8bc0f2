package forecasting

import (
	"memaudit/storage"
	"memaudit/study"
)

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
