package forecasting

import (
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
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
