package forecasting

import (
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/forecasting/scoreboard"
)

// Input has hashes of what the harness sent for a forecast. They stay in the study: whether two arms were sent the same for
// one task would tell what a person had said by then. A bundle has only the pairs for which that always held.
type Input struct {
	// Shown covers the evidence and the history. Recipient covers who was asked, and what they were told of their arm.
	Shown, Recipient int64
}

func (c *change) addInputs(forecasts []checked, inputs map[string]Input) {
	for _, f := range forecasts {
		if input, known := inputs[f.TaskID]; known && !f.Abstain {
			c.rows = append(c.rows, &storage.ForecastInput{
				Target: f.task.Target, Task: f.task.Number, System: f.SystemID, Shown: input.Shown, Recipient: input.Recipient,
			})
		}
	}
}

// exchange is a scored forecast, with its input if that is known.
type exchange struct {
	input *Input
	p     []float64
}

// sameAs allows that a program may act on the name of its arm, and find evidence of its own. Then its forecast shows it.
func (e exchange) sameAs(other exchange) bool {
	if e.input == nil || other.input == nil || e.input.Shown != other.input.Shown {
		return false
	}
	return e.input.Recipient == other.input.Recipient || slices.Equal(e.p, other.p)
}

// sameInput gives the pairs of arms that were sent the same for every scored task that both forecast.
func (s *State) sameInput(d *forecast.Dataset) (pairs []scoreboard.Pair, _ error) {
	exchanges := map[string][]exchange{}
	err := storage.Each(s.Reader, func(row *storage.ForecastInput) error {
		if exchanges[row.System] == nil {
			exchanges[row.System] = make([]exchange, len(s.Tasks))
		}
		if at, ok := s.indexOf(row.Task); ok {
			exchanges[row.System][at].input = &Input{row.Shown, row.Recipient}
		}
		return nil
	})
	for _, system := range d.Systems {
		if exchanges[system.ID] == nil {
			continue
		}
		for _, f := range system.Forecasts {
			if task := s.Tasks[f.Task]; d.Tasks[f.Task].Outcome >= 0 && task.TaskType != forecast.CanaryType {
				exchanges[system.ID][f.Task].p = system.P[f.Offset:][:len(task.Answers)]
			}
		}
	}
	for i, one := range s.Plan.Systems {
		for _, other := range s.Plan.Systems[i+1:] {
			if one.VariesEvidenceOf(other) && alwaysSame(exchanges[one.ID], exchanges[other.ID]) {
				pairs = append(pairs, scoreboard.PairOf(one.ID, other.ID))
			}
		}
	}
	return pairs, err
}

func alwaysSame(one, other []exchange) (shared bool) {
	for task := range min(len(one), len(other)) {
		if one[task].p == nil || other[task].p == nil {
			continue
		}
		if shared = one[task].sameAs(other[task]); !shared {
			break
		}
	}
	return shared
}
