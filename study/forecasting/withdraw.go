package forecasting

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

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
	// LayerUsers still hold the person's evidence, since memaudit never calls a delete. The Board lists them from then on.
	LayerUsers []LayerUser `json:"layer_users,omitempty"`

	copies damagedCopies
	// deleted are the damaged copies that would not open.
	deleted []string
}

// Summary is the result in a sentence.
func (e Erased) Summary() string {
	text := fmt.Sprintf("Erased %s, and purged this study's copies from its backup folder. Delete any other copies and exports of your own.",
		words.Count(e.Rows, "row"))
	if len(e.copies.readable) > 0 {
		text += " The person is also gone from " + words.List(e.copies.readable) + "."
	}
	if len(e.deleted) > 0 {
		text += " Deleted " + words.List(e.deleted) + ", which would not open."
	}
	if len(e.Files) > 0 {
		text += " Take the person off your list of participants, stop their exports, and delete " + words.List(e.Files) + "."
	}
	system := ""
	for _, held := range e.LayerUsers {
		if held.System != system {
			text += " Delete these users from the memory layer of " + held.System + ":"
		}
		system, text = held.System, text+" "+held.User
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

// locate finds a person in the study and its damaged copies. Someone who enrolled after the
// backup that was restored is only in a copy, and has no Target.
func locate(s *study.Study, participantID string) (storage.Person, damagedCopies, error) {
	who := storage.Person{ParticipantID: norm.NFC.String(participantID)}
	state, err := study.Query(s, loadParticipants)
	if err != nil {
		return who, damagedCopies{}, err
	}
	target, notEnrolled := state.leaving(participantID)
	if target != nil {
		who.Target = target.Target
	}
	copies, err := surveyCopies(s, who)
	if err != nil || copies.holdPerson {
		return who, copies, err
	}
	return who, copies, notEnrolled
}

// ProposeWithdrawal erases everything about a participant. The ledger stays whole, and every later report says that someone withdrew.
// It refuses, when it is tried, whom its commit would. A damaged copy that will not open
// is deleted only if the question named it, or if yes was said beforehand.
func ProposeWithdrawal(s *study.Study, participantID string, yes bool) study.Proposal[Erased] {
	var named []string
	return study.Proposal[Erased]{
		Try: func() (preview Erased, err error) {
			if err := s.CheckErasable(); err != nil {
				return preview, err
			}
			_, preview.copies, err = locate(s, participantID)
			return preview, s.ExplainErasure(err)
		},
		Commit: func() (Erased, error) {
			return withdraw(s, participantID, func(path string) bool { return yes || slices.Contains(named, path) })
		},
		Ask: func(preview Erased) (string, document.Document) {
			named = preview.copies.unreadable
			question := "Erase everything about " + participantID
			shown := document.Text(document.Plain, "The study's copies in its backup folder are purged too. Every later report says that someone withdrew.")
			if len(named) > 0 {
				question += ", and delete " + words.Count(len(named), "damaged file")
				shown.Say(document.Warning, "Nobody can be erased from a file that will not open, so this deletes %s.", words.List(named))
			}
			return question + "? This cannot be undone.", shown
		},
		Slow: true,
	}
}

func withdraw(s *study.Study, participantID string, mayDelete func(path string) bool) (erased Erased, err error) {
	var deleted []string
	var kept error
	err = s.Erase(func() error {
		who, copies, err := locate(s, participantID)
		if err != nil {
			return err
		}
		eraseCopies := func() { deleted, kept = copies.erase(who, mayDelete) }
		if who.Target == "" {
			eraseCopies()
		} else if erased, err = eraseRows(s, participantID, eraseCopies); err != nil {
			return err
		}
		erased.copies, erased.deleted = copies, deleted
		return nil
	})
	if kept != nil {
		kept = fmt.Errorf("the participant may remain in a damaged copy, which you must delete, or withdraw them again and say yes: %w", kept)
	}
	return erased, errors.Join(err, kept)
}

// eraseRows runs beforeStoring last. A crash in it leaves the person enrolled, so the withdrawal is simply made again.
func eraseRows(s *study.Study, participantID string, beforeStoring func()) (erased Erased, err error) {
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
		if erased.LayerUsers, err = layerUsersOf(op.Reader, target.Target); err != nil {
			return err
		}
		var others change
		if _, err := state.freezeBaselines(&others); err != nil {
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
		for _, held := range erased.LayerUsers {
			others.rows = append(others.rows, &storage.LayerLeftover{System: held.System, User: held.User})
		}
		beforeStoring()
		op.Log(withdrawEntry, "1 participant, "+words.Count(erased.Rows, "erased row"))
		return op.Tx.Add(append(others.rows, &storage.Withdrawal{At: op.Now, Tasks: erased.Tasks, OutcomesKnown: erased.OutcomesKnown})...)
	})
	return erased, err
}
