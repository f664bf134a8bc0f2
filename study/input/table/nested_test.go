package table

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/input"
)

// exported lists the records that have these fields, and the rows that were skipped.
func exported(t *testing.T, content string, fields ...string) (string, error) {
	src, err := input.OpenFile(save(t, content), "")
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	outline, err := Survey(src)
	if err != nil {
		return "", err
	}
	places := outline.Find(fields...)
	if len(places) == 0 {
		return fmt.Sprint("none; empty is ", outline.Empty), nil
	}
	var seen []string
	export := &Export{Within: places[0], Skip: func(line int, _ error) { seen = append(seen, fmt.Sprint(line, " skipped")) }}
	_, err = ReadFile(src, Spec{Needed: fields, Export: export}, Options{}, func(row *Row) {
		row.MaybeTime("due.date")
		seen = append(seen, fmt.Sprint(row.Line(), " ", row.Parent().Text("list"), row.Text("name"), " ", len(row.Faults())))
	})
	return strings.Join(seen, ", "), err
}

func TestAnExportIsReadAtAnyDepthAndABadRowCostsItself(t *testing.T) {
	const a, b = `{"name":"a","due":{"date":"2027-01-02"}}`, `{"name":"b","due":{"Date":"soon"}}`
	for content, want := range map[string]string{
		"\n[" + a + ",\r\n7,\n" + b + "]": "2 a 0, 3 skipped, 4 b 1",
		a + "\n{oops\n" + b + "\n":        "1 a 0, 2 skipped, 3 b 1",
		"{\"data\":{\"lists\":[\n{\"list\":\"x\",\"items\":[\n" + a + "]},\n{\"items\":[{\"name\":\"c\"}],\"list\":\"y\"}]}}": "3 xa 0, 4 yc 0",
		"name,due.date\na,2027-01-02\nb,c,d\ne,soon\n": "2 a 0, 3 skipped, 4 e 1",
		`{"items":[]}`:       "none; empty is true",
		`{"error":"denied"}`: "none; empty is false",
	} {
		if got, err := exported(t, content, "name", "due.date"); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", content, got, err, want)
		}
	}
	for _, cut := range []string{"[" + a + ",", a + "\n" + b[:9], `{"items":[` + a, "name,due.date\na"} {
		if _, err := exported(t, cut, "name", "due.date"); err == nil {
			t.Errorf("%s was read, though it is cut short", cut)
		}
	}
}
