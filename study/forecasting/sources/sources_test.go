package sources

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

var paris, _ = time.LoadLocation("Europe/Paris")

func saved(t *testing.T, texts ...string) (paths []string) {
	t.Helper()
	for _, text := range texts {
		path := filepath.Join(t.TempDir(), "export")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		paths = append(paths, path)
	}
	return paths
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// calendarOf takes events whose lines are separated by |.
func calendarOf(events ...string) string {
	text := "BEGIN:VCALENDAR|"
	for _, e := range events {
		text += "BEGIN:VEVENT|SUMMARY:Secret|" + e + "|END:VEVENT|"
	}
	return strings.ReplaceAll(text+"END:VCALENDAR|", "|", "\r\n")
}

func read(t *testing.T, files ...string) *Calendar {
	t.Helper()
	c, err := ReadCalendar(saved(t, files...), "", paris)
	must(t, err)
	return c
}

var (
	newYear  = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	nextYear = newYear.AddDate(1, 0, 0)
)

const weekly = "UID:a@g|DTSTART;TZID=Europe/Paris:20260323T090000|DURATION:PT1H|RRULE:FREQ=WEEKLY;COUNT=3"

func TestOccurrences(t *testing.T) {
	for _, c := range []struct{ name, event, want string }{
		{"daylight saving", weekly, "0323T08+1h 0330T07+1h 0406T07+1h"},
		{"Outlook's zone", `UID:a|DTSTART;TZID="Eastern Standard Time":20260302T090000|RRULE:FREQ=WEEKLY;UNTIL=20260309`, "0302T14+0s 0309T13+0s"},
		{"a rarer one", `UID:a|DTSTART;TZID=Nepal Standard Time:20260302T094500`, "0302T04+0s"},
		{"start off the rule", "UID:a|DTSTART:20260106T090000|RRULE:FREQ=WEEKLY;BYDAY=MO;COUNT=2", "0106T08+0s 0112T08+0s"},
		{"exceptions", weekly + "|EXDATE:20260323T080000Z|EXDATE;VALUE=DATE:20260330|RDATE:20260501T100000Z/PT2H", "0406T07+1h 0501T10+2h"},
		{"a short day", "UID:a|DTSTART;VALUE=DATE:20260329", "0328T23+23h"},
		{"a skipped time", "UID:a|DTSTART:20260329T023000", "0329T01+0s"},
		{"a repeated time", "UID:a|DTSTART:20261025T023000", "1025T00+0s"},
		{"cancelled", weekly + "|STATUS:CANCELLED", ""},
	} {
		var got []string
		for _, o := range read(t, calendarOf(c.event), calendarOf(c.event)).Between(newYear, nextYear) {
			got = append(got, o.Start.Format("0102T15+")+strings.TrimSuffix(o.End.Sub(o.Start).String(), "0m0s"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestFates(t *testing.T) {
	const single, second = "UID:s|DTSTART:20260601T090000Z", "UID:a@g|RECURRENCE-ID:20260330T070000Z|"
	seen := read(t, calendarOf(weekly, single)).Between(newYear, nextYear)
	for want, later := range map[string][]string{
		"kept moved kept moved": {weekly, second + "DTSTART:20270330T070000Z", single, "UID:s|SEQUENCE:1|DTSTART:20260602T090000Z"},
		"kept moved kept cancelled": {
			weekly, "UID:a@g|RECURRENCE-ID;TZID=Europe/Paris:20260330T000000|DTSTART:20260330T180000Z",
			single + "|END:VEVENT|BEGIN:VEVENT|SUMMARY:Canceled: Secret|SEQUENCE:1|" + single,
		},
		"kept cancelled kept cancelled": {weekly, second + "STATUS:CANCELLED"},
		"kept kept cancelled kept": {
			strings.Replace(weekly, "COUNT=3", "COUNT=1", 1), single + "|RRULE:FREQ=DAILY",
			"UID:a_R20260330T070000@g|DTSTART:20260330T070000Z|RRULE:FREQ=WEEKLY;INTERVAL=2",
		},
	} {
		var got []string
		for _, o := range seen {
			fate, _ := read(t, calendarOf(later...)).Fate(o)
			got = append(got, fate)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestABadCalendarIsNamedByLineAndNotByTitle(t *testing.T) {
	const start = "UID:a|DTSTART:20260101T090000Z|"
	for text, want := range map[string]string{
		"":       "line 1: the file is empty",
		"Secret": "line 1: a calendar starts",
		strings.TrimSuffix(calendarOf(weekly), "END:VCALENDAR\r\n"): "line 8: the file is cut short",
		calendarOf(start + "Secret"):                                "line 6: this is not",
		calendarOf(start + "RRULE:FREQ=SECONDLY"):                   "line 6: RRULE can repeat more than 24",
		calendarOf("UID:a|DTSTART;TZID=Custom:20260101T090000"):     `line 5: the time zone "Custom"`,
	} {
		_, err := ReadCalendar(saved(t, text), "", paris)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "Secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTodos(t *testing.T) {
	files := saved(t, "ID,Content,Due,Finished\n1,Tax,2026-03-29,yes\n2,Call,2026-01-05 00:00,2026-01-04 10:00\n",
		"BEGIN:VCALENDAR\nBEGIN:VTODO\nUID:3\nSUMMARY:A\\, \n b\nDUE;VALUE=DATE:20260329\nSTATUS:CANCELLED\nEND:VTODO\nEND:VCALENDAR\n")
	got, err := ReadTodos(files, plan.Source{Columns: plan.Columns{Title: "Content", Done: "Finished"}}, paris)
	must(t, err)
	endOfDay := time.Date(2026, 3, 29, 21, 59, 59, 0, time.UTC)
	want := []Todo{
		{ID: "1", Title: "Tax", Due: endOfDay, Completed: true},
		{ID: "2", Title: "Call", Due: newYear.Add(95 * time.Hour), Done: newYear.Add(81 * time.Hour), Completed: true},
		{ID: "3", Title: "A, b", Due: endOfDay, Cancelled: true},
	}
	if !slices.Equal(got.Todos, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, whole := range []string{"title,due,finished\nA,2026-01-01\n", "title,due,finished\nA,2026-01-01,"} {
		_, err := ReadTodos(saved(t, whole), plan.Source{}, paris)
		must(t, err)
	}
	for _, bad := range []string{"", "title,due\nSecret,2026-01-01\n", "title,due,finished\nA,Secret,\n", "title,due,finished\nSecret,2026-01-01"} {
		_, err := ReadTodos(saved(t, bad), plan.Source{Columns: plan.Columns{Done: "Finished"}}, paris)
		if err == nil || strings.Contains(err.Error(), "Secret") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestEvidenceKeepsItsIDAcrossExports(t *testing.T) {
	files := saved(t, `{"at":"2026-01-01T00:00:00Z","memory":"Runs","confidence":0.5}`, "at,memory\n2026-01-02,Swims\n2026-01-01 01:00,Runs\n")
	got, err := ReadEvidence(files, plan.Source{Columns: plan.Columns{Time: "at", Text: "memory"}}, paris)
	must(t, err)
	if len(got) != 2 || *got[0].Confidence != 0.5 || !got[1].Time.Equal(newYear.Add(47*time.Hour-time.Second)) {
		t.Errorf("got %+v", got)
	}
}

func TestDeriveLeavesOutWhatItsOutcomeWouldChoose(t *testing.T) {
	file := saved(t, calendarOf(weekly+"|CREATED:20260323T000000Z|EXDATE:20260330T070000Z",
		"UID:s|DTSTART:20260601T090000Z", "UID:o|RECURRENCE-ID:20260330T070000Z"))
	got, err := Derive(filepath.Join(t.TempDir(), "out"), Derivation{file[0], "p1", "", paris, newYear, nextYear, day, newYear})
	must(t, err)
	counts := []int{got.Tasks, got.Kept, got.Cancelled, got.SingleEvents, got.NoSeries, got.CreatedLate}
	if !slices.Equal(counts, []int{2, 1, 1, 1, 1, 1}) || !strings.Contains(got.Warnings[1], "not happened yet") {
		t.Errorf("got %+v", got)
	}
}

func TestDeriveOnARealCalendar(t *testing.T) {
	data := os.Getenv("MEMAUDIT_TESTDATA")
	if data == "" {
		t.Skip("MEMAUDIT_TESTDATA is not set")
	}
	dir := filepath.Join(t.TempDir(), "out")
	from, to := time.Date(2022, 1, 1, 0, 0, 0, 0, paris), time.Date(2024, 9, 1, 0, 0, 0, 0, paris)
	_, err := Derive(dir, Derivation{filepath.Join(data, "calendar", "calendar.ics"), "p1", "", paris, from, to, day, to})
	must(t, err)
	surplus := map[string]int{}
	count := func(path, series string, by int) {
		_, err := table.Read(path, table.Spec{}, table.Options{}, func(r *table.Row) {
			surplus[r.Need("planned_start")+" "+seriesOf(r.Need(series))+" "+r.Need("observed_answer")] += by
		})
		must(t, err)
	}
	count(filepath.Join(dir, "outcomes.csv"), "series", 1)
	count(filepath.Join(data, "calendar", "expected.csv"), "uid", -1)
	for row, n := range surplus {
		if n != 0 {
			t.Errorf("%+d of %s", n, row)
		}
	}
}

func TestAZoneThatOnlyTheFileDefines(t *testing.T) {
	const zone = "BEGIN:VTIMEZONE|TZID:Customized Time Zone|" +
		"BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|" +
		"BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT|" +
		"END:VTIMEZONE|END:VCALENDAR"
	// Daily at an hour that the clocks skip once and repeat once.
	const daily = "UID:a|DTSTART;TZID=Europe/Paris:20260101T023000|DURATION:PT1H|RRULE:FREQ=DAILY"
	custom := calendarOf(strings.Replace(daily, "Europe/Paris", "Customized Time Zone", 1))
	withZone := func(zone string) string {
		return strings.Replace(custom, "END:VCALENDAR", strings.ReplaceAll(zone, "|", "\r\n"), 1)
	}
	want := read(t, calendarOf(daily)).Between(newYear, nextYear)
	if got := read(t, withZone(zone)).Between(newYear, nextYear); len(got) != 365 || !slices.Equal(got, want) {
		t.Errorf("got %d occurrences, which differ from those of Paris", len(got))
	}
	_, err := ReadCalendar(saved(t, withZone(strings.Replace(zone, "+0200", "two", 1))), "", paris)
	if err == nil || !strings.Contains(err.Error(), "line 11: this part of a time zone has no TZOFFSETFROM") {
		t.Errorf("a broken zone gave %v", err)
	}
}

func TestOneStatusColumnSaysDoneAndCancelled(t *testing.T) {
	file := saved(t, "title,due,Status\nA,2026-03-29,Completed\nB,2026-03-29,Waiting on someone else\nC,2026-03-29,cancelled\nD,2026-03-29,needsAction\n")
	todos, err := ReadTodos(file, plan.Source{Columns: plan.Columns{Done: "Status"}}, paris)
	must(t, err)
	var got []bool
	for _, todo := range todos.Todos {
		got = append(got, todo.Completed, todo.Cancelled)
	}
	if want := []bool{true, false, false, false, false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFinishedItemsUnderAnotherColumnAreNotReadAsOpen(t *testing.T) {
	for _, c := range []struct{ done, file, want string }{
		{"", "title,due,Completed at\nA,2026-03-29,\nB,2026-03-29,2026-03-28 10:00\n", `line 3: the column "completed_at"`},
		{"", "title,due,Status\nA,2026-03-29,Completed\n", `line 2: the column "status"`},
		{"compleated", `{"title":"A","due":"2026-03-29","completed":true}`, `reads that from "compleated"`},
		{"", "title,due,Status\nA,2026-03-29,open\n", ""},
		{"Status", "title,due,Status,Completed at\nA,2026-03-29,open,2026-03-22\nB,2026-03-29,done,2026-03-28\n", ""},
	} {
		_, err := ReadTodos(saved(t, c.file), plan.Source{Columns: plan.Columns{Done: c.done}}, paris)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.file, err, c.want)
		}
	}
}

func TestASourcesDateOrderSettlesItsDates(t *testing.T) {
	file := saved(t, "title,due\nA,03/04/2026 10:00\n")
	_, err := ReadTodos(file, plan.Source{}, paris)
	if refusal, ok := refuse.As(err); !ok || !strings.Contains(refusal.Remedy, "date_order") {
		t.Errorf("without an order: %v", err)
	}
	for order, want := range map[table.DateOrder]time.Month{table.DayFirst: time.April, table.MonthFirst: time.March} {
		got, err := ReadTodos(file, plan.Source{DateOrder: order}, paris)
		if err != nil || got.Todos[0].Due.Month() != want {
			t.Errorf("%s: got %v, %v", order, got, err)
		}
	}
}

func TestADateThatMeansNeverIsNone(t *testing.T) {
	list, err := ReadTodos(saved(t, "title,due,done\nA,2026-03-29,0001-01-01T00:00:00Z\nB,4501-01-01,1970-01-01T00:00:00Z\n"), plan.Source{}, paris)
	must(t, err)
	if a, b := list.Todos[0], list.Todos[1]; a.Completed || b.Completed || a.Due.IsZero() || !b.Due.IsZero() {
		t.Errorf("got %+v", list.Todos)
	}
}

func TestTwoItemsCannotShareAnID(t *testing.T) {
	const header, report = "id,title,due\n", "1,Report,2026-03-29\n"
	for _, c := range []struct {
		files   []string
		refused bool
	}{
		{[]string{header + report, header + "1,Bins,2026-04-05\n"}, true},
		{[]string{header + report + "1,Bins,2026-03-29\n"}, true},
		{[]string{header + report, header + report}, false},
		{[]string{header + report + "1,Report for April,2026-04-29\n"}, false},
	} {
		if _, err := ReadTodos(saved(t, c.files...), plan.Source{}, paris); (err != nil) != c.refused {
			t.Errorf("%q: got %v", c.files, err)
		}
	}
}

func TestASourceIsReadInItsEncodingAndNoOther(t *testing.T) {
	for _, text := range []string{
		"title,due\nCaf\xe9,2027-01-02\n",
		"BEGIN:VCALENDAR\nBEGIN:VTODO\nUID:a\nSUMMARY:Ca\n f\xe9\nDUE:20270102T080000Z\nEND:VTODO\nEND:VCALENDAR\n",
	} {
		if _, err := ReadTodos(saved(t, text), plan.Source{}, paris); !errors.Is(err, refuse.UnknownEncoding) {
			t.Errorf("%q: got %v", text, err)
		}
		list, err := ReadTodos(saved(t, text), plan.Source{Encoding: "windows-1252"}, paris)
		if err != nil || list.Todos[0].Title != "Café" {
			t.Errorf("%q: got %+v, %v", text, list, err)
		}
	}
}
