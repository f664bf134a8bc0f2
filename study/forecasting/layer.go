package forecasting

import (
	"cmp"
	"errors"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
)

// ErrWithdrawn is for a row about someone who has left meanwhile.
var ErrWithdrawn = errors.New("the participant has withdrawn")

// LogLayer stores a row about a participant's part in a memory layer, unless they have withdrawn.
func LogLayer(s *study.Study, target string, row storage.Row) error {
	return s.Do(func(op *study.Op) error {
		if enrolled, err := storage.Count[storage.Target](op.Reader, storage.Is("target", target)); err != nil {
			return err
		} else if enrolled == 0 {
			return ErrWithdrawn
		}
		op.Log("memory layer", "1 request")
		return op.Tx.Add(row)
	})
}

// LayerUser is a name under which a system's memory layer holds someone's evidence.
type LayerUser struct {
	System string `json:"system_id"`
	User   string `json:"user"`
}

// layerUsersOf lists a participant's own, and those that were told evidence of anyone's.
func layerUsersOf(r *storage.Reader, target string) (users []LayerUser, _ error) {
	err := storage.Each(r, func(feed *storage.LayerFeed) error {
		if user := (LayerUser{feed.System, feed.User}); (feed.Target == target || feed.Mixed) && !slices.Contains(users, user) {
			users = append(users, user)
		}
		return nil
	})
	slices.SortStableFunc(users, func(a, b LayerUser) int { return cmp.Compare(a.System, b.System) })
	return users, err
}

// leftInLayers lists the users that withdrawals have named, each once.
func leftInLayers(r *storage.Reader) (users []LayerUser, _ error) {
	err := storage.Each(r, func(row *storage.LayerLeftover) error {
		users = append(users, LayerUser{row.System, row.User})
		return nil
	})
	slices.SortFunc(users, func(a, b LayerUser) int { return cmp.Or(cmp.Compare(a.System, b.System), cmp.Compare(a.User, b.User)) })
	return slices.Compact(users), err
}

func (c *change) addLayerUses(forecasts []checked, partIn func(*Task) scoreboard.LayerPart) {
	for _, f := range forecasts {
		if partIn != nil && !f.Abstain {
			c.rows = append(c.rows, &storage.LayerUse{Target: f.task.Target, Task: f.task.Number, System: f.SystemID, Part: string(partIn(f.task))})
		}
	}
}

// layerParts gives the most that a layer gave to any of an arm's scored forecasts. One that was sealed from a file
// may rest on anything, so it leaves the arm out.
func (s *State) layerParts(d *forecast.Dataset) (map[string]scoreboard.LayerPart, error) {
	uses := map[slot]scoreboard.LayerPart{}
	err := storage.Each(s.Reader, func(row *storage.LayerUse) error {
		uses[slot{row.Task, row.System}] = scoreboard.LayerPart(row.Part)
		return nil
	})
	if len(uses) == 0 {
		return nil, err
	}
	parts := map[string]scoreboard.LayerPart{}
	for _, system := range d.Systems {
		for _, f := range system.Forecasts {
			task := s.Tasks[f.Task]
			if task.Outcome == nil || task.Outcome.Answer == "" || task.TaskType == forecast.CanaryType {
				continue
			}
			part, known := uses[slot{task.Number, system.ID}]
			if !known {
				delete(parts, system.ID)
				break
			}
			parts[system.ID] = parts[system.ID].Greater(part)
		}
	}
	return parts, err
}
