package forecasting

import (
	"cmp"
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study"
)

// NoteDoubts stores why some items of the sources gave no task or no answer, but for anyone who has since withdrawn.
func NoteDoubts(s *study.Study, doubts []storage.Doubt) (Receipt, error) {
	return apply(s, evidenceEntry, nil, func(state *State, c *change) error {
		for _, doubt := range doubts {
			if state.byTarget[doubt.Target] != nil {
				c.rows = append(c.rows, &doubt)
			}
		}
		c.count("doubt", len(c.rows))
		return nil
	})
}

// Unanswered is an item of someone's records that has no answer, with the reason. It is private.
type Unanswered struct {
	ParticipantID string `json:"participant_id"`
	// TaskID is empty for an item that gave no task.
	TaskID string `json:"task_id,omitempty"`
	// Waiting is set while a later export can still answer the task.
	Waiting bool   `json:"waiting"`
	Reason  string `json:"reason"`
}

// RecentlyUnanswered lists those of the last week that no export or correction has answered since, the newest first.
func RecentlyUnanswered(v *study.View) (items []Unanswered, _ error) {
	const week, most = 7 * 24 * time.Hour, 200
	doubts, err := storage.Latest[storage.Doubt](v.Reader, most)
	if err != nil {
		return nil, err
	}
	var listed []int64
	for _, doubt := range doubts {
		entry, errEntry := v.EntryWith("op", doubt.Op)
		person, errPerson := storage.Last[storage.Target](v.Reader, storage.Is("target", doubt.Target))
		detail, errDetail := storage.Last[storage.TaskDetail](v.Reader, storage.Is("task", doubt.Task))
		outcome, errOutcome := storage.Last[storage.Outcome](v.Reader, storage.Is("task", doubt.Task))
		corrected, errCorrected := storage.Count[storage.OutcomeCorrection](v.Reader, storage.Is("task", doubt.Task))
		if err := cmp.Or(errEntry, errPerson, errDetail, errOutcome, errCorrected); err != nil || v.Now.Sub(entry.At) > week {
			return items, err
		}
		if person == nil || corrected > 0 || outcome != nil && outcome.Answer != "" || slices.Contains(listed, doubt.Task) {
			continue
		}
		item := Unanswered{ParticipantID: person.ParticipantID, Reason: doubt.Text}
		if detail != nil {
			item.TaskID, item.Waiting, listed = detail.TaskID, outcome == nil, append(listed, doubt.Task)
		}
		items = append(items, item)
	}
	return items, nil
}
