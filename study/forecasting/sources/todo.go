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

// List is one snapshot of a person's to-dos. An ID may come with several deadlines, but with each only once.
type List struct {
	Todos []Todo
	// Files counts those that hold an item.
	Files int
	// AbsentColumns are the optional fields for which a table's header has no column.
	AbsentColumns []string

	source plan.Source
	// position finds an item by its ID and deadline, and first says where each ID was met.
	position map[string]int
	first    map[string]sighting
}

type sighting struct{ path, title string }

// ReadTodos reads tables and VTODO files as one list.
func ReadTodos(paths []string, source plan.Source, zone *time.Location) (*List, error) {
	zone = cmp.Or(zone, time.UTC)
	list := &List{source: source, position: map[string]int{}, first: map[string]sighting{}}
	err := eachFile(paths, source.Encoding, func(path string, file *input.File) error {
		held, err := list.read(path, file, source, zone)
		if held {
			list.Files++
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

func (l *List) read(path string, file *input.File, source plan.Source, zone *time.Location) (held bool, err error) {
	switch head := bytes.ToUpper(file.Head()); {
	case len(head) == 0:
		return false, refuse.Because("%s, line 1: the file is empty", path).Hint("export it again; a list with no items still has its header")
	case !bytes.HasPrefix(head, []byte("BEGIN:")):
		return l.readTable(path, file, source, zone)
	}
	err = readComponents(path, source.Encoding, "VTODO", func(c component) error {
		t, err := todoOfComponent(c, zoneOf(zone))
		held = true
		if err == nil && !l.add(path, t) {
			return c.fault(sharedID)
		}
		return err
	})
	return held, err
}

const sharedID = "another item has this id; give each list a source of its own, or use ids that are unique"

// add refuses an item whose ID is that of another: one with another title, in another file or with the same deadline.
func (l *List) add(path string, t Todo) (ok bool) {
	t.ID = cmp.Or(t.ID, contentID(t.Title, t.Due))
	key := contentID(t.ID, t.Due)
	at, repeated := l.position[key]
	first, known := l.first[t.ID]
	if repeated && l.Todos[at].Title != t.Title || known && first.path != path && first.title != t.Title {
		return false
	}
	if !known {
		l.first[t.ID] = sighting{path, t.Title}
	}
	if !repeated {
		l.position[key], l.Todos = len(l.Todos), append(l.Todos, t)
	} else if !l.Todos[at].Completed && (t.Completed || t.Cancelled) {
		l.Todos[at] = t
	}
	return true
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
