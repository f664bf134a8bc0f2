package study

import (
	"errors"
	"io/fs"
	"path/filepath"

	"memaudit/storage"
	"memaudit/storage/scratch"
	"memaudit/study/refuse"
)

// ReadSnapshot verifies a scratch copy of a study and, if it passes, hands use a view of it.
// The study itself is neither migrated nor marked, and nothing is written beside it.
func ReadSnapshot(path string, progress Progress, use func(*View) error) (Verification, error) {
	folder, err := scratch.Folder("", "memaudit-snapshot-")
	if err != nil {
		return Verification{}, err
	}
	defer func() { _ = scratch.Remove(folder) }()
	copied := filepath.Join(folder, filepath.Base(path))
	err = storage.Snapshot(path, copied)
	if errors.Is(err, fs.ErrPermission) {
		return Verification{}, refuse.Unreadable(path, err)
	}
	var s *Study
	if err == nil {
		s, err = Open(copied)
	}
	if errors.Is(err, storage.ErrDamaged) || errors.Is(err, refuse.Damaged) {
		return Verification{Findings: []Finding{{Place: "file", Problem: "it is damaged"}}}.Conclude(restoreRemedy(path)), nil
	} else if err != nil {
		return Verification{}, explain(path, err)
	}
	checked, err := s.verify(nil, progress)
	if err == nil && checked.OK {
		err = s.Read(use)
	}
	return checked.Conclude(restoreRemedy(path)), errors.Join(err, s.Close())
}

// AbandonScratch removes every temporary copy of a study's data. The process must end straight after it.
func AbandonScratch() { scratch.Abandon() }
