package storage

import (
	"errors"
	"iter"
	"testing"
)

const manyRows = 2*chunkRows + 10

// manyTasks calls midway when the first chunk is sure to be staged.
func manyTasks(midway func() error) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for i := range int64(manyRows) {
			var err error
			if i == 2*chunkRows {
				err = midway()
			}
			if !yield(numberedTask(i+1), err) {
				return
			}
		}
	}
}

func numberedTask(n int64) *Task {
	return &Task{Target: []string{"ann", "bob"}[n%2], Number: n, PublicID: string(rune(0x4e00 + n))}
}

func wantTasks(t *testing.T, db *DB, visible int, present bool) {
	t.Helper()
	var inFile, inView int
	check(t, db.readers.QueryRow("SELECT (SELECT count(*) FROM tasks), (SELECT count(*) FROM v_tasks)").Scan(&inFile, &inView))
	check(t, db.Read(func(r *Reader) error {
		n, err := Count[Task](r)
		if n != visible || inView != visible || inFile > 0 != present {
			t.Errorf("%d visible, %d in the view and %d in the file; want %d visible", n, inView, inFile, visible)
		}
		return err
	}))
}

func TestBulkIsInvisibleUntilItsEntryAndBlocksNobody(t *testing.T) {
	db := filled(t, "a.study")
	check(t, db.Bulk(manyTasks(func() error {
		wantTasks(t, db, 0, true)
		return db.Write(logged(&Deviation{Run: "r"}))
	}), logged()))
	wantTasks(t, db, manyRows, true)
	verified(t, db, 5)
}

func TestFailedBulkLeavesNothing(t *testing.T) {
	db, failure := filled(t, "a.study"), errors.New("failure")
	for _, err := range []error{
		db.Bulk(manyTasks(func() error { return failure }), logged()),
		db.Bulk(manyTasks(func() error { return nil }), func(*Tx) error { return failure }),
	} {
		if !errors.Is(err, failure) {
			t.Errorf("got %v", err)
		}
	}
	wantTasks(t, db, 0, false)
	verified(t, db, 3)
}

func TestErasureEndsAnImportUnderWay(t *testing.T) {
	db := filled(t, "a.study")
	err := db.Bulk(manyTasks(func() error {
		return db.Write(func(tx *Tx) error {
			rows, err := tx.Erase("ann")
			if rows != 0 {
				t.Errorf("%d staged rows were recorded as erased", rows)
			}
			return errors.Join(err, logged()(tx))
		})
	}), logged())
	if !errors.Is(err, ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	wantTasks(t, db, 0, false)
	verified(t, db, 4)
}

func TestStagedRowsDoNotBarTheSameRowsFromAnotherWriter(t *testing.T) {
	db, overtaken := filled(t, "a.study"), errors.New("overtaken")
	err := db.Bulk(manyTasks(func() error {
		check(t, db.Write(logged(numberedTask(1))))
		return overtaken
	}), logged())
	if !errors.Is(err, overtaken) {
		t.Errorf("got %v", err)
	}
	wantTasks(t, db, 1, true)
	verified(t, db, 4)
}

func TestLateCleanUpSparesAnImportThatReusedTheNumber(t *testing.T) {
	db := filled(t, "a.study")
	check(t, db.Bulk(manyTasks(func() error { return db.dropStaged(4) }), logged()))
	wantTasks(t, db, manyRows, true)
	verified(t, db, 4)
}
