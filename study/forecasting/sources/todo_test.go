package sources

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

var (
	newYork, _ = time.LoadLocation("America/New_York")
	// listDay is when the tasks of these tests are issued.
	listDay = time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC)
)

// listOf reads files that are numbered from 0. An empty text is a file that is missing.
func listOf(t *testing.T, folder string, source plan.Source, texts ...string) (*List, error) {
	t.Helper()
	var paths []string
	for i, text := range texts {
		if text != "" {
			paths = append(paths, filepath.Join(folder, fmt.Sprint(i)))
			if err := os.WriteFile(paths[len(paths)-1], []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	return ReadTodos(paths, source, newYork)
}

func TestEachAppsSample(t *testing.T) {
	const (
		permit = "Renew the permit, 10 Mar 2027, open"
		rung   = ", done 9 Mar 2027 15:15 EST"
		onDate = "Ring Zoë, 9 Mar 2027" + rung
		atFive = "Ring Zoë, 9 Mar 2027 17:00 EST"
		gate   = "Oil the gate, 13 Mar 2027, cancelled"
		attic  = "Sort the attic, , open"
	)
	covered := map[todoapp.Name]bool{todoapp.Other: true}
	for file, want := range map[string][]string{
		"google-tasks.json":   {"Google Tasks", permit, onDate, gate, attic},
		"google-takeout.json": {"Google Tasks", permit, onDate, attic},
		"microsoft-todo.json": {"Microsoft To Do", permit, onDate, attic},
		"todoist.json":        {"Todoist (JSON)", permit, atFive + rung, gate, attic},
		"todoist.csv":         {"Todoist (CSV)", permit, atFive + ", open", "Oil the gate, , not understood", attic},
		"ticktick.csv":        {"TickTick (backup)", permit, atFive + rung, gate, attic},
		"ticktick.json":       {"TickTick (JSON)", permit, atFive + rung, attic},
		"taskwarrior.json":    {"Taskwarrior", permit, atFive + rung, gate, attic},
		"things.json":         {"Things", permit, onDate, gate, attic},
		"notion.csv":          {"Notion", permit, atFive + ", done", "Oil the gate, 13 Mar 2027 09:00 EST, replaced", attic},
		"asana.csv":           {"Asana (CSV)", permit, "Ring Zoë, 9 Mar 2027, done 9 Mar 2027", attic},
		"asana.json":          {"Asana (JSON)", permit, attic, atFive + rung},
		"omi.json":            {"Omi's action items", "Renew the permit, 10 Mar 2027 23:59 EST, open", atFive + rung, attic},
	} {
		var source plan.Source
		for range 2 { // Known by its fields, and then by name.
			list, err := ReadTodos([]string{filepath.Join("testdata", "lists", file)}, source, newYork)
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			got := list.Apps()
			for _, item := range list.todos {
				got = append(got, item.title+", "+item.due.inWords(newYork)+", "+item.inWords(newYork))
			}
			if !slices.Equal(got, want) || !list.Offer(listDay, time.Time{}).Accounted() {
				t.Errorf("%s: got %q", file, got)
			}
			source.App = list.files[0].app.Name
		}
		covered[source.App] = true
	}
	if len(covered) != len(todoapp.Names()) {
		t.Errorf("only these have a sample: %v", covered)
	}
}

// story is a list on the day of issue and after the deadlines. Several files are separated by ===.
type story struct {
	name          string
	source        plan.Source
	before, after string
	// want has each task's answer or doubt, after the doubts of the day of issue.
	want []string

	lossAccepted, sawCompletion, noMemo bool
}

func is[S ~string](results ...S) (want []string) {
	for _, result := range results {
		want = append(want, string(result))
	}
	return want
}

func (s story) check(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	before, err := listOf(t, folder, s.source, strings.Split(s.before, "===")...)
	if err != nil {
		t.Fatalf("%s: %v", s.name, err)
	}
	offer := before.Offer(listDay, listDay.AddDate(0, 0, 4))
	var got []string
	for _, doubt := range offer.Doubts {
		got = append(got, string(doubt.Cause))
		if doubt.File == "" || doubt.Line == 0 || doubt.Remedy == "" {
			t.Errorf("%s: this names no place or remedy: %s", s.name, doubt)
		}
	}
	var due []Asked
	for _, c := range offer.Candidates {
		if s.noMemo {
			c.Memo = ""
		}
		due = append(due, Asked{Candidate: c, Issued: listDay, SawCompletion: s.sawCompletion})
	}
	after := before
	if s.after != "" {
		if after, err = listOf(t, folder, s.source, strings.Split(s.after, "===")...); err != nil {
			t.Fatalf("%s: %v", s.name, err)
		}
	}
	for _, found := range after.Find(due, s.lossAccepted) {
		if found.Doubt != nil {
			found.Answer += string(found.Doubt.Cause)
		}
		got = append(got, found.Answer)
	}
	if !slices.Equal(got, s.want) || !offer.Accounted() {
		t.Errorf("%s: got %q, want %q, of %+v", s.name, got, s.want, offer)
	}
}

// The plan's answers are given odd names here, to show which rule gave them.
var answering = plan.Source{Gone: "gone", Rolled: "rolled"}

const (
	listHeader = "id,title,due,done,status\n"
	rentOpen   = "r,Rent,2027-03-10 17:00,,\n"
	oldDone    = "o,Old,2027-03-01,2027-03-01,\n"
)

func TestWhatARowShows(t *testing.T) {
	for rows, want := range map[string]Cause{
		"r,Rent,2027-03-10 17:00,1-,": unknownStatus,
		",Rent,soon,,":                unreadableDeadline,
		rentOpen:                      deferred,
		"r,Rent,2027-03-10 17:00,2027-03-10 17:00,":                 Complete,
		"r,Rent,2027-03-10 17:00,2027-03-10 17:01,":                 deferred,
		"r,Rent,2027-03-10 17:00,2027-03-10,":                       Complete,
		"r,Rent,2027-03-10 17:00,1804690800,":                       Complete,
		"r,Rent,2027-03-10 17:00,x,":                                Complete,
		"r,Rent,2027-03-10 17:00,0001-01-01T00:00:00Z,":             deferred,
		"r,Rent,2027-03-10 17:00,2027-03-09,Cancelled":              canceled,
		"r,Rent,2027-03-10 17:00,,Replaced":                         replaced,
		"r,Rent,2027-03-10 17:00,2027-03-09,-1":                     unknownStatus,
		"r,Rent,2027-03-10 17:00,,1":                                unknownStatus,
		"r,Rent,2027-03-10 17:00,no,Done":                           statusesDisagree,
		"r,Rent,2027-03-10 17:00,2027-03-09,Open":                   statusesDisagree,
		"r,Rent,2027-03-10 17:00,03/04/2027,":                       ambiguousDate,
		"r,Rent,soon,,":                                             unreadableDeadline,
		"r,Rent,,,":                                                 deferred,
		"r,Rent,2027-03-17,,":                                       "rolled",
		"r,Rent,2027-03-17,2027-03-03,":                             "rolled",
		"r,Rent,2027-03-17,2027-03-10 09:00,Open":                   Complete,
		"r,Rent,2027-03-17,2027-03-11,":                             deferred,
		"r,Rent,2027-03-17,,Cancelled":                              canceled,
		"r,Rent,2027-03-17,,\nr,Rent,2027-03-10 17:00,,Cancelled":   canceled,
		"r,Rent,2027-03-03,2027-03-03,":                             "gone",
		rentOpen + "r,Rent,2027-03-10 17:00,x,":                     Complete,
		"r,Pay the rent,2027-03-10 17:00,x,":                        Complete,
		"s,Rent,2027-03-10 17:00,x,\nr,Sweep,2027-03-10 17:00,,":    cannotTellApart,
		"s,Rent,2027-03-17,,\nr,Sweep,2027-03-10 17:00,,":           cannotTellApart,
		"s,Rent,2027-03-17,,":                                       "gone",
		"s,Sweep,2027-03-17,,":                                      "gone",
		"r,Rent, and rates,2027-03-10 17:00,,Open":                  mayBeUnread,
		"r,Rent,2027-03-10 17:00,x,\ns,Soap, blue,2027-03-17,,Open": Complete,
	} {
		story{name: rows, source: answering, before: listHeader + rentOpen, after: listHeader + rows + "\n", want: is(want)}.check(t)
	}
}

func TestDeferNeedsAListThatCanShowACompletion(t *testing.T) {
	open, bare := listHeader+rentOpen, "id,title,due\nr,Rent,2027-03-10 17:00\n"
	for _, s := range []story{
		{name: "none so far", before: open, want: is(noCompletionsSeen)},
		{name: "one today", before: open + oldDone, want: is(deferred)},
		{name: "one earlier", before: open, sawCompletion: true, want: is(deferred)},
		{name: "gone has an answer", source: answering, before: bare, want: is(deferred)},
		{name: "an app that keeps them", before: `[{"uuid":"r","description":"Rent","status":"pending","due":"20270310T120000Z"}]`, want: is(deferred)},
		{name: "an app that drops them", before: `{"results":[{"id":"r","content":"Rent","checked":false,"due":{"date":"2027-03-10"}}]}`, want: is(noCompletionsSeen)},
		{name: "an app asked for too few fields", before: `{"data":[{"gid":"r","name":"Rent","due_on":"2027-03-10"}]}`, want: is(noCompletionsSeen)},
		{name: "a column in another language", before: "title,due,Fait\nRent,2027-03-10,\n", after: "title,due,Fait\nRent,2027-03-10,x\n", want: is(noCompletionsSeen)},
		{
			name: "a key that no record has", source: plan.Source{Columns: plan.Columns{Done: "ended"}}, want: is(noCompletionsSeen),
			before: `{"title":"Rent","due":"2027-03-10"}`, after: `{"title":"Rent","due":"2027-03-10","shut":"2027-03-09"}`,
		},
		{
			name: "a usual column that the plan does not name", want: is(Complete),
			before: "title,due,Completed at\nRent,2027-03-10,\n", after: "title,due,Completed at\nRent,2027-03-10,2027-03-09\n",
		},
		{name: "a lost column", source: answering, before: open, after: bare, want: is(columnLost)},
		{name: "a lost column, vouched for", source: answering, before: open, after: bare, lossAccepted: true, want: is(deferred)},
		{name: "a lost column, and an old task", before: open, after: bare, sawCompletion: true, noMemo: true, want: is(noCompletionsSeen)},
	} {
		s.check(t)
	}
}

func TestWhatAbsenceShows(t *testing.T) {
	one := listHeader + rentOpen
	three := one + "s,Soap,2027-03-10,,\nt,Tax,2027-03-10,,\n"
	for _, s := range []story{
		{name: "no answer for gone", before: one, after: listHeader + oldDone, want: is(leftTheList)},
		{name: "no answer for rolled", before: one, after: listHeader + "r,Rent,2027-03-17,,\n", want: is(movedLater)},
		{name: "the only item", source: answering, before: one, after: listHeader, want: is("gone")},
		{name: "the only item, of an old task", source: answering, before: one, after: "[]", noMemo: true, want: is("gone")},
		{name: "Google's empty list", source: answering, before: one, after: `{"kind":"tasks#tasks","etag":"e"}`, want: is("gone")},
		{name: "three at once", source: answering, before: three, after: listHeader, want: is(listEmptied, listEmptied, listEmptied)},
		{
			name: "gone is for another app", source: plan.Source{Gone: Complete}, want: is(goneUnfinished),
			before: `[{"uuid": "u-1", "description": "Post", "status": "pending", "entry": "20270301T100000Z", "due": "20270310T170000Z"}]`,
			after:  `[{"uuid": "u-2", "description": "Old", "status": "completed", "entry": "20270301T100000Z", "end": "20270302T170000Z"}]`,
		},
		{name: "three, vouched for", source: answering, before: three, after: listHeader, lossAccepted: true, want: is("gone", "gone", "gone")},
		{name: "three, and one is left", source: answering, before: three, after: listHeader + oldDone, want: is("gone", "gone", "gone")},
		{name: "its file", source: answering, before: one + "===" + listHeader, after: "===" + listHeader + oldDone, want: is(listFileMissing)},
		{name: "another file", source: answering, before: one + "===" + listHeader, after: listHeader, want: is("gone")},
	} {
		s.check(t)
	}
}

func TestIdentity(t *testing.T) {
	const sweep, post = "Sweep,2027-03-10,,\n", "Post,2027-03-10,,\n"
	for _, s := range []story{
		{name: "renumbered", before: "1," + post + "2," + sweep, after: "1," + sweep + "0,Post,2027-03-10,x,\n", want: is(Complete, deferred)},
		{name: "renumbered, as one leaves", before: "1," + post + "2," + sweep, after: "1," + sweep, want: is("gone", deferred)},
		{name: "ids that swap", before: "a," + post + "b," + sweep, after: "a," + sweep + "b,Post,2027-03-10,x,\n", want: is(Complete, deferred)},
		{name: "a number used again", before: "1," + post, after: "1,Tax,2027-04-01,,\n", want: is(idReused)},
		{name: "a number used again for that day", before: "1," + post, after: "1," + sweep, want: is(idReused)},
		{name: "renamed", before: "1," + post, after: "1,Post it,2027-03-10,x,\n", want: is(Complete)},
		{name: "twins", before: "a," + post + "b," + post, after: "b," + post, want: is("gone", deferred)},
		{name: "numbered twins", before: "1," + post + "2," + post, after: "1," + post, want: is(cannotTellApart, cannotTellApart)},
		{name: "no id, and moved", before: "," + post, after: ",Post,2027-03-17,,\n", want: is(movedOrRepeated)},
		{name: "no id, and its next turn was there", before: "," + post + ",Post,2027-03-17,,\n", after: ",Post,2027-03-17,,\n", want: is("gone")},
		{name: "no id, and two rows", before: "," + post, after: "," + post + ",Post,2027-03-10,x,\n", want: is(rowsDisagree)},
		{name: "two files count from 1", before: "1," + post + "===" + listHeader + "1," + sweep, want: is(deferred, deferred)},
	} {
		s.source, s.before = answering, listHeader+s.before
		if s.after != "" {
			s.after = listHeader + s.after
		}
		s.check(t)
	}
}

func TestDeadlinesThatNeedAKeyOrCostTheirItem(t *testing.T) {
	const midnight = "title,due,done\nRent,2027-03-10T00:00:00Z,"
	const later = midnight + "2027-03-10T15:00:00Z\n"
	const dayOrMonth = "title,due,done\nRent,10/03/2027,no\nOld,2027-03-01,yes\n"
	const odd = "title,due,Status\nRent,2027-03-10,Offen\nSoap,every day,Open\nTax,2027-03-10 09:00 (CET),Open\nOld,whenever,Done\n"
	taught := plan.Source{Statuses: plan.Statuses{Open: []string{"offen"}}}
	for _, s := range []story{
		{name: "midnights", before: midnight + "\n", want: is(ambiguousMidnight)},
		{name: "midnights are dates", source: plan.Source{MidnightUTC: plan.MidnightIsDate}, before: midnight + "\n", after: later, want: is(Complete)},
		{name: "midnights are times", source: plan.Source{MidnightUTC: plan.MidnightIsTime}, before: midnight + "\n", after: later, want: is(deferred)},
		{name: "day or month", before: dayOrMonth, want: is(ambiguousDate)},
		{name: "day first", source: plan.Source{DateOrder: table.DayFirst}, before: dayOrMonth, want: is(deferred)},
		{name: "odd cells", before: odd, want: is(unknownStatus, unreadableDeadline, unreadableDeadline)},
		{name: "a status from the plan", source: taught, before: odd, want: is(unreadableDeadline, unreadableDeadline, deferred)},
		{
			name: "a date that could be either day", want: is(unreadableDeadline),
			before: `[{"id":"r","title":"Rent","status":"notStarted","dueDateTime":{"dateTime":"2027-03-09T15:00:00","timeZone":"UTC"}}]`,
		},
		{
			name: "fields within fields", source: plan.Source{Columns: plan.Columns{Title: "what.text", Due: "plan.by", Done: "plan.met"}},
			before: `{"a":{"b":[{"what":{"text":"Rent"},"plan":{"by":"2027-03-10"}}]}}`, want: is(Complete),
			after: `{"a":{"b":[{"what":{"text":"Rent"},"plan":{"by":"2027-03-10","met":true}}]}}`,
		},
	} {
		s.check(t)
	}
}

func TestAPlansColumnsKeepWhatIsKnownOfTheApp(t *testing.T) {
	google := func(rest string) string {
		return `{"items":[{"kind":"tasks#task","id":"r","title":"Rent","due":"2027-03-10T00:00:00.000Z",` + rest + `}]}`
	}
	tick := func(rest string) string {
		return "Title,Due Date,taskId,Status,Completed Time\nRent,2027-03-10T17:00:00+0000,r," + rest + "\n"
	}
	warrior := func(rest string) string {
		return `[{"uuid":"r","description":"Rent","due":"20270310T170000Z",` + rest + `}]`
	}
	for _, s := range []story{
		{
			name: "Google", source: plan.Source{Columns: plan.Columns{Due: "due", Done: "completed"}}, want: is(Complete),
			before: google(`"status":"needsAction"`), after: google(`"status":"completed","completed":"2027-03-11T04:00:00Z","deleted":true`),
		},
		{
			name: "TickTick", source: plan.Source{Columns: plan.Columns{Done: "Completed Time"}}, want: is(canceled),
			before: tick("0,"), after: tick("-1,2027-03-09T08:00:00+0000"),
		},
		{
			name: "Taskwarrior", source: plan.Source{Columns: plan.Columns{Done: "end"}}, want: is(canceled),
			before: warrior(`"status":"pending"`), after: warrior(`"status":"deleted","end":"20270309T080000Z"`),
		},
	} {
		s.check(t)
	}

	// An earlier release took Google's midnight for the deadline. The item has not rolled on.
	list, err := listOf(t, t.TempDir(), answering, google(`"status":"needsAction"`))
	if err != nil {
		t.Fatal(err)
	}
	old := Asked{Candidate: Candidate{Item: "r", Title: "Rent", End: time.Date(2027, 3, 10, 0, 0, 0, 0, time.UTC)}, Issued: listDay}
	if found := list.Find([]Asked{old}, false)[0]; found.Doubt == nil || found.Doubt.Cause != readDifferently {
		t.Errorf("got %+v", found)
	}
}

// vtodos takes components whose lines are separated by |.
func vtodos(parts ...string) string {
	text := "BEGIN:VCALENDAR|"
	for _, part := range parts {
		text += "BEGIN:VTODO|" + part + "|END:VTODO|"
	}
	return strings.ReplaceAll(text+"END:VCALENDAR|", "|", "\r\n")
}

func TestRepeatingVTODOs(t *testing.T) {
	const (
		bins   = "UID:v|SUMMARY:Bins|"
		series = bins + "DTSTART:20270210T090000Z|DUE:20270210T170000Z|RRULE:FREQ=WEEKLY"
		turn   = bins + "RECURRENCE-ID:20270310T090000Z|DTSTART:20270310T090000Z|"
		rolled = bins + "DTSTART:20270317T090000Z|DUE:20270317T170000Z|RRULE:FREQ=WEEKLY|STATUS:NEEDS-ACTION"
		daily  = bins + "DUE;VALUE=DATE:20270309|RRULE:FREQ=DAILY;COUNT=2"
	)
	for _, s := range []story{
		{name: "untouched", want: is(deferred)},
		{name: "its turn is done", after: vtodos(series, turn+"DUE:20270310T170000Z|COMPLETED:20270310T160000Z"), want: is(Complete)},
		{name: "its turn is done late", after: vtodos(turn+"DUE:20270310T170000Z|COMPLETED:20270310T180000Z", series), want: is(deferred)},
		{name: "its turn is put off", after: vtodos(series, turn+"DUE:20270315T170000Z"), want: is("rolled")},
		{name: "its change has no DUE", after: vtodos(series, turn+"COMPLETED:20270310T160000Z"), want: is(Complete)},
		{name: "its change has no UID", after: vtodos(series, turn[len("UID:v|"):]+"DUE:20270310T170000Z|STATUS:COMPLETED"), want: is(rowsDisagree)},
		{name: "excluded", after: vtodos(series + "|EXDATE:20270310T090000Z"), want: is(canceled)},
		{name: "the series is ticked", after: vtodos(series + "|STATUS:COMPLETED"), want: is(turnNotShown)},
		{name: "the series has ended", after: vtodos(series + ";COUNT=2"), want: is(turnNotShown)},
		{name: "the series rolls on", after: vtodos(rolled), want: is("rolled")},
		{name: "it leaves a done copy", after: vtodos(rolled, "UID:w|SUMMARY:Bins|DUE:20270310T170000Z|STATUS:COMPLETED"), want: is(Complete)},
		{name: "an old task", after: vtodos(series, turn+"DUE:20270310T170000Z|STATUS:CANCELLED"), noMemo: true, want: is(canceled)},
		{
			name: "a changed turn is one task", before: vtodos(series, turn+"DUE:20270310T200000Z"), want: is(Complete),
			after: vtodos(series, turn+"DUE:20270310T200000Z|COMPLETED:20270310T190000Z"),
		},
		{
			name: "whole days", before: vtodos(daily), want: is(deferred, Complete),
			after: vtodos(daily, bins+"RECURRENCE-ID;VALUE=DATE:20270310|DUE;VALUE=DATE:20270310|COMPLETED:20270311T040000Z"),
		},
		{name: "an odd status", before: vtodos(series, "UID:x|SUMMARY:Tax|DUE:20270310|STATUS:LATER"), want: is(unknownStatus, deferred)},
	} {
		if s.source = answering; s.before == "" {
			s.before = vtodos(series)
		}
		s.check(t)
	}

	list, err := listOf(t, t.TempDir(), answering, vtodos(series))
	if err != nil {
		t.Fatal(err)
	}
	if next := list.Offer(listDay, time.Time{}).Candidates; len(next) != 1 || next[0].End.Day() != 10 {
		t.Errorf("without a lead, got %+v", next)
	}
}

func TestAFileThatIsNoWholeListIsRefused(t *testing.T) {
	named := plan.Source{Columns: plan.Columns{Done: "Finished"}}
	for _, text := range []string{
		" ", "title,due\nRent,2027-03-10\n", "title,due,finished\nRent,2027-03-10", "what,when\nRent,2027-03-10\n",
		`{"error":"expired"}`, `{"title":"Unauthorized","status":401}`, `{"errors":[]}`, `[{"title":"Rent","due":null},`,
		`{"open":[{"title":"Rent","due":"2027-03-10"}],"closed":[{"title":"Tax","due":"2027-03-10"}]}`,
	} {
		if _, err := listOf(t, t.TempDir(), named, text); err == nil {
			t.Errorf("%s was read", text)
		}
	}
}

func TestAListIsReadInItsEncodingAndNoOther(t *testing.T) {
	for _, text := range []string{"title,due\nCaf\xe9,2027-01-02\n", vtodos("UID:a|SUMMARY:Ca| f\xe9|DUE:20270102T080000Z")} {
		if _, err := listOf(t, t.TempDir(), plan.Source{}, text); !errors.Is(err, refuse.UnknownEncoding) {
			t.Errorf("%q: got %v", text, err)
		}
		list, err := listOf(t, t.TempDir(), plan.Source{Encoding: "windows-1252"}, text)
		if err != nil || list.todos[0].title != "Café" {
			t.Errorf("%q: got %+v, %v", text, list, err)
		}
	}
}
