package forecasting

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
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
	Waiting bool      `json:"waiting"`
	Reason  string    `json:"reason"`
	Since   time.Time `json:"since"`
}

func (u Unanswered) String() string {
	state := "unobserved"
	if u.Waiting {
		state = "waiting"
	} else if u.TaskID == "" {
		state = "skipped"
	}
	return fmt.Sprintf("%s, %s: %s", u.ParticipantID, state, u.Reason)
}

// unanswered takes doubts, the newest first. It gives each task's latest, unless an export or a correction has settled it since.
func (s *State) unanswered(doubts []storage.Doubt) ([]Unanswered, error) {
	items, listed := []Unanswered{}, map[int64]bool{}
	for _, doubt := range doubts {
		since, err := s.timeOf(doubt.Op)
		if err != nil {
			return nil, err
		}
		item := Unanswered{ParticipantID: s.Participant(doubt.Target).ParticipantID, Reason: doubt.Text, Since: since}
		if doubt.Task == 0 {
			items = append(items, item)
			continue
		}
		ofTask := storage.Is("task", doubt.Task)
		detail, errDetail := storage.Last[storage.TaskDetail](s.Reader, ofTask)
		outcome, errOutcome := storage.Last[storage.Outcome](s.Reader, ofTask)
		corrected, errCorrected := storage.Count[storage.OutcomeCorrection](s.Reader, ofTask)
		if err := cmp.Or(errDetail, errOutcome, errCorrected); err != nil {
			return nil, err
		}
		if settled := corrected > 0 || outcome != nil && outcome.Answer != ""; detail != nil && !settled && !listed[doubt.Task] {
			item.TaskID, item.Waiting, listed[doubt.Task] = detail.TaskID, outcome == nil, true
			items = append(items, item)
		}
	}
	return items, nil
}

// recent keeps those that still wait, and the others of the last week.
func recent(items []Unanswered, now time.Time) []Unanswered {
	return slices.DeleteFunc(slices.Clone(items), func(u Unanswered) bool { return !u.Waiting && now.Sub(u.Since) > 7*day })
}

// recentlyUnanswered reads only the latest doubts, since the console asks after every change.
func recentlyUnanswered(v *study.View) ([]Unanswered, error) {
	doubts, err := storage.Latest[storage.Doubt](v.Reader, listed)
	if err != nil || len(doubts) == 0 {
		return nil, err
	}
	s, err := loadParticipants(v)
	if err != nil {
		return nil, err
	}
	items, err := s.unanswered(doubts)
	return recent(items, v.Now), err
}

// UnansweredDocument lists the first few items. It is empty without any.
func UnansweredDocument(items []Unanswered, most int) (d document.Document) {
	var list document.List
	for _, item := range items[:min(len(items), most)] {
		list = append(list, item.String())
	}
	if len(list) > 0 {
		d.Add(list)
	}
	if len(items) > most {
		d.Say(document.Faint, "And %s more, which `memaudit forecast status --all` lists.", words.Number(len(items)-most))
	}
	return d
}

// shortfalls counts from public columns alone, so that a bundle gives the same.
func (s *State) shortfalls() ([]scoreboard.Shortfall, error) {
	var tally scoreboard.ShortfallTally
	for _, task := range s.Tasks {
		if task.Outcome != nil && task.Outcome.Answer == "" && task.TaskType != forecast.CanaryType {
			tally.Unobserved(task.Target, whyUnobserved(task.Outcome.Method))
		}
	}
	err := storage.Each(s.Reader, func(doubt *storage.Doubt) error {
		if doubt.Task == 0 {
			tally.Skipped(doubt.Target, doubt.Cause)
		}
		return nil
	})
	return tally.ByPerson(), err
}

func whyUnobserved(method string) string {
	return cmp.Or(map[string]string{byRule: byGap, byCorrection: "a correction, post hoc"}[method], method)
}
