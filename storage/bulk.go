package storage

import (
	"errors"
	"fmt"
	"iter"
	"time"
)

const (
	// A chunk holds the write lock for a few tens of milliseconds.
	chunkRows = 4000
	// After a chunk the lock stays free for a while, since SQLite's waiting
	// writers only poll: without the pause they could miss every gap.
	chunkPause = 6 * time.Millisecond
	// An import touches its staging row with every chunk; one this quiet has died.
	abandonedAfter = 2 * time.Minute
)

// ErrInterrupted means that a bulk import's staged rows were cleared away under it.
var ErrInterrupted = errors.New("the import was interrupted by another operation")

// Bulk is Write for an operation with very many rows about participants. They
// are staged in short transactions, so that other writers get their turn, and
// become visible at once with the ledger entry that finish logs.
func (db *DB) Bulk(rows iter.Seq2[Row, error], finish func(*Tx) error) (err error) {
	next, stop := iter.Pull2(rows)
	defer stop()
	first, err := pullChunk(next)
	if err != nil {
		return err
	}
	if len(first) < chunkRows {
		return db.Write(func(tx *Tx) error {
			if err := tx.Add(first...); err != nil {
				return err
			}
			return finish(tx)
		})
	}
	if err := db.clearStaging("touched_at < ?", FormatTime(time.Now().Add(-abandonedAfter))); err != nil {
		return err
	}
	staged, err := db.beginStaging()
	if err != nil {
		return err
	}
	err = db.stage(staged, first, next)
	if err == nil {
		err = db.whileStaging(staged, func(r *Reader) error {
			if err := runOperation(r, staged.operation, finish); err != nil {
				return err
			}
			return r.exec("DELETE FROM staging WHERE op = ?", staged.op)
		})
	}
	if err != nil && !errors.Is(err, ErrInterrupted) {
		// If this fails too, the rows still count for nothing, and the next import clears them.
		_ = db.clearStaging("op = ? AND touched_at = ?", staged.op, staged.touchedAt)
	}
	return err
}

func pullChunk(next func() (Row, error, bool)) (chunk []Row, err error) {
	for len(chunk) < chunkRows {
		row, err, ok := next()
		if !ok || err != nil {
			return chunk, err
		}
		chunk = append(chunk, row)
	}
	return chunk, nil
}

// staging is an import under way. Its number may be given out again after it
// has been cleared away, so it knows its own row by the time it last wrote there.
type staging struct {
	*operation
	touchedAt string
}

func (db *DB) beginStaging() (s *staging, err error) {
	err = db.transact(func(r *Reader) error {
		op, err := r.nextOp()
		if err != nil {
			return err
		}
		s = &staging{db.newOperation(op), FormatTime(time.Now())}
		return r.exec("INSERT INTO staging VALUES (?, ?)", op, s.touchedAt)
	})
	return s, err
}

// whileStaging runs a transaction, unless the import has been cleared away.
func (db *DB) whileStaging(s *staging, work func(*Reader) error) error {
	now := FormatTime(time.Now())
	err := db.transact(func(r *Reader) error {
		touched, err := r.number("UPDATE staging SET touched_at = ? WHERE op = ? AND touched_at = ? RETURNING 1", now, s.op, s.touchedAt)
		if err != nil {
			return err
		}
		if touched == 0 {
			return ErrInterrupted
		}
		return work(r)
	})
	if err == nil {
		s.touchedAt = now
	}
	return err
}

// stage hashes each chunk while the one before is being written.
func (db *DB) stage(s *staging, chunk []Row, next func() (Row, error, bool)) (err error) {
	written := make(chan error, 1)
	written <- nil
	for len(chunk) > 0 && err == nil {
		hashed := make([]hashedRow, len(chunk))
		for i, row := range chunk {
			hashed[i] = s.hash(row)
		}
		if err := <-written; err != nil {
			return err
		}
		go func() {
			err := db.writeChunk(s, hashed)
			time.Sleep(chunkPause)
			written <- err
		}()
		chunk, err = pullChunk(next)
	}
	return errors.Join(err, <-written)
}

func (db *DB) writeChunk(s *staging, rows []hashedRow) error {
	return db.whileStaging(s, func(r *Reader) error {
		inserts := newInserter(r)
		defer inserts.close()
		for _, row := range rows {
			if !row.table.erasable {
				return fmt.Errorf("table %s cannot be staged", row.table.name)
			}
			if err := inserts.insert(row); err != nil {
				return err
			}
		}
		return nil
	})
}

// clearStaging drops the imports that meet a condition.
func (db *DB) clearStaging(condition string, args ...any) error {
	var abandoned []int64
	err := db.transact(func(r *Reader) error {
		// Blanking the time tells an import that is only slow that it is over.
		return r.scan("UPDATE staging SET touched_at = '' WHERE "+condition+" RETURNING op", args, func(values []Value) error {
			abandoned = append(abandoned, values[0].(int64))
			return nil
		})
	})
	for _, op := range abandoned {
		err = errors.Join(err, db.dropStaged(op))
	}
	return err
}

// dropStaged deletes a chunk at a time, for the same reason that staging writes so.
func (db *DB) dropStaged(op int64) error {
	for gone := false; !gone; time.Sleep(chunkPause) {
		err := db.transact(func(r *Reader) error {
			// Another may have finished the job, and a new import taken the number.
			if over, err := r.number("SELECT count(*) FROM staging WHERE op = ? AND touched_at = ''", op); err != nil || over == 0 {
				gone = true
				return err
			}
			for _, t := range erasableTables() {
				err := r.exec(fmt.Sprintf("DELETE FROM %[1]s WHERE rowid IN (SELECT rowid FROM %[1]s WHERE op = ? LIMIT %d)",
					t.name, chunkRows), op)
				if err != nil {
					return err
				}
				if deleted, err := r.number("SELECT changes()"); err != nil || deleted > 0 {
					return err
				}
			}
			gone = true
			return r.exec("DELETE FROM staging WHERE op = ?", op)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
