package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"memaudit/storage/wholefile"
)

// BackupFolder is where a study's automatic backups go.
func BackupFolder(study string) string { return study + backupEnding }

const backupEnding = ".backups"

func isBackup(path string) bool {
	absolute, err := filepath.Abs(wholefile.Followed(path))
	return err == nil && filepath.Ext(filepath.Dir(absolute)) == backupEnding
}

// Backup writes a consistent copy while others go on working. An existing file
// fails with fs.ErrExist.
func (db *DB) Backup(path string) error {
	return createStudyFile(path, func(temp string) error {
		// The readers' query_only setting would forbid writing the copy.
		options := url.Values{"mode": {"rw"}, "_busy_timeout": {"5000"}}
		if db.writer == nil {
			options = db.readOnlyOptions()
		}
		source, err := db.pool(options)
		if err != nil {
			return err
		}
		// An absolute path cannot be mistaken for a file: address.
		temp, err = filepath.Abs(temp)
		if err == nil {
			_, err = source.Exec("VACUUM INTO ?", temp)
		}
		return errors.Join(err, source.Close())
	})
}

// AutoBackup copies the study into its backup folder, named for the ledger's
// length and the occasion, and gives the copy's path.
func (db *DB) AutoBackup(occasion string) (string, error) {
	var entries int64
	if err := db.readers.QueryRow("SELECT coalesce(max(seq), 0) FROM ledger").Scan(&entries); err != nil {
		return "", explain(err)
	}
	folder := BackupFolder(db.path)
	if err := wholefile.EnsureFolder(folder); err != nil {
		return "", err
	}
	// After a restore the ledger reaches the same length again; keep both copies.
	for copyNumber, suffix := 2, ""; ; copyNumber++ {
		path := filepath.Join(folder, fmt.Sprintf("%06d-%s%s.study", entries, occasion, suffix))
		if err := db.Backup(path); !errors.Is(err, fs.ErrExist) && !errors.Is(err, ErrStaleLog) {
			return path, err
		}
		suffix = fmt.Sprintf("-%d", copyNumber)
	}
}

// LastBackup is when the newest automatic backup was made or, with none, the study.
func (db *DB) LastBackup() (at time.Time, err error) {
	backups, _ := os.ReadDir(BackupFolder(db.path)) // No folder, no backups.
	for _, backup := range backups {
		if info, err := backup.Info(); err == nil && filepath.Ext(backup.Name()) == ".study" && info.ModTime().After(at) {
			at = info.ModTime()
		}
	}
	if !at.IsZero() {
		return at, nil
	}
	err = db.Read(func(r *Reader) error {
		first, err := r.EntryWith("seq", 1)
		at = first.At
		return err
	})
	return at, err
}

// Snapshot copies a study of any format without writing to it or migrating it.
func Snapshot(path, to string) error {
	if _, err := checkHeader(path, len(migrations())); err != nil {
		return err
	}
	return (&DB{path: path}).Backup(to)
}
