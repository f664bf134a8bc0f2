package storage

import (
	"database/sql"
	"fmt"
	"os"
	"sync"

	"github.com/mattn/go-sqlite3"
)

// pageSize is four times SQLite's own. Tables grow side by side, so their pages
// lie scattered, and a study that is not in the cache costs one read for each.
const pageSize = 16384

// blank is a study of the newest format with no row in it.
type blank struct {
	file   []byte
	schema map[string]schemaObject
}

// blankStudy runs the migrations once, since they take longer than checking a small study does.
var blankStudy = sync.OnceValues(func() (b blank, err error) {
	memory, err := sql.Open("sqlite3", ":memory:")
	if err != nil {
		return b, err
	}
	defer func() { _ = memory.Close() }()
	memory.SetMaxOpenConns(1)
	if _, err := memory.Exec(fmt.Sprintf("PRAGMA page_size = %d", pageSize)); err != nil {
		return b, err
	}
	if err := inTransaction(memory, func(r *Reader) error { return applyMigrations(r, migrations()) }); err != nil {
		return b, err
	}
	err = inTransaction(memory, func(r *Reader) (err error) {
		if b.schema, err = readSchema(r); err == nil {
			b.file, err = r.conn.(*sqlite3.SQLiteConn).Serialize("main")
		}
		return err
	})
	return b, err
})

func writeBlank(path string) error {
	b, err := blankStudy()
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, b.file, 0o600); err != nil {
		return fmt.Errorf("%w (%w)", ErrFull, err)
	}
	return nil
}
