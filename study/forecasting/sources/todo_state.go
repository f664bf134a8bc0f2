package sources

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
)

var (
	yesWords = strings.Fields("true t yes y 1 x wahr ja vrai oui ✓ ✔ ✅")
	noWords  = strings.Fields("false f no n 0 falsch nein faux non")

	// usualWords are the statuses that mean the same in any app, as todoapp.Word spells them.
	usualWords = map[todoapp.State][]string{
		todoapp.Open: strings.Fields(`open new todo backlog active pending doing started notstarted needsaction inprogress inprocess
			inreview waiting waitingonsomeoneelse waitingonothers blocked onhold deferred incomplete`),
		todoapp.Completed: strings.Fields("done complete completed finished"),
		todoapp.Cancelled: strings.Fields("cancelled canceled deleted wontdo abandoned dropped"),
		todoapp.Replaced:  strings.Fields("replaced superseded"),
	}
)

// usualDone are the names under which homemade lists say what is finished.
var usualDone = strings.Fields(`done done_at complete completed completed_at completed_on completed_time completed_date date_completed
	completion_date is_completed checked finished`)

func isYes(word string) bool { return slices.Contains(yesWords, word) }

// cell is empty for a field that has no name.
func cell(row *table.Row, name string) string {
	if name == "" {
		return ""
	}
	return row.Optional(name)
}

// stateField is a field that says where an item stands: by a word, by a yes or no, or by a time.
type stateField struct {
	todoapp.Time
	// means is what a yes or a time says.
	means todoapp.State
	// wordsOnly is for a status that nobody has vouched for, in which 1 could mean anything.
	wordsOnly bool
	// aside is for a column that merely has a usual name, beside one that the plan names. What is not understood in it is left alone.
	aside bool
}

// stateOf looks a status up in the plan's words, and then in the usual ones.
func (l *List) stateOf(word string) (state todoapp.State, known bool) {
	if state, known = l.taught[word]; known {
		return state, true
	}
	for state, words := range usualWords {
		if slices.Contains(words, word) {
			return state, true
		}
	}
	return todoapp.Open, false
}

// readState sets an item's state and its time of completion, or gives what it cannot understand.
func (r *listReader) readState(row *table.Row, t *todo) *Doubt {
	var saidOpen, saidDone bool
	for _, field := range r.states {
		text := cell(row, field.Field)
		word := todoapp.Word(text)
		state, known := r.list.stateOf(word)
		if own, isOwn := r.app.Words[word]; isOwn && !known && slices.ContainsFunc(r.app.Status, sameName(field.Field)) {
			state, known = own, true
		}
		switch {
		case word == "":
			continue
		case known:
		case isYes(word) && !field.wordsOnly:
			state = field.means
		case slices.Contains(noWords, word) && !field.wordsOnly:
		case isWhen(text) && !field.wordsOnly:
			at := readWhen(row, field.Time, r.list.zone)
			if field.means == todoapp.Cancelled && !at.unset() {
				t.state = max(t.state, todoapp.Cancelled)
			} else if t.done.unset() {
				t.done = at
			}
			continue
		case field.aside:
			continue
		default:
			return t.doubted(unknownStatus, field.Field+": "+quoted(text), teachStatus)
		}
		t.state = max(t.state, state)
		if field.means == todoapp.Completed {
			saidOpen, saidDone = saidOpen || state == todoapp.Open, saidDone || state == todoapp.Completed
		}
	}
	switch {
	case t.state == todoapp.Completed && saidOpen && saidDone:
		return t.doubted(statusesDisagree, "", "mend it in the app")
	case t.state == todoapp.Open && !saidOpen && !t.done.unset():
		t.state = todoapp.Completed
	case t.state == todoapp.Open && isYes(todoapp.Word(cell(row, r.app.Deleted))):
		t.state = todoapp.Cancelled
	}
	r.sharpen(row, t)
	return nil
}

// sharpen takes the last change for the time of a completion that has only a day, if it was on that day by either clock.
// Microsoft does not say whose day it gives.
func (r *listReader) sharpen(row *table.Row, t *todo) {
	if t.state != todoapp.Completed || !t.done.wholeDay() {
		return
	}
	touched, zoned, _ := table.ParseTime(cell(row, r.app.Touched), "")
	date := t.done.at.In(r.list.zone).Format(time.DateOnly)
	if zoned && (touched.UTC().Format(time.DateOnly) == date || touched.In(r.list.zone).Format(time.DateOnly) == date) {
		t.done = atInstant(touched)
	}
}

// isWhen is true of what is meant as a time, and false of a small number.
func isWhen(text string) bool {
	_, isUnix := unixTime(text)
	return isUnix || len(text) >= len("46000") && isTime(bracketedZone.ReplaceAllString(text, ""))
}

// stateFields are those of the plan, then those of the app.
func (r *listReader) stateFields() (fields []stateField) {
	columns := r.list.source.Columns
	add := func(field stateField) {
		listed := slices.ContainsFunc(fields, func(other stateField) bool { return sameName(field.Field)(other.Field) })
		if field.Field != "" && !listed {
			field.means = cmp.Or(field.means, todoapp.Completed)
			fields = append(fields, field)
		}
	}
	add(stateField{Time: overridden(columns.Done, r.app.Done)})
	add(stateField{Time: todoapp.Time{Field: columns.Cancelled}, means: todoapp.Cancelled})
	add(stateField{Time: r.app.Done})
	for _, name := range r.app.Status {
		add(stateField{Time: todoapp.Time{Field: name}})
	}
	if r.app.Homemade {
		for _, name := range usualDone {
			add(stateField{Time: todoapp.Time{Field: name}, aside: columns.Done != ""})
		}
		add(stateField{Time: todoapp.Time{Field: "cancelled"}, means: todoapp.Cancelled, aside: columns.Cancelled != ""})
		add(stateField{Time: todoapp.Time{Field: "status"}, wordsOnly: true})
	}
	return fields
}
