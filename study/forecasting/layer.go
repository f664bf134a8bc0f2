package forecasting

import (
	"cmp"
	"errors"
	"slices"

	"memaudit/storage"
	"memaudit/study"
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
