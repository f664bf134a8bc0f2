package daily

import (
	"crypto/sha256"
	"io"
	"os"
	"slices"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Two people may share an item by chance, so it takes several to show a file in the wrong folder. Only their latest tasks are looked for.
const tellingItems, latestTasks = 2, 50

// belongings says what is whose in one source.
type belongings struct {
	// own has, by pseudonym, a task for each item that nobody else has been asked about.
	own map[string][]*forecasting.Task
	// twins has, by pseudonym, the others who have one of that person's files, byte for byte.
	twins map[string][]storage.Target
}

func (r *round) belongingsOf(source plan.Source) *belongings {
	if known := r.belongings[source.Name()]; known != nil {
		return known
	}
	b := &belongings{own: map[string][]*forecasting.Task{}, twins: map[string][]storage.Target{}}
	type item struct{ id, title string }
	holders, files := map[item]map[string]*forecasting.Task{}, map[string][]storage.Target{}
	for _, person := range r.people {
		tasks := r.issued[feed{person.Target, source.Name()}]
		for _, task := range tasks[max(len(tasks)-latestTasks, 0):] {
			key := item{task.Detail.Item, task.Detail.Subject}
			if holders[key] == nil {
				holders[key] = map[string]*forecasting.Task{}
			}
			holders[key][person.Target] = task
		}
		paths, _ := filesOf(r.folder, source, person.ParticipantID) // Reading the snapshot reports what is wrong with its files.
		for _, path := range paths {
			if sum, err := fileSum(path); err == nil {
				files[sum] = append(files[sum], person)
			}
		}
	}
	for _, tasks := range holders {
		for target, task := range tasks {
			if len(tasks) == 1 {
				b.own[target] = append(b.own[target], task)
			}
		}
	}
	for _, people := range files {
		for _, person := range people {
			if at := slices.IndexFunc(people, func(other storage.Target) bool { return other.Target != person.Target }); at >= 0 {
				b.twins[person.Target] = append(b.twins[person.Target], people[at])
			}
		}
	}
	r.belongings[source.Name()] = b
	return b
}

func fileSum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return string(sum.Sum(nil)), err
}

// checkWhose refuses a snapshot that has several things which were only ever another person's, if it has nothing of its own person's
// or holds a copy of that other's file. With nothing known of its person, it can only point a copy out.
func (r *round) checkWhose(s *Snapshot, person storage.Target, outcome *Outcome) error {
	if len(r.people) < 2 {
		return nil
	}
	suspects := r.belongingsOf(s.Source).twins[person.Target]
	switch known, held := r.familiar(s, person); {
	case known == 0 && len(suspects) > 0 && len(r.issued[feed{person.Target, s.Source.Name()}]) == 0 && s.Doubt(r.now) == "":
		outcome.note("%s: a file of %s is the very same as one of %s's; if it is in the wrong folder, see the pilot's guide",
			person.ParticipantID, s.Source.PathOf(person.ParticipantID), suspects[0].ParticipantID)
		return nil
	case known == 0:
		return nil
	case held == 0:
		suspects = r.people
	}
	for _, other := range suspects {
		if held := r.foreign(s, person, other); held >= tellingItems {
			return refuse.Because("%s seems to hold a file of %s's, with %s that only they had, so it was not read",
				s.Source.PathOf(person.ParticipantID), other.ParticipantID, words.Count(held, "item")).
				Hint("leave only this person's files there, and drive again; if they are right, drive with --accept-loss and the person's id")
		}
	}
	return nil
}

// familiar counts what the study knows of a person, and how much of it the snapshot holds.
func (r *round) familiar(s *Snapshot, person storage.Target) (known, held int) {
	if s.Reading == nil {
		stored := r.shelves[person.Target]
		return len(stored), count(s.Items, func(item sources.Item) bool { return s.isOn(stored, item) })
	}
	own := r.belongingsOf(s.Source).own[person.Target]
	return len(own), count(own, func(task *forecasting.Task) bool { return s.Reading.Holds(s.asked(task)) })
}

// foreign counts what the snapshot holds that was the other's, and never its own person's.
func (r *round) foreign(s *Snapshot, person, other storage.Target) int {
	if s.Reading == nil {
		return count(s.Items, func(item sources.Item) bool {
			return s.isOn(r.shelves[other.Target], item) && !s.isOn(r.shelves[person.Target], item)
		})
	}
	_, held := r.familiar(s, other)
	return held
}

func (s *Snapshot) isOn(stored shelf, item sources.Item) bool {
	last, version := stored.latest(s.evidenceID(item))
	return version > 0 && last.Text == item.Text
}

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
