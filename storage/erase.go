package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memaudit/storage/wholefile"
)

func personal(t *table) *table {
	t.erasable = true
	return t
}

func erasableTables() []*table {
	return slices.DeleteFunc(slices.Clone(tables), func(t *table) bool { return !t.erasable })
}

// Erase deletes every row about a target, and adds an erasure row for each, so
// that the ledger still verifies. Call Scrub once the operation is stored.
func (tx *Tx) Erase(target string) (rows int, err error) {
	// An import under way would bring the target back, or lose rows that it has hashed.
	if err := tx.dropAllStaged(); err != nil {
		return 0, err
	}
	for _, t := range erasableTables() {
		var erasures []Row
		err := tx.eachRaw(t, []Filter{Is(targetColumn, target)}, func(row RawRow) error {
			leaf := row.Leaf()
			erasures = append(erasures, &Erasure{Table: t.name, ErasedOp: leaf.Op, ErasedN: leaf.N, Hash: leaf.Hash[:]})
			return nil
		})
		err = errors.Join(err, tx.Add(erasures...))
		if err != nil {
			return 0, err
		}
		if err := tx.exec(fmt.Sprintf("DELETE FROM %s WHERE %s = ?", t.name, targetColumn), target); err != nil {
			return 0, err
		}
		rows += len(erasures)
	}
	return rows, nil
}

// dropAllStaged leaves nothing for later, since staged rows may name a person
// under a pseudonym that was never committed.
func (tx *Tx) dropAllStaged() error {
	for _, t := range erasableTables() {
		if err := tx.exec(fmt.Sprintf("DELETE FROM %s WHERE op IN (SELECT op FROM staging)", t.name)); err != nil {
			return err
		}
	}
	return tx.exec("DELETE FROM staging")
}

// Scrub removes what remains of erased rows outside the tables: old pages in
// the write-ahead log, half-written copies beside the study, and the automatic
// backups, which it replaces with a new one.
func (db *DB) Scrub() error {
	// secure_delete zeroes freed cells, but moving rows between pages can leave
	// stale copies in a page's unused space. Rebuilding the file does not.
	if _, err := db.writer.Exec("VACUUM"); err != nil {
		return explain(err)
	}
	var blocked, logged, moved int
	if err := db.writer.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &logged, &moved); err != nil {
		return explain(err)
	}
	err := errors.Join(wholefile.RemoveLeftovers(filepath.Dir(db.path)), db.replaceBackups())
	if blocked != 0 {
		err = errors.Join(err, ErrBusy)
	}
	return err
}

// replaceBackups makes the new copy first, so that a crash never leaves the study
// without one. The old ones go even if that fails, since they hold the erased rows. Those of another study stay.
func (db *DB) replaceBackups() error {
	folder := BackupFolder(db.path)
	old, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	ours := db.id()
	_, err = db.AutoBackup("withdrawal")
	err = errors.Join(err, wholefile.RemoveLeftovers(folder))
	// Leftovers have gone first, so the last to go is one that BackupBefore finds.
	for _, entry := range old {
		path := filepath.Join(folder, strings.TrimSuffix(entry.Name(), "-wal"))
		if (filepath.Ext(path) == ".study" || IsStudy(path)) && mayBeOf(ours, path) {
			err = errors.Join(err, RemoveCopy(path))
		}
	}
	return err
}

// BackupBefore reports whether an automatic backup from before an operation is still there.
func (db *DB) BackupBefore(r *Reader, op int64) (bool, error) {
	seq, err := r.number("SELECT seq FROM ledger WHERE op = ?", op)
	backups, _ := os.ReadDir(BackupFolder(db.path)) // No folder, no backups.
	return slices.ContainsFunc(backups, func(backup fs.DirEntry) bool {
		number, _, _ := strings.Cut(backup.Name(), "-")
		entries, err := strconv.ParseInt(number, 10, 64)
		return err == nil && entries < seq && filepath.Ext(backup.Name()) == ".study" &&
			mayBeOf(r.studyID(), filepath.Join(BackupFolder(db.path), backup.Name()))
	}), err
}
