package forecasting

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"memaudit/storage"
	"memaudit/study/input/table"
)

// Observations are each target's events, in time order, and gaps.
type Observations struct {
	events map[string][]storage.Event
	gaps   map[string][]storage.Gap
}

// Observations loads every event and gap.
func (s *State) Observations() (*Observations, error) {
	o := &Observations{map[string][]storage.Event{}, map[string][]storage.Gap{}}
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
}

// until gives a target's events up to and including a time.
func (o *Observations) until(target string, end time.Time) []storage.Event {
	events := o.events[target]
	return events[:sort.Search(len(events), func(i int) bool { return events[i].Time.After(end) })]
}

// window gives the target's events after a task's forecast time and up to its resolution time.
func (o *Observations) window(task *Task) []storage.Event {
	return o.until(task.Target, task.ResolutionTime)[len(o.until(task.Target, task.ForecastTime)):]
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

// unobserved is true for any gap in the window, even if an event was seen:
// scoring only the gaps that showed one would choose tasks by their outcome.
func (o *Observations) unobserved(task *Task) bool {
	return slices.ContainsFunc(o.gaps[task.Target], func(gap storage.Gap) bool {
		return gap.Start.Before(task.ResolutionTime) && gap.End.After(task.ForecastTime)
	})
}

// concerns reads a subject as people type it, since a slip would give the default answer.
func (t *Task) concerns(event storage.Event) bool {
	return t.Detail.Subject == "" || t.Detail.Subject == event.Subject || subjectKey(t.Detail.Subject) == subjectKey(event.Subject)
}

func subjectKey(subject string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(table.Whole(subject))), " "))
}
