package forecasting

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"memaudit/storage"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Observations are each target's events and gaps, in time order.
type Observations struct {
	events   map[string][]storage.Event
	gaps     map[string][]storage.Gap
	gapLimit float64
}

// Observations loads every event and gap.
func (s *State) Observations() (*Observations, error) {
	o := &Observations{map[string][]storage.Event{}, map[string][]storage.Gap{}, s.Plan.GapLimit()}
	err := cmp.Or(
		storage.Each(s.Reader, func(row *storage.Event) error {
			o.events[row.Target] = append(o.events[row.Target], *row)
			return nil
		}),
		storage.Each(s.Reader, func(row *storage.Gap) error {
			o.gaps[row.Target] = append(o.gaps[row.Target], *row)
			return nil
		}),
	)
	o.sort()
	return o, err
}

func (o *Observations) sort() {
	for _, events := range o.events {
		slices.SortStableFunc(events, func(a, b storage.Event) int { return a.Time.Compare(b.Time) })
	}
	for _, gaps := range o.gaps {
		slices.SortFunc(gaps, func(a, b storage.Gap) int { return a.Start.Compare(b.Start) })
	}
}

// between takes events in time order, and gives those after from and up to to.
func between(events []storage.Event, from, to time.Time) []storage.Event {
	events = events[sort.Search(len(events), func(i int) bool { return events[i].Time.After(from) }):]
	return events[:sort.Search(len(events), func(i int) bool { return events[i].Time.After(to) })]
}

// window gives the target's events after a task's forecast time and up to its resolution time.
func (o *Observations) window(task *Task) []storage.Event {
	return between(o.events[task.Target], task.ForecastTime, task.ResolutionTime)
}

// answer applies the task's rules to its window. It is empty if no rule is met.
func (o *Observations) answer(task *Task) string {
	window := o.window(task)
	for _, rule := range task.Type.Rules {
		for _, event := range window {
			if task.concerns(event) && rule.Meets(event.Kind, event.Value, event.Time.Sub(task.ForecastTime)) {
				return rule.Answer
			}
		}
	}
	return ""
}

func (t *Task) meetsRule(event storage.Event) bool {
	return slices.ContainsFunc(t.Type.Rules, func(rule plan.Rule) bool { return rule.Meets(event.Kind, event.Value, event.Time.Sub(t.ForecastTime)) })
}

// mayAnswer reports whether an event would answer the task, if only it said what it is about. Once the same event has been
// loaded with a subject or a task, that is known.
func (o *Observations) mayAnswer(task *Task) bool {
	window := o.window(task)
	isBare := func(event storage.Event) bool { return event.TaskID == "" && subjectKey(event.Subject) == "" }
	return slices.ContainsFunc(window, func(event storage.Event) bool {
		return isBare(event) && task.meetsRule(event) && !slices.ContainsFunc(window, func(again storage.Event) bool {
			return !isBare(again) && again.Time.Equal(event.Time) && again.Kind == event.Kind
		})
	})
}

// unobserved is true where gaps cover too much of the window, even if an event was seen:
// scoring only the gaps that showed one would choose tasks by their outcome.
func (o *Observations) unobserved(task *Task) bool {
	if !task.needsObserver() {
		return false
	}
	var covered time.Duration
	reached := task.ForecastTime
	for _, gap := range o.gaps[task.Target] {
		from, to := slices.MaxFunc([]time.Time{gap.Start, reached}, time.Time.Compare), gap.End
		if to.After(task.ResolutionTime) {
			to = task.ResolutionTime
		}
		if to.After(from) {
			covered, reached = covered+to.Sub(from), to
		}
	}
	return covered.Seconds()/task.ResolutionTime.Sub(task.ForecastTime).Seconds() > o.gapLimit
}

// needsObserver is false where the answer stands in a calendar or a list, whether or not any device was on.
func (t *Task) needsObserver() bool {
	if t.Detail.Source != "" {
		return t.Detail.Heard
	}
	return t.TaskType != plan.Source{Kind: plan.CalendarSource}.TaskType()
}

// concerns goes by an event's task id if it has one. It reads a subject as people type it, since a slip would give the default answer.
func (t *Task) concerns(event storage.Event) bool {
	if event.TaskID != "" {
		return event.TaskID == t.Detail.TaskID
	}
	return t.Detail.Subject == "" || t.Detail.Subject == event.Subject || subjectKey(t.Detail.Subject) == subjectKey(event.Subject)
}

func subjectKey(subject string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(table.Whole(subject))), " "))
}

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
			if named := s.byID[event.TaskID]; named != nil {
				key = named.matter()
			}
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
		if answeredBetween(task, s.Plan.TaskType(task.TaskType), events[key], since, task.ForecastTime) {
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
func answeredBetween(task *Task, taskType *plan.TaskType, events []storage.Event, from, to time.Time) bool {
	for _, event := range between(events, from, to) {
		for _, rule := range taskType.Rules {
			if task.concerns(event) && rule.Answer != taskType.Default && rule.Meets(event.Kind, event.Value, 0) {
				return true
			}
		}
	}
	return false
}
