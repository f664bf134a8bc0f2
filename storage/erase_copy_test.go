package storage

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"testing"
)

func TestAPersonIsErasedFromACopyOfAnyFormat(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		frozen, err := os.ReadFile(filepath.Join("..", "study", "testdata", format, "frozen.study"))
		check(t, err)
		path := filepath.Join(t.TempDir(), "a.study")
		check(t, os.WriteFile(path, frozen, 0o600))
		db, err := sql.Open("sqlite3", path)
		check(t, err)
		var id, pseudonym string
		check(t, db.QueryRow("SELECT participant_id, target FROM targets").Scan(&id, &pseudonym))
		_, err = db.Exec("PRAGMA journal_mode = WAL; DROP TRIGGER tasks_no_delete")
		check(t, err)
		check(t, db.Close())

		rows, err := EraseFromCopy(path, Person{ParticipantID: id})
		check(t, err)
		after, err := os.ReadFile(path)
		check(t, err)
		files, _ := filepath.Glob(path + "*")
		if rows < 2 || bytes.Contains(after, []byte(pseudonym)) || len(files) != 1 || !bytes.Equal(after[60:64], frozen[60:64]) {
			t.Errorf("%s: erased %d rows, leaving %q; want one file of the same format, without %s", format, rows, files, pseudonym)
		}
	}
}
