package daily

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/sources"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// The methods of the outcomes that a drive stores. They are published, so they hold none of a person's text.
const (
	byCalendar   = "calendar"
	byList       = "to-do list"
	byTick       = "to-do list, done at no stated time"
	byGone       = "gone from the to-do list"
	byRolled     = "rolled forward on the to-do list"
	byNoSnapshot = "no usable snapshot in time"
)

// finding is what a snapshot says of a task.
type finding struct {
	answer, method string
	// lost is set if the snapshot no longer shows the task at all.
	lost bool
}

// findings answers each task as the snapshot stands.
func (s *Snapshot) findings(tasks []*forecasting.Task) []finding {
	byID := map[string][]sources.Todo{}
	for _, todo := range s.Todos {
		byID[todo.ID] = append(byID[todo.ID], todo)
	}
	found := make([]finding, len(tasks))
	for i, task := range tasks {
		d := task.Detail
		if s.Source.Kind == plan.TodoSource {
			found[i] = todoFinding(s.Source, byID[d.Item], task.ForecastTime, task.ResolutionTime)
			continue
		}
		fate, shown := s.Calendar.Fate(sources.Occurrence{Series: d.Item, Planned: d.Planned, Start: d.Start, End: task.ResolutionTime})
		found[i] = finding{answer: fate, method: byCalendar, lost: !shown}
	}
	return found
}

// todoFinding reads the rows that have a task's id: a repeating item may have one for each deadline.
func todoFinding(source plan.Source, rows []sources.Todo, issued, deadline time.Time) finding {
	if len(rows) == 0 {
		return finding{answer: source.Gone, method: byGone, lost: true}
	}
	todo := rows[0]
	for _, row := range rows {
		if storage.Storable(row.Due).Equal(deadline) {
			todo = row
			break
		}
		if row.Due.After(deadline) && (!todo.Due.After(deadline) || row.Due.Before(todo.Due)) {
			todo = row
		}
	}
	due := storage.Storable(todo.Due)
	inTime := !todo.Done.IsZero() && !todo.Done.After(deadline)
	// What the item's only row says outweighs what a moved date is assumed to mean.
	settled := len(rows) == 1 && (todo.Cancelled || todo.Done.After(deadline))
	switch {
	case len(rows) > 1 && due.Before(deadline): // Only its earlier turns are left.
		return finding{answer: source.Gone, method: byGone, lost: true}
	case due.After(deadline) && inTime && todo.Done.After(issued):
		return finding{answer: "complete", method: byList}
	case due.After(deadline) && !settled:
		return finding{answer: source.Rolled, method: byRolled}
	case todo.Cancelled:
		return finding{answer: "cancel", method: byList}
	case todo.Completed && inTime:
		return finding{answer: "complete", method: byList}
	case todo.Completed && todo.Done.IsZero():
		return finding{answer: "complete", method: byTick}
	}
	return finding{answer: "defer", method: byList}
}

// suspectLoss says why the tasks that a snapshot no longer shows look like a broken export's doing, or is empty.
func (s *Snapshot) suspectLoss(lost []*forecasting.Task, open int) string {
	share := fmt.Sprintf("%d of %s", len(lost), words.Count(open, "open task"))
	if s.lostMost(len(lost), open) {
		return s.Oldest + " has lost " + share
	}
	for _, task := range lost {
		if task.Detail.Files > s.Files {
			return fmt.Sprintf("one of the files %s is missing or has been emptied, and the rest lack %s", s.Source.PathOf(s.Participant), share)
		}
	}
	return ""
}

// lostColumn names an optional column that was there when one of the tasks was issued, and is gone.
func (s *Snapshot) lostColumn(open []*forecasting.Task) string {
	for _, task := range open {
		for _, column := range s.AbsentColumns {
			if !slices.Contains(strings.Fields(task.Detail.AbsentColumns), column) {
				return column
			}
		}
	}
	return ""
}

// lostMost allows for ordinary life. One or two losses are no sign, unless nothing else is left.
func (s *Snapshot) lostMost(lost, open int) bool {
	const fewest, month = 3, 30 * 24 * time.Hour
	// Where the plan gives leaving the list a meaning, a list that is still this long has only had a productive day.
	if lost*2 <= open || s.Source.Gone != "" && len(s.Todos) >= lost {
		return false
	}
	if lost >= fewest {
		return true
	}
	if s.Source.Kind == plan.CalendarSource {
		until := s.Written.Add(month)
		if lost > 1 {
			until = s.Written // The export may leave the past out.
		}
		return len(s.Calendar.Between(s.Written.Add(-month), until)) == 0
	}
	return len(s.Todos) == 0
}
