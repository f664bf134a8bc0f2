// Package storage is the study file: schema, migrations, transactions, the
// ledger, evidence and views. It knows records, and no rule of the protocol.
package storage

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"memaudit/storage/scratch"
)

// DB is an open study file. It is safe for concurrent use.
type DB struct {
	path string
	// Every transaction of the writer takes the write lock, so reads go
	// through a pool of their own. The writer is nil for a read-only file.
	writer, readers *sql.DB
	names           Names
	// standIn is a migrated copy that is read in place of a read-only file of an older format.
	standIn string
	// preserved makes a file read-only, whatever its permissions.
	preserved bool
	upgraded  *Upgrade
}

// Create makes a study file holding the one operation first. The file appears
// whole or not at all, and an existing one fails with fs.ErrExist.
func Create(path string, first func(*Tx) error) error {
	return createStudyFile(path, func(temp string) (err error) {
		db := &DB{path: temp, names: newNames()}
		defer func() { err = errors.Join(err, db.Close()) }()
		if err := writeBlank(temp); err != nil {
			return err
		}
		if err := db.connect(); err != nil {
			return err
		}
		return db.Write(func(tx *Tx) error {
			if err := tx.Add(&nameKey{Key: db.names.key}); err != nil {
				return err
			}
			return first(tx)
		})
	})
}

// Open opens a study, migrating it if it is of an older format. Any other file
// is refused before SQLite can touch it.
func Open(path string) (*DB, error) { return open(path, migrations()) }

func open(path string, steps []migration) (*DB, error) {
	format, err := checkHeader(path, len(steps))
	if err != nil {
		// Only a study has backups, so this one has lost its header.
		if _, noBackups := os.Stat(BackupFolder(path)); noBackups == nil && errors.Is(err, ErrNotStudy) {
			err = fmt.Errorf("%w (its header is gone)", ErrDamaged)
		}
		return nil, err
	}
	// A backup of an older format is the way back to an older release, so it stays as it is.
	db := &DB{path: path, preserved: format < len(steps) && isBackup(path)}
	if err := db.start(steps); err != nil {
		return nil, errors.Join(explain(err), db.Close())
	}
	return db, nil
}

func (db *DB) start(steps []migration) error {
	if err := db.connect(); err != nil {
		return err
	}
	var format int
	if err := db.readers.QueryRow("PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	if format > len(steps) {
		return ErrNewer
	}
	if format < len(steps) {
		if err := db.upgrade(steps); err != nil {
			return err
		}
	}
	// A missing key is for Verify to report, so it does not stop the opening.
	err := db.readers.QueryRow("SELECT key FROM name_keys ORDER BY op, n").Scan(&db.names.key)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// Path is the file's name as it was given.
func (db *DB) Path() string { return db.path }

// Names turns people's names into the tokens that stand for them in hashes.
func (db *DB) Names() Names { return db.names }

// Close closes the writer last, so that it folds the write-ahead log back into
// the file: people copy the one file.
func (db *DB) Close() error {
	var err error
	for _, pool := range []*sql.DB{db.readers, db.writer} {
		if pool != nil {
			err = errors.Join(err, pool.Close())
		}
	}
	if db.standIn != "" {
		err = errors.Join(err, scratch.Remove(filepath.Dir(db.standIn)))
	}
	return err
}

type pragma struct{ name, setting, readsBack string }

var writerPragmas = []pragma{
	{"journal_mode", "WAL", "wal"},
	{"synchronous", "FULL", "2"},
	{"busy_timeout", "5000", "5000"},
	{"foreign_keys", "on", "1"},
	// Without it, INSERT OR REPLACE deletes rows without waking the guards.
	{"recursive_triggers", "on", "1"},
	{"secure_delete", "on", "1"},
}

// flushPragmas matter on macOS, where a plain fsync leaves the data in the disk's own cache.
// The driver has no flag for them. Every connection gets them, since any may make a checkpoint.
var flushPragmas = []pragma{
	{"fullfsync", "on", "1"},
	{"checkpoint_fullfsync", "on", "1"},
}

const driverName = "sqlite3-flushing"

func init() { sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: setFlushPragmas}) }

func setFlushPragmas(connection *sqlite3.SQLiteConn) error {
	for _, p := range flushPragmas {
		if _, err := connection.Exec("PRAGMA "+p.name+" = "+p.setting, nil); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) connect() (err error) {
	if db.preserved || !writable(db.path) {
		db.readers, err = db.pool(db.readOnlyOptions())
		return err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}}
	for _, p := range writerPragmas {
		options.Set("_"+p.name, p.setting)
	}
	db.writer, err = db.pool(options)
	if err != nil {
		return err
	}
	db.writer.SetMaxOpenConns(1)
	// The driver ignores a flag that it does not know, so read each one back.
	for _, p := range slices.Concat(writerPragmas, flushPragmas) {
		var value string
		if err := db.writer.QueryRow("PRAGMA " + p.name).Scan(&value); err != nil {
			return err
		}
		if value != p.readsBack {
			return fmt.Errorf("SQLite runs with %s = %s instead of %s; move the study to a local disk", p.name, value, p.setting)
		}
	}
	// Readers mostly scan, which a page cache does not speed up, and a console has several open.
	const readerCacheKiB = "-256"
	db.readers, err = db.pool(url.Values{
		"mode": {"rw"}, "_query_only": {"on"}, "_busy_timeout": {"5000"}, "_synchronous": {"FULL"}, "_cache_size": {readerCacheKiB},
		"_stmt_cache_size": {"16"},
	})
	return err
}

// readOnlyOptions avoids the side files that SQLite could not create, unless a
// log is already there and holds part of the study.
func (db *DB) readOnlyOptions() url.Values {
	options := url.Values{"mode": {"ro"}, "_busy_timeout": {"5000"}}
	if _, err := os.Stat(db.path + "-wal"); err != nil {
		options.Set("immutable", "1")
	}
	return options
}

// pool names the file by URL, because ?, # or % in a bare path opens another file.
func (db *DB) pool(options url.Values) (*sql.DB, error) {
	absolute, err := filepath.Abs(cmp.Or(db.standIn, db.path))
	if err != nil {
		return nil, err
	}
	// database/sql never shares a connection between goroutines.
	options.Set("_mutex", "no")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options.Encode()}
	return sql.Open(driverName, address.String())
}
