package storage

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestVerifyNamesEachCorruption(t *testing.T) {
	const unguard = `DROP TRIGGER ledger_no_update; DROP TRIGGER ledger_no_delete;
		DROP TRIGGER deviations_no_update; DROP TRIGGER deviations_no_delete;`
	const copyRow = "INSERT INTO deviations SELECT %s, salt, hash, run, item, kind, note, at, actor FROM deviations WHERE op = 2"
	for _, c := range [][2]string{
		{"SELECT 1", "4 of the triggers"},
		{"UPDATE deviations SET note = 'x' WHERE op = 2", "row 2.0 (r/i) the row was edited"},
		{"UPDATE deviations SET actor = 'bob' WHERE op = 3", "row 3.0 (r/i) the row was edited"},
		{"UPDATE deviations SET hash = zeroblob(32)", "do not give its hash"},
		{"DELETE FROM deviations WHERE op = 2", "deviations lacks 1 row"},
		{fmt.Sprintf(copyRow, "2, 1"), "that the entry did not write"},
		{fmt.Sprintf(copyRow, "9, 0"), "no ledger entry wrote operation 9"},
		{"UPDATE ledger SET subject = 'x' WHERE seq = 2", "the entry was edited"},
		{"UPDATE ledger SET hash = 'x' WHERE seq = 2", "not chained"},
		{"DELETE FROM ledger WHERE seq = 2", "it follows entry 1"},
		{"DELETE FROM ledger", "no entries"},
		{"INSERT INTO staging VALUES (2, '')", "hides an operation"},
		{"INSERT INTO staging VALUES (9, '')", "an import is under way"},
		{"DROP VIEW v_scores; CREATE VIEW v_scores AS SELECT 100", "view v_scores its definition"},
		{"DROP TABLE marks", "table marks was removed"},
		{"ALTER TABLE deviations DROP COLUMN hash", "table deviations its definition"},
	} {
		db := filled(t, "a.study")
		_, err := db.writer.Exec(unguard + c[0])
		check(t, err)
		if v, err := db.Verify(nil); err != nil || !strings.Contains(fmt.Sprint(v.Findings, v.Notes), c[1]) {
			t.Errorf("%s: got %v, %v", c[0], v.Findings, err)
		}
	}
}

func TestVerifyFindsDamagedPages(t *testing.T) {
	db := filled(t, "a.study")
	check(t, db.Close())
	data, err := os.ReadFile(db.Path())
	check(t, err)
	clear(data[pageSize : 2*pageSize])
	check(t, os.WriteFile(db.Path(), data, 0o600))
	if v, err := opened(t, db.Path()).Verify(nil); err != nil || len(v.Findings) == 0 || v.Findings[0].Place != "file" {
		t.Errorf("got %v, %v", v.Findings, err)
	}
}

func TestMissingTableIsDamage(t *testing.T) {
	db := filled(t, "a.study")
	_, err := db.writer.Exec("DROP TABLE name_keys")
	check(t, err)
	if _, err := Open(db.Path()); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestVerifyOfManyRowsNeedsNoProgress(t *testing.T) {
	db, rows := filled(t, "a.study"), make([]Row, 5000)
	for i := range rows {
		rows[i] = &ClockAdvance{}
	}
	check(t, db.Write(logged(rows...)))
	verified(t, db, 4)
}
