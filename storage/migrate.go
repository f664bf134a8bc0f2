package storage

import (
	"bytes"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"memaudit/storage/scratch"
	"memaudit/storage/wholefile"
)

// applicationID is "MEMA" in SQLite's header.
const applicationID = 0x4D454D41

//go:embed migrations
var migrationFiles embed.FS

// A migration is the SQL that leads to one format from the format before.
type migration string

// migrations has one folder for each format; a folder's files run in name order.
func migrations() []migration {
	var steps []migration
	for format := 1; ; format++ {
		names, _ := fs.Glob(migrationFiles, fmt.Sprintf("migrations/%04d/*.sql", format))
		if len(names) == 0 {
			return steps
		}
		var script strings.Builder
		for _, name := range names {
			text, _ := migrationFiles.ReadFile(name) // Glob has just listed it.
			script.Write(bytes.ReplaceAll(text, []byte("\r"), nil))
		}
		steps = append(steps, migration(script.String()))
	}
}

// Format is the one that this release writes.
func Format() int { return len(migrations()) }

// checkHeader gives the format in the file's header. A write-ahead log may hold a later one.
func checkHeader(path string, newestFormat int) (format int, err error) {
	// Asked first, since a study's own log fills only once its header is in WAL mode.
	logged := hasLog(path)
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	var header [72]byte
	if _, err := io.ReadFull(file, header[:]); err != nil {
		return 0, ErrNotStudy
	}
	if !bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")) || binary.BigEndian.Uint32(header[68:]) != applicationID {
		return 0, ErrNotStudy
	}
	format = int(binary.BigEndian.Uint32(header[60:]))
	if format > newestFormat {
		return 0, ErrNewer
	}
	// A fresh backup is not in WAL mode, yet SQLite would apply the log to it.
	if logged && header[18] != walMode {
		return 0, ErrStaleLog
	}
	return format, nil
}

const walMode = 2

func hasLog(path string) bool {
	log, err := os.Stat(path + "-wal")
	return err == nil && log.Size() > 0
}

// createStudyFile refuses a name whose log was left behind, which would corrupt the new file.
func createStudyFile(path string, build func(temp string) error) error {
	if _, err := os.Lstat(path); err != nil && hasLog(path) {
		return ErrStaleLog
	}
	return explain(wholefile.Create(path, build))
}

// Upgrade tells of a study that was brought to the newest format.
type Upgrade struct {
	From, To int
	// Backup is the copy that is still of the old format.
	Backup string
}

// Upgraded is nil unless it was this opening that upgraded the study.
func (db *DB) Upgraded() *Upgrade { return db.upgraded }

// upgrade holds the write lock from before the backup, so that no other process can migrate or write in between.
func (db *DB) upgrade(steps []migration) error {
	if db.writer == nil {
		return db.readStandIn(steps)
	}
	return db.transact(func(tx *Reader) error {
		// Another process may have migrated while this one waited for the lock.
		from, err := formatOf(tx, steps)
		if err != nil || from == len(steps) {
			return err
		}
		backup, err := db.AutoBackup(fmt.Sprintf("format-%d", from))
		if err != nil {
			return err
		}
		db.upgraded = &Upgrade{From: from, To: len(steps), Backup: backup}
		return applyMigrations(tx, steps)
	})
}

func formatOf(r *Reader, steps []migration) (int, error) {
	format, err := r.number("PRAGMA user_version")
	if int(format) > len(steps) {
		return 0, ErrNewer
	}
	return int(format), err
}

// readStandIn lets an archived study or a backup be read, though it is not migrated where it lies.
func (db *DB) readStandIn(steps []migration) error {
	folder, err := scratch.Folder("", "memaudit-")
	if err != nil {
		return err
	}
	copied := &DB{path: filepath.Join(folder, "copy.study")}
	err = db.Backup(copied.path)
	db.standIn = copied.path // From here on, Close removes the folder.
	if err == nil {
		err = copied.connect()
	}
	if err == nil {
		err = copied.transact(func(tx *Reader) error { return applyMigrations(tx, steps) })
	}
	if err := errors.Join(err, copied.Close(), db.readers.Close()); err != nil {
		return err
	}
	db.readers, err = db.pool(db.readOnlyOptions())
	return err
}

func applyMigrations(tx *Reader, steps []migration) error {
	from, err := formatOf(tx, steps)
	if err != nil {
		return err
	}
	before, err := readSchema(tx)
	if err != nil {
		return err
	}
	for i, step := range steps[from:] {
		if err := tx.exec(string(step)); err != nil {
			return fmt.Errorf("migrating to format %d: %w", from+i+1, err)
		}
	}
	if err := installGuards(tx, before); err != nil {
		return err
	}
	return tx.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
}

// installGuards makes every new table append-only. A row can go only if it was
// never part of the ledger, or if an erasure row keeps its hash. Tables that were
// there before are left alone, so that Verify still notices a guard that was removed.
func installGuards(tx *Reader, before map[string]schemaObject) error {
	const refusal = "BEGIN SELECT RAISE(ABORT, 'a study is append-only'); END;"
	after, err := readSchema(tx)
	if err != nil {
		return err
	}
	isNew := func(table string) bool { return before[table].kind == "" && after[table].kind != "" }
	var script strings.Builder
	if isNew("ledger") {
		script.WriteString("CREATE TRIGGER IF NOT EXISTS ledger_no_update BEFORE UPDATE ON ledger " + refusal +
			"CREATE TRIGGER IF NOT EXISTS ledger_no_delete BEFORE DELETE ON ledger " + refusal)
	}
	for _, t := range tables {
		if !isNew(t.name) {
			continue
		}
		exception := ""
		if t.erasable {
			exception = "WHEN OLD.op NOT IN (SELECT op FROM staging) AND NOT EXISTS " +
				"(SELECT 1 FROM erasures WHERE erased_op = OLD.op AND erased_n = OLD.n) "
		}
		fmt.Fprintf(&script, "CREATE TRIGGER IF NOT EXISTS %[1]s_no_update BEFORE UPDATE ON %[1]s %[2]s"+
			"CREATE TRIGGER IF NOT EXISTS %[1]s_no_delete BEFORE DELETE ON %[1]s %[3]s%[2]s", t.name, refusal, exception)
	}
	if script.Len() == 0 {
		return nil
	}
	return tx.exec(script.String())
}

// IsStudy reports whether a file is a study of any format.
func IsStudy(path string) bool {
	_, err := checkHeader(path, math.MaxInt32)
	return err == nil
}
