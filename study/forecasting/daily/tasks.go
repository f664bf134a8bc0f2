package daily

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// spoken is how a question writes a time, in the participant's zone.
const spoken = "Monday 2 January 2006, 15:04"

// Tasks picks the tasks that the snapshot gives at a time, whatever its age and whatever is issued already.
func (s *Snapshot) Tasks(now time.Time) (tasks []forecasting.SourcedTask) {
	until := now.Add(s.Source.Lead.Duration())
	if s.Source.Kind == plan.CalendarSource {
		for _, o := range s.Calendar.Between(now, until) {
			if !o.Start.After(now) {
				continue
			}
			end := o.End
			if end.Before(o.Start) {
				end = o.Start
			}
			series := o.Series
			if o.Planned.IsZero() {
				series = seriesByTitle(o.Title)
			}
			tasks = append(tasks, s.task(end, storage.TaskDetail{
				Subject: o.Title, Item: o.Series, Series: series, Planned: storage.Storable(o.Planned), Start: storage.Storable(o.Start),
				Question: fmt.Sprintf("Will this event, set for %s, stay on the calendar as planned?", o.Start.In(s.Zone).Format(spoken)),
			}))
		}
	}
	for _, todo := range s.Todos {
		if todo.Completed || todo.Cancelled || !todo.Due.After(now) || s.Source.Lead != "" && todo.Due.After(until) {
			continue
		}
		tasks = append(tasks, s.task(todo.Due, storage.TaskDetail{
			Subject: todo.Title, Item: todo.ID, Series: seriesByTitle(todo.Title), Planned: storage.Storable(todo.Due),
			Question: fmt.Sprintf("Will this to-do be done by %s?", todo.Due.In(s.Zone).Format(spoken)),
		}))
	}
	return tasks
}

// seriesByTitle lets the routine baseline see what a forecaster sees: that "Pay rent" comes again, whatever id the app gives it.
// Otherwise a forecaster that only replays each title's past would be credited with beating routine.
func seriesByTitle(title string) string { return strings.Join(words.Split(title), " ") }

// task names a task by its source, participant and occurrence, so that no later drive issues it again.
func (s *Snapshot) task(resolution time.Time, detail storage.TaskDetail) forecasting.SourcedTask {
	detail.Source, detail.Files = s.Source.Name(), s.Files
	detail.AbsentColumns, detail.Series = strings.Join(s.AbsentColumns, " "), cmp.Or(detail.Series, detail.Item)
	detail.TaskID = string(s.Source.Kind) + "-" + digest(detail.Source, s.Participant, detail.Item, storage.FormatTime(detail.Planned))
	return forecasting.SourcedTask{Participant: s.Participant, TaskType: s.Source.TaskType(), ResolutionTime: resolution, Detail: detail}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
