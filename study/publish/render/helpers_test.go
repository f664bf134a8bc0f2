package render

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"reflect"
	"testing"

	"memaudit/study"
	"memaudit/study/publish"
	kit "memaudit/study/studytest"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.300q, want %.300q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

// published renders a study twice, to hold the files to the same bytes.
func published(t *testing.T, s *study.Study) (*publish.Results, map[string][]byte) {
	t.Helper()
	all, first := rendered(t, s)
	_, second := rendered(t, s)
	for name, content := range first {
		if name != "report.xlsx" && !bytes.Equal(content, second[name]) {
			t.Errorf("%s differs between two renderings", name)
		}
	}
	equal(t, linesOf(t, first["report.xlsx"]), linesOf(t, second["report.xlsx"]))
	return all, first
}

func rendered(t *testing.T, s *study.Study) (*publish.Results, map[string][]byte) {
	t.Helper()
	all, err := publish.Of(s, nil)
	kit.Check(t, err)
	contents := map[string][]byte{}
	kit.Check(t, s.Read(func(v *study.View) error {
		files, err := Files(v, all)
		for _, file := range files {
			var out bytes.Buffer
			kit.Check(t, file.Write(&out))
			contents[file.Name] = out.Bytes()
		}
		return err
	}))
	return all, contents
}

func linesOf(t *testing.T, workbook []byte) []string {
	t.Helper()
	lines, err := WorkbookLines(workbook)
	kit.Check(t, err)
	return lines
}

func byHeader(rows [][]string) (records []map[string]string) {
	for _, row := range rows[1:] {
		record := map[string]string{}
		for i, value := range row {
			record[rows[0][i]] = value
		}
		records = append(records, record)
	}
	return records
}

func csvRows(t *testing.T, content []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	kit.Check(t, err)
	return rows
}
