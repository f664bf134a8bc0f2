package wholefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockWait  = 30 * time.Second
	lockRetry = 5 * time.Millisecond
)

// InTurn runs change while no other InTurn, in any process, runs on the same file. Whatever
// reads a file in order to write it back needs this, or one writer undoes the other.
// change gets the path with its symbolic links followed, and must write there.
func InTurn(path string, change func(path string) error) error {
	path = Followed(path)
	lock, err := takeLock(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another memaudit is still writing %s; nothing was saved. Close it, then try again", path)
	} else if err != nil {
		return cannotWrite(filepath.Dir(path), err)
	}
	defer func() {
		_ = os.Remove(lock.Path()) // Windows keeps an open file; the next writer uses it.
		_ = lock.Unlock()
	}()
	return change(path)
}

// Followed is the file that a path leads to, or the path itself where there is none yet.
func Followed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// takeLock starts again if it has locked a file that the holder before it removed.
// The system frees the lock of a process that dies.
func takeLock(path string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	for {
		lock := flock.New(path, flock.SetPermissions(0o644))
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return nil, err
		}
		held, errHeld := lock.Stat()
		named, errNamed := os.Stat(path)
		if errHeld == nil && errNamed == nil && os.SameFile(held, named) {
			return lock, nil
		}
		if err := lock.Unlock(); err != nil {
			return nil, err
		}
	}
}
