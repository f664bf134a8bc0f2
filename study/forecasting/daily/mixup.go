package daily

import (
	"memaudit/storage"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Two people may share an item by chance, so it takes several to show a file in the wrong folder. Only their latest tasks are looked for.
const tellingItems, latestTasks = 2, 50

// checkWhose refuses a snapshot that has nothing which this person's earlier ones had, and several things from another's.
func (r *round) checkWhose(s *Snapshot, person storage.Target) error {
	if known, held := r.familiar(s, person); known == 0 || held > 0 {
		return nil
	}
	for _, other := range r.people {
		if _, held := r.familiar(s, other); held >= tellingItems {
			return refuse.Because("%s seems to be %s's: it has %s of theirs and none of %s's, so it was not read",
				s.Oldest, other.ParticipantID, words.Count(held, "item"), person.ParticipantID).
				Hint("put the right file there and drive again; if this is the right one, drive with --accept-loss and the person's id")
		}
	}
	return nil
}

// familiar counts what the study knows of a person, and how much of it the snapshot holds.
func (r *round) familiar(s *Snapshot, person storage.Target) (known, held int) {
	if s.Reading == nil {
		stored := r.shelves[person.Target]
		for _, item := range s.Items {
			if last, version := stored.latest(s.evidenceID(item)); version > 0 && last.Text == item.Text {
				held++
			}
		}
		return len(stored), held
	}
	tasks, seen := r.issued[feed{person.Target, s.Source.Name()}], map[string]bool{}
	for _, task := range tasks[max(len(tasks)-latestTasks, 0):] {
		seen[task.Detail.Item] = seen[task.Detail.Item] || s.Reading.Holds(s.asked(task))
	}
	for _, isHeld := range seen {
		if isHeld {
			held++
		}
	}
	return len(seen), held
}
