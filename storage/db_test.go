package storage

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestGuardsKeepRowsAsWritten(t *testing.T) {
	db := filled(t, "a.study")
	for _, table := range []string{"ledger", "deviations", "study", "name_keys"} {
		for _, statement := range []string{"UPDATE T SET op = op", "DELETE FROM T", "INSERT OR REPLACE INTO T SELECT * FROM T"} {
			statement = strings.NewReplacer(" T", " "+table).Replace(statement)
			if _, err := db.writer.Exec(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
				t.Errorf("%s: got %v", statement, err)
			}
		}
	}
	if db.Write(func(tx *Tx) error { return tx.Add(&Deviation{}) }) == nil {
		t.Error("rows were stored without a ledger entry")
	}
	verified(t, db, 3)
}

func TestClosedStudyIsOnePrivateFile(t *testing.T) {
	names := []string{"a#b %41.study", "file%3F.study"}
	if runtime.GOOS != "windows" {
		names = append(names, "a?mode=ro.study")
	}
	for _, name := range names {
		db := filled(t, name)
		verified(t, db, 3)
		check(t, db.Close())
		files, err := os.ReadDir(filepath.Dir(db.Path()))
		if err != nil || len(files) != 1 || files[0].Name() != name {
			t.Fatalf("got %v, %v", files, err)
		}
		if info, err := files[0].Info(); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("got %v, %v", info, err)
		}
	}
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	for statement, want := range map[string]error{"PRAGMA application_id = 7": ErrNotStudy, "PRAGMA user_version = 999": ErrNewer} {
		db := filled(t, "a.study")
		_, err := db.writer.Exec(statement)
		check(t, errors.Join(err, db.Close()))
		before, _ := os.ReadFile(db.Path())
		_, err = Open(db.Path())
		created := Create(db.Path(), logged())
		if after, _ := os.ReadFile(db.Path()); !errors.Is(err, want) || !errors.Is(created, fs.ErrExist) || !bytes.Equal(before, after) {
			t.Errorf("%s: got %v and %v", statement, err, created)
		}
	}
}

func TestMigrationKeepsABackupAndIsAtomic(t *testing.T) {
	db := filled(t, "a.study")
	check(t, db.Close())
	if _, err := open(db.Path(), append(migrations(), "CREATE TABLE extra (a); nonsense")); err == nil {
		t.Fatal("a broken migration passed")
	}
	newer, err := open(db.Path(), append(migrations(), "CREATE TABLE extra (a)"))
	check(t, err)
	check(t, newer.Close())
	if _, err := Open(db.Path()); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
	backups, _ := filepath.Glob(filepath.Join(BackupFolder(db.Path()), "*"))
	if len(backups) != 2 {
		t.Fatalf("got backups %v", backups)
	}
	verified(t, opened(t, backups[0]), 3)
}

func TestMigrationDoesNotHideARemovedGuard(t *testing.T) {
	db := filled(t, "a.study")
	_, err := db.writer.Exec("DROP TRIGGER deviations_no_update")
	check(t, errors.Join(err, db.transact(func(tx *Reader) error { return applyMigrations(tx, append(migrations(), "CREATE TABLE extra (a)")) })))
	if v, err := db.Verify(nil); err != nil || len(v.Notes) != 1 {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestAReadOnlyStudyOfAnOlderFormatIsReadThroughACopy(t *testing.T) {
	written := filled(t, "a.study")
	check(t, written.Close())
	before, _ := os.ReadFile(written.Path())
	// Opened by hand, since no file is read-only to root.
	db := &DB{path: written.Path(), names: written.names}
	readers, err := db.pool(db.readOnlyOptions())
	check(t, err)
	db.readers = readers
	check(t, db.upgrade(append(migrations(), "CREATE TABLE extra (a)")))
	check(t, db.Read(func(r *Reader) error { return r.exec("SELECT * FROM extra") }))
	verified(t, db, 3)
	if err := db.Write(logged()); !errors.Is(err, ErrReadOnly) {
		t.Errorf("got %v", err)
	}
	check(t, db.Close())
	_, err = os.Stat(filepath.Dir(db.standIn))
	if after, _ := os.ReadFile(db.Path()); !bytes.Equal(before, after) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the study changed, or its copy stayed: %v", err)
	}
}

func TestBackupOfAnOpenStudy(t *testing.T) {
	db, path := filled(t, "a.study"), filepath.Join(t.TempDir(), "copy #%.study")
	check(t, db.Backup(path))
	if err := db.Backup(path); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	verified(t, opened(t, path), 3)
}

func TestEveryConnectionFlushesFully(t *testing.T) {
	db := filled(t, "a.study")
	for _, name := range []string{"fullfsync", "checkpoint_fullfsync"} {
		var writer, reader bool
		check(t, errors.Join(db.writer.QueryRow("PRAGMA "+name).Scan(&writer), db.readers.QueryRow("PRAGMA "+name).Scan(&reader)))
		if !writer || !reader {
			t.Errorf("%s: writer %t, reader %t", name, writer, reader)
		}
	}
}
