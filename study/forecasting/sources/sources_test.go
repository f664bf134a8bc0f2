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

var (
	newYear  = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	nextYear = newYear.AddDate(1, 0, 0)
)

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
