package forecasting

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memaudit/storage"
	"memaudit/study"
)

// damagedCopies are the files that restores have set aside, as a withdrawal finds them.
type damagedCopies struct {
	// A person can be erased from the readable ones. The others can only be deleted.
	readable, unreadable []string
	// holdPerson is set if any is known to hold them.
	holdPerson bool
}

func surveyCopies(s *study.Study, who storage.Person) (found damagedCopies, err error) {
	paths, err := s.DamagedCopies()
	if err != nil {
		return found, err
	}
	for _, path := range paths {
		rows, err := storage.TryErasingFromCopy(path, who)
		switch {
		case err == nil:
			found.readable = append(found.readable, path)
			found.holdPerson = found.holdPerson || rows > 0
		case errors.Is(err, storage.ErrFull), errors.Is(err, storage.ErrBusy):
			// That says nothing against the copy, so it is no ground for deleting it.
			return found, fmt.Errorf("cannot check %s, so nothing was erased: %w", path, err)
		default:
			found.unreadable = append(found.unreadable, path)
			found.holdPerson = found.holdPerson || mentions(path, who.ParticipantID) || mentions(path+"-wal", who.ParticipantID)
		}
	}
	return found, nil
}

// mentions searches a file's bytes, as far as they can be read.
func mentions(path, text string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	const stride = 1 << 20
	window := make([]byte, stride+len(text))
	for at := int64(0); text != ""; at += stride {
		n, err := file.ReadAt(window, at)
		if bytes.Contains(window[:n], []byte(text)) {
			return true
		} else if err != nil {
			break
		}
	}
	return false
}

// erase goes through every copy, and its error names those that may still hold the person.
func (c damagedCopies) erase(who storage.Person, mayDelete func(path string) bool) (deleted []string, kept error) {
	for _, path := range c.readable {
		if _, err := storage.EraseFromCopy(path, who); err != nil {
			kept = errors.Join(kept, fmt.Errorf("%s could not be changed (%w)", path, err))
		}
	}
	for _, path := range c.unreadable {
		if !mayDelete(path) {
			kept = errors.Join(kept, fmt.Errorf("%s will not open, and was kept because nobody agreed to its deletion", path))
		} else if err := errors.Join(storage.RemoveCopy(path), storage.RemoveCopy(path+study.UnverifiedEnding)); err != nil {
			kept = errors.Join(kept, err)
		} else {
			deleted = append(deleted, path)
			_ = os.Remove(filepath.Dir(path)) // It stays if anything else is in it.
		}
	}
	return deleted, kept
}
