package sources

import (
	"cmp"
	"slices"
	"time"

	"memaudit/study/input/todoapp"
)

type fileComponent struct {
	component
	file *listFile
}

// todoSeries is a repeating VTODO with its changed turns.
type todoSeries struct {
	parts []*event
	// rows has each part as an item by itself.
	rows map[*event]*todo
}

// addComponents takes a series and its changes for one item. A change whose series is absent stands alone.
func (l *List) addComponents(components []fileComponent) {
	isChange := func(c fileComponent) bool { return c.first("RECURRENCE-ID") != nil }
	series := map[string]*todo{}
	for _, changes := range []bool{false, true} {
		for _, c := range components {
			if isChange(c) != changes {
				continue
			}
			t := l.todoOfComponent(c)
			repeats := c.text("RRULE")+c.text("RDATE") != "" && !changes
			whole := series[t.id]
			switch {
			case t.title == "" && t.id == "":
				l.skip(*cmp.Or(t.doubt, t.doubted(unreadableRow, "it has no title or id", "give it a title")))
			case whole != nil && (changes || repeats && whole.title == t.title):
				l.addPart(whole, c, t)
			case repeats && !t.due.unset():
				t.repeats, series[t.id] = &todoSeries{rows: map[*event]*todo{}}, cmp.Or(whole, t)
				l.addPart(t, c, t)
				l.add(t)
			default:
				l.add(t)
			}
		}
	}
}

func (l *List) addPart(whole *todo, c fileComponent, row *todo) {
	part, err := parseEvent(c.component, zoneOf(l.zone))
	if err != nil {
		doubt := c.doubt(err)
		whole.doubt = cmp.Or(whole.doubt, &doubt)
		return
	}
	whole.repeats.parts, whole.repeats.rows[part] = append(whole.repeats.parts, part), row
	l.sawCompletion = l.sawCompletion || row.state == todoapp.Completed
}

func (l *List) todoOfComponent(c fileComponent) *todo {
	t := &todo{id: c.text("UID"), title: c.text("SUMMARY"), file: c.file, line: c.line}
	done, errDone := c.moment("COMPLETED", zoneOf(l.zone))
	due, errDue := l.deadlineOf(c.component)
	if err := cmp.Or(c.flaw, errDone, errDue); err != nil {
		doubt := c.doubt(err)
		t.doubt = &doubt
		return t
	}
	t.due = due
	if done != nil {
		t.done = when{from: done.instant(), at: done.deadline()}
	}
	status := todoapp.Word(c.text("STATUS"))
	state, known := l.stateOf(status)
	switch {
	case known:
		t.state = state
	case status != "":
		t.doubt = t.doubted(unknownStatus, "STATUS: "+quoted(c.text("STATUS")), teachStatus)
	case done != nil || c.text("PERCENT-COMPLETE") == "100":
		t.state = todoapp.Completed
	}
	return t
}

func (l *List) deadlineOf(c component) (when, error) {
	due, err := c.moment("DUE", zoneOf(l.zone))
	if err != nil {
		return when{}, err
	}
	if due != nil {
		return when{from: due.instant(), at: due.deadline()}, nil
	}
	if c.first("DURATION") == nil {
		return when{}, nil
	}
	start, err := c.moment("DTSTART", zoneOf(l.zone))
	if start == nil || err != nil {
		return when{}, err
	}
	allowed, err := lengthOf(c, *start)
	return atInstant(start.plus(allowed)), err
}

// plannedTodo is a turn of a series as an item, with the start by which its series knows it.
type plannedTodo struct {
	*todo
	planned time.Time
}

// turns gives those that touch a window, by their deadlines.
func (s *todoSeries) turns(from, to time.Time) (turns []plannedTodo) {
	for _, turn := range turnsOf(s.parts, from, to) {
		t := *s.rows[turn.by]
		// What a series says of itself is about its first turn. Its end leaves the others in doubt.
		if t.repeats != nil && !turn.end.Equal(t.due.at) {
			t.done = when{}
			if t.state == todoapp.Completed {
				t.doubt = t.doubted(turnNotShown, "its whole series is marked as done", correctByHand)
			}
		}
		t.title, t.due = turn.title(), when{from: turn.end, at: turn.end}
		if turn.excluded && t.state != todoapp.Completed {
			t.state = todoapp.Cancelled
		}
		t.repeats = nil
		turns = append(turns, plannedTodo{&t, turn.planned})
	}
	slices.SortFunc(turns, func(a, b plannedTodo) int { return a.due.at.Compare(b.due.at) })
	return turns
}

// openTurns are those due in the window. One without an end would hold thousands, and gives only the next.
func (s *todoSeries) openTurns(now, until time.Time) []plannedTodo {
	open := func(until time.Time) []plannedTodo {
		return slices.DeleteFunc(s.turns(now, until), func(t plannedTodo) bool {
			return t.closed() || !t.due.at.After(now) || t.due.at.After(until)
		})
	}
	if !until.IsZero() {
		return open(until)
	}
	for _, days := range []int{8, 64, 800} {
		if next := open(now.AddDate(0, 0, days)); len(next) > 0 {
			return next[:1]
		}
	}
	return nil
}
