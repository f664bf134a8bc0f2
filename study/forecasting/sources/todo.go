package sources

import (
	"bytes"
	"cmp"
	"time"

	"memaudit/study/input"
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
func ReadTodos(paths []string, source plan.Source, zone *time.Location) ([]Todo, error) {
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
				t, err := todoOfComponent(c, zoneOf(zone))
				add(t)
				return err
			})
		}
		return readTodoTable(file, source, zone, add)
	})
	if err != nil {
		return nil, err
	}
	return todos, nil
}

func todoOfComponent(c component, local zone) (t Todo, err error) {
	t = Todo{ID: c.text("UID"), Title: c.text("SUMMARY"), Cancelled: c.hasStatus("CANCELLED")}
	t.Done, err = c.instant("COMPLETED", local)
	if err != nil {
		return t, err
	}
	// A repeating item that has rolled forward is open again, though it may keep the time of its last completion.
	if c.hasStatus("NEEDS-ACTION") || c.hasStatus("IN-PROCESS") {
		t.Done = time.Time{}
	} else {
		t.Completed = c.hasStatus("COMPLETED") || !t.Done.IsZero() || c.text("PERCENT-COMPLETE") == "100"
	}
	due, err := c.moment("DUE", local)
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
	start, err := c.moment("DTSTART", local)
	if start == nil || err != nil {
		return t, err
	}
	allowed, err := lengthOf(c, *start)
	t.Due = start.plus(allowed)
	return t, err
}
