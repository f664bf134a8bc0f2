package forecasting

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// matter is one subject of one person.
type matter struct{ target, subject string }

func (t *Task) matter() matter { return matter{t.Target, subjectKey(t.Detail.Subject)} }

// warnOfSettledTasks names the tasks being issued that an event has answered already.
func (s *State) warnOfSettledTasks(c *change) error {
	observed, err := s.Observations()
	if err != nil || len(observed.events) == 0 {
		return err
	}
	fresh := slices.DeleteFunc(slices.Collect(maps.Values(s.byID)), func(t *Task) bool { return t.Op != 0 })
	s.warnOfEarlyEvents(c, observed, fresh)
	return nil
}

// warnOfEarlyEvents names the tasks whose answer came before their forecast time, where no rule looks.
// An event up to the end of an earlier task on the same subject is taken to be that task's.
func (s *State) warnOfEarlyEvents(c *change, observed *Observations, tasks []*Task) {
	events, ends := map[matter][]storage.Event{}, map[matter][]time.Time{}
	for target, list := range observed.events {
		for _, event := range list {
			key := matter{target, subjectKey(event.Subject)}
			events[key] = append(events[key], event)
		}
	}
	for _, task := range s.byID {
		key := task.matter()
		ends[key] = append(ends[key], task.ResolutionTime)
	}
	for _, times := range ends {
		slices.SortFunc(times, time.Time.Compare)
	}
	var ids []string
	for _, task := range slices.SortedFunc(slices.Values(tasks), func(a, b *Task) int { return cmp.Compare(a.Number, b.Number) }) {
		key, since := task.matter(), time.Time{}
		if earlier, _ := slices.BinarySearchFunc(ends[key], task.ResolutionTime, time.Time.Compare); earlier > 0 {
			since = ends[key][earlier-1]
		}
		if answeredBetween(s.Plan.TaskType(task.TaskType), events[key], since, task.ForecastTime) {
			ids = append(ids, task.Detail.TaskID)
		}
	}
	if len(ids) > 0 {
		c.warn("an event that would answer %s came before the forecast time, so it does not count, and the default answer "+
			"holds unless another follows: %s; if that is wrong, `memaudit forecast correct` can mark it unobserved once it is resolved",
			words.Count(len(ids), "task"), words.List(ids))
	}
}

// answeredBetween takes events in time order, and looks after from and up to to.
func answeredBetween(taskType *plan.TaskType, events []storage.Event, from, to time.Time) bool {
	first := sort.Search(len(events), func(i int) bool { return events[i].Time.After(from) })
	for _, event := range events[first:] {
		if event.Time.After(to) {
			break
		}
		for _, rule := range taskType.Rules {
			if rule.Answer != taskType.Default && rule.Meets(event.Kind, event.Value, 0) {
				return true
			}
		}
	}
	return false
}
