package forecasting

import (
	"fmt"
	"maps"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Erased says what a withdrawal removed.
type Erased struct {
	Rows          int `json:"rows"`
	Tasks         int `json:"tasks"`
	OutcomesKnown int `json:"outcomes_known"`
	// Files are where the plan's sources look for the person. They are not memaudit's to delete.
	Files []string `json:"source_files,omitempty"`
}

// Summary is the result in a sentence.
func (e Erased) Summary() string {
	text := fmt.Sprintf("Erased %s, and purged the automatic backups. Delete any copies and exports of your own.",
		words.Count(e.Rows, "row"))
	if len(e.Files) > 0 {
		text += " Take the person off your list of participants, stop their exports, and delete " + words.List(e.Files) + "."
	}
	return text
}

func (s *State) leaving(participantID string) (*storage.Target, error) {
	if target := s.enrolled(participantID); target != nil {
		return target, nil
	}
	return nil, refuse.Because("%q is not enrolled, or has withdrawn already", participantID).
		Of(refuse.Missing).Hint("choose from %s", words.List(slices.Sorted(maps.Keys(s.targets))))
}

// ProposeWithdrawal refuses, when it is tried, whom Withdraw would.
func ProposeWithdrawal(s *study.Study, participantID string) study.Proposal[Erased] {
	check := func(v *study.View) error {
		state, err := loadParticipants(v)
		if err == nil {
			_, err = state.leaving(participantID)
		}
		return err
	}
	return study.Proposal[Erased]{
		Try:    func() (Erased, error) { return Erased{}, s.Read(check) },
		Commit: func() (Erased, error) { return Withdraw(s, participantID) },
		Ask: func(Erased) (string, document.Document) {
			return "Erase everything about " + participantID + "? This cannot be undone.",
				document.Text(document.Plain, "The automatic backups are purged too. Every later report says that someone withdrew.")
		},
		Slow: true,
	}
}

// Withdraw erases everything about a participant. The ledger stays whole, and
// every later report says that someone withdrew.
func Withdraw(s *study.Study, participantID string) (erased Erased, err error) {
	err = s.Do(func(op *study.Op) error {
		state, err := Load(op.View)
		if err != nil {
			return err
		}
		target, err := state.leaving(participantID)
		if err != nil {
			return err
		}
		for _, source := range state.Plan.Sources {
			erased.Files = append(erased.Files, source.PathOf(target.ParticipantID))
		}
		var others change
		if err := state.freeze(&others); err != nil {
			return err
		}
		others.rows = slices.DeleteFunc(others.rows, func(row storage.Row) bool { return row.(*storage.Baseline).Target == target.Target })
		for _, task := range state.Tasks {
			if task.Target == target.Target {
				erased.Tasks++
				if task.Outcome != nil {
					erased.OutcomesKnown++
				}
			}
		}
		erased.Rows, err = op.Tx.Erase(target.Target)
		if err != nil {
			return err
		}
		op.Log(withdrawEntry, "1 participant, "+words.Count(erased.Rows, "erased row"))
		return op.Tx.Add(append(others.rows, &storage.Withdrawal{At: op.Now, Tasks: erased.Tasks, OutcomesKnown: erased.OutcomesKnown})...)
	})
	if err != nil {
		return Erased{}, err
	}
	if err := s.Scrub(); err != nil {
		return erased, fmt.Errorf("the participant is erased from the tables, but old copies may remain in the file or its backups (%w); "+
			"close other programs, then run `memaudit forecast withdraw --scrub`", err)
	}
	return erased, nil
}
