package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"memaudit/study/refuse"
)

var spec = Spec{Needed: []string{"task_id", "at"}}

const (
	header   = "task_id,at,p_Yes\n"
	cleanCSV = header + "é,2026-03-04T06:00:00Z,0.25\nb,2026-03-14T12:00:00Z,0.07\n"
	first    = `{"task_id":"é","at":"2026-03-04T06:00:00Z","probs":{"Yes":0.25}}`
	second   = `{"Task ID":"b","at":"2026-03-14T12:00:00Z","probs":{"Yes":7e-2}}`
	want     = "é 2026-03-04T06:00:00Z Yes=0.25;b 2026-03-14T12:00:00Z Yes=0.07;"
)

func save(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func show(path string, o Options) (string, Summary, error) {
	var out strings.Builder
	summary, err := Read(path, spec, o, func(row *Row) {
		fmt.Fprint(&out, row.Need("task_id"), " ", row.Time("at").Format(time.RFC3339Nano))
		for label, p := range row.Numbers("probs", "p_") {
			fmt.Fprintf(&out, " %s=%v", label, p)
		}
		out.WriteString(";")
	})
	return out.String(), summary, err
}

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	if _, err := book.NewSheet("Data"); err != nil {
		t.Fatal(err)
	}
	for cell, row := range map[string][]any{
		"A1": {"Forecasts"}, "B3": {"Task ID", "At", "p_Yes"},
		"B4": {"é", time.Date(2026, 3, 4, 6, 0, 0, 0, time.UTC), 0.25}, "B6": {"b", "14/03/2026 12:00", 0.07},
	} {
		if err := book.SetSheetRow("Data", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestSavedFormsGiveTheCleanResult(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cleanCSV, ",", "\t"))
	for name, content := range map[string]string{
		"clean":          cleanCSV,
		"mark and CRLF":  "\ufeff" + strings.ReplaceAll(cleanCSV, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(cleanCSV, "\n", "\r"),
		"UTF-16 TSV":     utf16,
		"German":         "sep=;\nTask-ID;AT;P Yes\né;04.03.2026 06:00;0,25\nb;14.03.2026 12:00;7 %\n",
		"title, padding": "[Draft] a, b\n\n, task id ,,at,p_Yes\n, \"é\" ,,46085.25,25%\n,,,,\n,b,,\"Mar 14, 2026 12:00 PM\",.07\n",
		"order last":     header + "é,3/4/26 6:00 AM,0.25\n" + header + "b,3/14/26 12:00,0.07",
		"lines":          first + "\r\n\r\n" + second,
		"fenced":         "```csv\n" + cleanCSV + "```",
		"array":          "[" + first + ",\n" + second + "]",
		"wrapped":        `{"n":2,"by":[{"a":1}],"rows":[` + first + "," + second + "]}",
		"indented":       strings.ReplaceAll(`{"of":{"a":[1]},"rows":[`+first+","+second+`],"n":1e999}`, "{", "{\n "),
		"later sheet":    workbook(t),
	} {
		got, summary, err := show(save(t, content), Options{})
		if got != want || err != nil || summary.Rows != 2 || len(summary.Warnings) > 1 {
			t.Errorf("%s: got %q, %v, %#v", name, got, summary, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "a", UncompressedSize64: MaxUnpacked + 1}); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", MaxRecord+1)
	for _, c := range [][2]string{
		{header + "a,03/04/2026,1", `line 2, at: "03/04/2026": day and month are ambiguous`},
		{header + "a,2026-03-29 02:30,1", "does not exist"},
		{header + "a,2026-10-25 02:30,1", "comes twice"},
		{header + "a,2026-02-30,1", "not a time"},
		{header + "a,2026-02-03,NaN", "not a number"},
		{header + `a,2026-02-03,"1,234"`, "thousands"},
		{header + "a,2026-02-03,0,5", "4 cells under a header of 3"},
		{header + `"a,2026-02-03,1`, "never closed"},
		{cleanCSV + "\xff,2026-02-03,1", "line 4: the text is not valid UTF-8"},
		{header + strings.Repeat(",2026-02-03,1\n", 23), "and 3 more"},
		{"task_id,at,p_a,P_a\na,2026-02-03,1,1", "repeated"},
		{"task_id,at,Task ID\na,2026-02-03,b", "given twice"},
		{"task_id,time\n", "no column at"},
		{header + long, "1 MiB"},
		{`{"a":"` + long + `"}`, "1 MiB"},
		{`[{"a":"` + long + `"}]`, "1 MiB"},
		{`{"a":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + "}", "64 levels"},
		{first + "\n" + `{"p":{"a":1,"\u0061":2}}`, `line 2: the key "a" is repeated`},
		{"{\"task_id\":\"é\xe9\"}", "UTF-8"},
		{"[" + first + ",\n\n{oops}]", "line 3: not valid JSON"},
		{"[" + strings.Repeat("[", 20000), "max depth"},
		{"```json\n" + first + "\n```", "line 1: not valid JSON"},
		{first + "\n# note\n" + second, "line 2: not valid JSON"},
		{first + ",\n" + second, "line 1: not valid JSON"},
		{first + second, "line 1: not valid JSON"},
		{"[" + first + ",\n]", "line 2: not valid JSON"},
		{"[" + first + "\n" + second + "]", "line 2: not valid JSON"},
		{"[" + first + "]\n[" + second + "]", "line 2: not valid JSON"},
		{strings.ReplaceAll(first+second, "{", "{\n"), "line 3: not valid JSON"},
		{"{\"rows\":[\n" + first + "],\n}", "line 3: not valid JSON"},
		{"[\n" + first + ",\n{\n\"at\":null}]", "line 3, task_id: missing"},
		{"[" + first + ",", "cut short"},
		{`{"a":[` + first + `],"b":[` + first + "]}", "2 lists"},
		{bomb.String(), "2 GiB"},
		{"PK\x03\x04", "not a readable xlsx"},
	} {
		_, _, err := show(save(t, c[0]), Options{Zone: berlin})
		if refusal, ok := refuse.As(err); !ok || !strings.Contains(refusal.Cause+strings.Join(refusal.Details, "\n"), c[1]) {
			t.Errorf("want %q, got %#v", c[1], err)
		}
	}
}

func TestAmbiguousDateIsKnownByKindAmongManyFaults(t *testing.T) {
	faults := header + strings.Repeat(",2026-02-03,1\n", 23)
	for content, want := range map[string]bool{faults + "a,03/04/2026,1": true, header + "a,day and month are ambiguous,1": false} {
		if _, _, err := show(save(t, content), Options{}); err == nil || errors.Is(err, refuse.AmbiguousDate) != want {
			t.Errorf("want %v, got %#v", want, err)
		}
	}
}

func TestTypedTimeNeedsATimeOfDay(t *testing.T) {
	for text, want := range map[string]bool{"2027-03-14": false, "03/04/2027 18:30": false, "14 March 2027 18:30": true} {
		if at, err := TypedTime(text, time.UTC); (err == nil) != want || want && at.Hour() != 18 {
			t.Errorf("%s: got %v, %v", text, at, err)
		}
	}
}

func TestDateOrderOption(t *testing.T) {
	got, summary, err := show(save(t, header+"a,03/04/2026,\n"), Options{DateOrder: DayFirst})
	if got != "a 2026-04-03T00:00:00Z;" || len(summary.Warnings) != 1 || err != nil {
		t.Errorf("got %q, %v, %v", got, summary, err)
	}
}

func TestListsTruthsAndOthers(t *testing.T) {
	for _, content := range []string{
		"task_id,at,ids,on,My Note,p_a\na,,x | y,WAHR,\"say \"\"hi\"\"\",1",
		`{"task_id":"a","at":null,"ids":["x","y"],"on":true,"my_note":"say \"hi\""}`,
	} {
		var got string
		_, err := Read(save(t, content), spec, Options{}, func(row *Row) {
			on, given := row.Bool("on")
			got = fmt.Sprint(row.List("ids"), on, given, row.Has("at"))
			for name, value := range row.Others("task_id", "at", "ids", "on", "p_") {
				got += " " + name + "=" + string(value)
			}
		})
		if got != `[x y] true true false my_note="say \"hi\""` || err != nil {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func BenchmarkCSV(b *testing.B) {
	const rows = 100000
	path := save(b, "task_id,system_id,participant_id,task_type,at,p_yes,p_no\n"+
		strings.Repeat("t-000123,with-memory,p17,recurring,2026-03-04T06:00:00Z,0.25,0.75\n", rows))
	for b.Loop() {
		if _, _, err := show(path, Options{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "rows/s")
}

func TestYearFirst(t *testing.T) {
	for _, text := range []string{"27-01-21 09:05", "27/1/21, 9:05 AM", "27. 1. 21 09:05", "27年1月21日 9:05", "2027-01-21 09:05"} {
		if at, _, err := ParseTime(text, YearFirst); err != nil || at.Format(time.DateTime) != "2027-01-21 09:05:00" {
			t.Errorf("%s: got %v, %v", text, at, err)
		}
	}
	for _, text := range []string{"21/01/2027", "1/2/27", "27-21-01"} {
		if at, _, err := ParseTime(text, YearFirst); err == nil {
			t.Errorf("%s was read as %v", text, at)
		}
	}
}

func TestWhole(t *testing.T) {
	for text, want := range map[string]string{
		"12.0": "12", "-3,00": "-3", "1.200000e+01": "12", "１２": "12", "1.000": "1.000", "1.5E+00": "1.5E+00", "1e3": "1e3", "v1.0": "v1.0",
	} {
		if got := Whole(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
