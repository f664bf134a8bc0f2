package storage

import (
	"path/filepath"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func logged(rows ...Row) func(*Tx) error {
	return func(tx *Tx) error {
		tx.Log(time.Unix(1e9, 0), "ann", "test", "subject")
		return tx.Add(rows...)
	}
}

// filled is an open study of three entries, the last two with a deviation each.
func filled(t *testing.T, name string) *DB {
	path := filepath.Join(t.TempDir(), name)
	check(t, Create(path, logged(&Identity{ID: "id"})))
	db := opened(t, path)
	for range 2 {
		check(t, db.Write(logged(&Deviation{Run: "r", Item: "i", Note: "note", Actor: "ann"})))
	}
	return db
}

func opened(t *testing.T, path string) *DB {
	db, err := Open(path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

func verified(t *testing.T, db *DB, entries int64) {
	t.Helper()
	if v, err := db.Verify(nil); err != nil || len(v.Findings)+len(v.Notes) > 0 || v.Head.Seq != entries {
		t.Fatalf("got %+v, %v", v, err)
	}
}
