package storage

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestAnEditInAnySpanIsFound(t *testing.T) {
	db := filled(t, "a.study")
	// The import's number lies in the first span, and its entry among those of the second.
	check(t, db.Bulk(manyTasks(func() error {
		return db.WriteMany(func(write func(func(*Tx) error) error) (err error) {
			for i := 0; i < 2*opsAtOnce && err == nil; i++ {
				err = write(logged(&Deviation{Run: "r"}))
			}
			return err
		})
	}), logged()))
	check(t, db.Write(logged(&Deviation{Run: "r"})))
	_, err := db.writer.Exec(`DROP TRIGGER ledger_no_update; DROP TRIGGER ledger_no_delete;
		DROP TRIGGER deviations_no_update; DROP TRIGGER deviations_no_delete; DROP TRIGGER tasks_no_update`)
	check(t, err)
	const stray = "INSERT INTO deviations SELECT %d, 0, salt, hash, run, item, kind, note, at, actor FROM deviations WHERE op = 2"
	const gone = "DELETE FROM deviations WHERE op = %[1]d; DELETE FROM ledger WHERE op = %[1]d"
	for edit, want := range map[string]bool{
		"SELECT 1": true,
		"UPDATE tasks SET task_case = 'x' WHERE task = 1":                     false,
		fmt.Sprint("UPDATE deviations SET note = 'x' WHERE op = ", opsAtOnce): false,
		fmt.Sprint("DELETE FROM deviations WHERE op = ", opsAtOnce+1):         false,
		"UPDATE ledger SET subject = 'x' WHERE op = 4":                        false,
		fmt.Sprintf(gone, opsAtOnce):                                          false,
		fmt.Sprintf(stray, -1):                                                false,
		fmt.Sprintf(stray, 1<<60):                                             false,
	} {
		path := filepath.Join(t.TempDir(), "edited.study")
		check(t, db.Backup(path))
		edited := opened(t, path)
		_, err := edited.writer.Exec(edit)
		check(t, err)
		if holds, err := edited.Holds(AuditRows | ForecastRows); err != nil || holds != want {
			t.Errorf("%s: got %t, %v", edit, holds, err)
		}
	}
}
