package storage

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryStoredColumnIsClassedOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.study")
	err := Create(path, func(tx *Tx) error {
		tx.Log(time.Unix(1e9, 0), "ann", "test", "")
		stored := map[string][]string{}
		err := tx.scan(`SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name NOT IN ('ledger', 'staging') AND c.cid >= 4 ORDER BY c.name`, nil, func(values []Value) error {
			stored[values[0].(string)] = append(stored[values[0].(string)], values[1].(string))
			return nil
		})
		for table, columns := range stored {
			c := classes[table]
			listed := strings.Fields(strings.Join([]string{c.public, c.text, c.guarded, c.private}, " "))
			if slices.Sort(listed); !slices.Equal(listed, columns) {
				t.Errorf("table %s has the columns %v, and these are classed: %v", table, columns, listed)
			}
			if c.text != "" && c.holds == "" {
				t.Errorf("table %s does not say what its text is", table)
			}
		}
		if len(stored) != len(classes) {
			t.Errorf("%d tables are stored, and %d classed", len(stored), len(classes))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestARowMatchesItsHashWithAnyColumnsWithheld(t *testing.T) {
	hashed := (&DB{names: newNames()}).newOperation(1).hash(&Response{Body: []byte("door code"), Shown: new([]byte("4711"))})
	stored, same := RawRow{hashed.table.layout, hashed.values}, func(name string) string { return name }
	seed := stored.Values[saltColumn].([]byte)[saltSize:]
	for _, withheld := range [][]string{nil, {"response"}, {"shown"}, {"response", "shown"}} {
		line := stored.Without(withheld).AppendJSON(nil, same)
		row, err := ParseRow("responses", line)
		if err != nil || !row.Matches(PublicHasher()) || !slices.Equal(row.Veiled(), withheld) {
			t.Errorf("%s: %v", line, err)
		}
		if bytes.Contains(line, []byte("646f6f72")) == slices.Contains(withheld, "response") || bytes.Contains(row.Values[saltColumn].([]byte), seed) {
			t.Errorf("without %v: %s", withheld, line)
		}
		if edited, _ := ParseRow("responses", bytes.Replace(line, []byte("34373131"), []byte("30"), 1)); !slices.Contains(withheld, "shown") && edited.Matches(PublicHasher()) {
			t.Errorf("an edit passes: %s", line)
		}
	}
	if line := stored.AppendJSON(nil, same); bytes.Contains(line, []byte("646f6f72")) {
		t.Errorf("a row that nobody cleared shows its text: %s", line)
	}
}
