package sources

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// Todo is an item of a to-do list. Due is zero without a deadline, and Done where the list does not say when.
type Todo struct {
	ID, Title            string
	Due, Done            time.Time
	Completed, Cancelled bool
}

// ReadTodos reads tables and VTODO files as one list. An ID may come with several deadlines, but with each only once.
func ReadTodos(paths []string, columns plan.Columns, zone *time.Location) ([]Todo, error) {
	zone = cmp.Or(zone, time.UTC)
	var todos []Todo
	seen := map[string]int{}
	add := func(t Todo) {
		t.ID = cmp.Or(t.ID, contentID(t.Title, t.Due))
		key := contentID(t.ID, t.Due)
		i, repeated := seen[key]
		if !repeated {
			seen[key] = len(todos)
			todos = append(todos, t)
		} else if !todos[i].Completed && (t.Completed || t.Cancelled) {
			todos[i] = t
		}
	}
	err := eachFile(paths, func(path string, file *input.File) error {
		head := bytes.ToUpper(file.Head())
		switch {
		case len(head) == 0:
			return refuse.Because("%s, line 1: the file is empty", path).Hint("export it again; a list with no items still has its header")
		case bytes.HasPrefix(head, []byte("BEGIN:")):
			return readComponents(path, "VTODO", func(c component) error {
				t, err := todoOfComponent(c, zone)
				add(t)
				return err
			})
		}
		needed := []string{cmp.Or(columns.Title, "title"), cmp.Or(columns.Due, "due"), columns.ID, columns.Done, columns.Cancelled}
		return readTable(file, needed, zone, func(row *table.Row) { add(todoOfRow(row, columns, zone)) })
	})
	if err != nil {
		return nil, err
	}
	return todos, nil
}

func todoOfRow(row *table.Row, columns plan.Columns, zone *time.Location) Todo {
	t := Todo{ID: table.Whole(row.Optional(cmp.Or(columns.ID, "id"))), Title: row.Text(cmp.Or(columns.Title, "title"))}
	if t.ID == "" && t.Title == "" {
		row.Fault(cmp.Or(columns.Title, "title"), "missing, and the item has no id")
	}
	t.Due, _ = cellDeadline(row, cmp.Or(columns.Due, "due"), zone)
	t.Completed, t.Done = happened(row, cmp.Or(columns.Done, "done"), t.Due, zone)
	t.Cancelled, _ = happened(row, cmp.Or(columns.Cancelled, "cancelled"), t.Due, zone)
	return t
}

// happened reads a cell that holds a yes, a no or a time. The deadline's own date counts as in time.
func happened(row *table.Row, name string, due time.Time, zone *time.Location) (bool, time.Time) {
	switch strings.ToLower(row.Optional(name)) {
	case "true", "t", "yes", "y", "1", "1.0", "x", "wahr", "ja", "vrai", "oui":
		return true, time.Time{}
	case "", "false", "f", "no", "n", "0", "0.0", "falsch", "nein", "faux", "non":
		return false, time.Time{}
	}
	at, allDay := cellDeadline(row, name, zone)
	if allDay && at.In(zone).Format(time.DateOnly) == due.In(zone).Format(time.DateOnly) {
		return true, due
	}
	return true, at
}

func todoOfComponent(c component, zone *time.Location) (t Todo, err error) {
	t = Todo{ID: c.text("UID"), Title: c.text("SUMMARY"), Cancelled: c.hasStatus("CANCELLED")}
	t.Done, err = c.instant("COMPLETED", zone)
	if err != nil {
		return t, err
	}
	// A repeating item that has rolled forward is open again, though it may keep the time of its last completion.
	if c.hasStatus("NEEDS-ACTION") || c.hasStatus("IN-PROCESS") {
		t.Done = time.Time{}
	} else {
		t.Completed = c.hasStatus("COMPLETED") || !t.Done.IsZero() || c.text("PERCENT-COMPLETE") == "100"
	}
	due, err := c.moment("DUE", zone)
	if err != nil {
		return t, err
	}
	if due != nil {
		t.Due = due.deadline()
		return t, nil
	}
	if c.first("DURATION") == nil {
		return t, nil
	}
	start, err := c.moment("DTSTART", zone)
	if start == nil || err != nil {
		return t, err
	}
	allowed, err := lengthOf(c, *start)
	t.Due = start.plus(allowed)
	return t, err
}
