package sources

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// The words of a cell that says whether an item is done or cancelled. One status column may serve for both.
var (
	yesWords       = []string{"true", "t", "yes", "y", "1", "1.0", "x", "wahr", "ja", "vrai", "oui"}
	noWords        = []string{"", "false", "f", "no", "n", "0", "0.0", "falsch", "nein", "faux", "non"}
	doneWords      = []string{"done", "complete", "completed", "finished"}
	cancelledWords = []string{"cancelled", "canceled", "deleted", "wontdo"}
	openWords      = []string{
		"open", "new", "todo", "backlog", "active", "pending", "doing", "started", "notstarted", "needsaction", "inprogress", "inprocess",
		"inreview", "waiting", "waitingonsomeoneelse", "waitingonothers", "blocked", "onhold", "deferred",
	}
)

// doneColumns are the names under which to-do apps export what is finished.
var doneColumns = []string{
	"done", "done_at", "complete", "completed", "completed_at", "completed_on", "completed_time", "completed_date", "date_completed",
	"completion_date", "is_completed", "checked", "finished", "status",
}

// readTable refuses a table that marks its finished items elsewhere than the plan says, since they would all read as open.
func (l *List) readTable(path string, file *input.File, source plan.Source, zone *time.Location) (held bool, err error) {
	columns := source.Columns
	var anyDone bool
	var overlooked error
	needed := []string{cmp.Or(columns.Title, "title"), cmp.Or(columns.Due, "due"), columns.ID, columns.Done, columns.Cancelled}
	err = readTable(file, needed, table.Options{Zone: zone, DateOrder: source.DateOrder}, func(row *table.Row) {
		todo := todoOfRow(row, columns, zone)
		if !l.add(path, todo) {
			row.Fault(cmp.Or(columns.ID, "id"), sharedID)
		}
		l.noteAbsentColumns(row, columns)
		held = true
		anyDone = anyDone || todo.Completed
		if anyDone || overlooked != nil || todo.Cancelled {
			return
		}
		if at := slices.IndexFunc(doneColumns, func(name string) bool { return looksDone(row.Optional(name)) }); at >= 0 {
			overlooked = refuse.Because("%s: the column %q marks this item as done, but the source reads that from %q",
				row.Place(), doneColumns[at], cmp.Or(columns.Done, "done")).
				Hint("name the right column for done in the plan's source")
		}
	})
	if err != nil || anyDone {
		return held, err
	}
	return held, overlooked
}

func (l *List) noteAbsentColumns(row *table.Row, columns plan.Columns) {
	for _, field := range [][2]string{{"id", columns.ID}, {"done", columns.Done}, {"cancelled", columns.Cancelled}} {
		if row.HeaderLacks(cmp.Or(field[1], field[0])) && !slices.Contains(l.AbsentColumns, field[0]) {
			l.AbsentColumns = append(l.AbsentColumns, field[0])
		}
	}
}

var wordBreaks = strings.NewReplacer(" ", "", "-", "", "_", "", "'", "", "’", "")

// asWord keeps the sign of a number, so that -1 is no yes.
func asWord(cell string) string {
	if strings.HasPrefix(cell, "-") {
		return cell
	}
	return wordBreaks.Replace(strings.ToLower(cell))
}

func looksDone(cell string) bool {
	at, _, err := table.ParseTime(cell, "")
	return err == nil && !meansNever(at) || errors.Is(err, refuse.AmbiguousDate) ||
		slices.Contains(yesWords, asWord(cell)) || slices.Contains(doneWords, asWord(cell))
}

func todoOfRow(row *table.Row, columns plan.Columns, zone *time.Location) Todo {
	t := Todo{ID: table.Whole(row.Optional(cmp.Or(columns.ID, "id"))), Title: row.Text(cmp.Or(columns.Title, "title"))}
	if t.ID == "" && t.Title == "" {
		row.Fault(cmp.Or(columns.Title, "title"), "missing, and the item has no id")
	}
	if due, _ := cellDeadline(row, cmp.Or(columns.Due, "due"), zone); !meansNever(due) {
		t.Due = due
	}
	t.Completed, t.Done = happened(row, cmp.Or(columns.Done, "done"), doneWords, t.Due, zone)
	t.Cancelled, _ = happened(row, cmp.Or(columns.Cancelled, "cancelled"), cancelledWords, t.Due, zone)
	// A status that says so leaves no doubt, whichever column the plan names.
	for _, name := range []string{cmp.Or(columns.Done, "done"), "status"} {
		t.Cancelled = t.Cancelled || slices.Contains(cancelledWords, asWord(row.Optional(name)))
	}
	return t
}

// happened reads a cell that holds a yes, a no, a status or a time. The deadline's own date counts as in time.
func happened(row *table.Row, name string, statuses []string, due time.Time, zone *time.Location) (bool, time.Time) {
	word := asWord(row.Optional(name))
	if slices.Contains(yesWords, word) || slices.Contains(statuses, word) {
		return true, time.Time{}
	}
	if slices.Contains(slices.Concat(noWords, openWords, doneWords, cancelledWords), word) {
		return false, time.Time{}
	}
	if !isTime(row.Optional(name)) {
		row.Fault(name, "neither a date, a yes or no, nor a status such as Completed, Cancelled or Open")
	}
	at, allDay := cellDeadline(row, name, zone)
	if meansNever(at) {
		return false, time.Time{}
	}
	if allDay && at.In(zone).Format(time.DateOnly) == due.In(zone).Format(time.DateOnly) {
		return true, due
	}
	return true, at
}

// meansNever knows the dates that programs write for "none": year 1, the start of Unix time, and Outlook's 4501.
func meansNever(t time.Time) bool { return t.Year() <= 1970 || t.Year() > 4000 }
