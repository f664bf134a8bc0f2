package storage

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// Why a file cannot be used.
var (
	ErrNotStudy = errors.New("not a memaudit study")
	ErrNewer    = errors.New("written by a newer memaudit")
	ErrDamaged  = errors.New("the study file is damaged")
	ErrStaleLog = errors.New("a write-ahead log of an earlier file has this name")
	ErrReadOnly = errors.New("the study or its folder is read-only")
	ErrFull     = errors.New("the disk is full or failing")
	ErrBusy     = errors.New("another program holds the study's write lock")
)

// explain sorts SQLite's errors into the cases that a person can act on.
func explain(err error) error {
	cause, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return err
	}
	var kind error
	switch cause.Code {
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		kind = ErrDamaged
	case sqlite3.ErrReadonly, sqlite3.ErrCantOpen, sqlite3.ErrPerm:
		kind = ErrReadOnly
	case sqlite3.ErrFull, sqlite3.ErrIoErr:
		kind = ErrFull
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		kind = ErrBusy
	default:
		// Every query is written for the schema, so the file has lost part of it.
		if !strings.HasPrefix(cause.Error(), "no such table") {
			return err
		}
		kind = ErrDamaged
	}
	return fmt.Errorf("%w (%s)", kind, cause.Error())
}
