package study

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
)

// WayBack is the backup that a restore would go on from.
type WayBack struct {
	Backup string
	// Entries and Through say where its ledger ends.
	Entries int64
	Through time.Time
	// PassedOver counts the newer backups that do not verify.
	PassedOver int

	begun time.Time
}

// FindWayBack chooses a study's newest backup that verifies.
func FindWayBack(path string, progress Progress) (_ WayBack, ok bool) {
	var found []WayBack
	for _, backup := range FilesEnding(storage.BackupFolder(path), "") {
		if way, err := describeBackup(backup); err == nil {
			found = append(found, way)
		}
	}
	// The folder may also hold the backups of an earlier study of the same name.
	slices.SortFunc(found, func(a, b WayBack) int { return cmp.Or(b.begun.Compare(a.begun), cmp.Compare(b.Entries, a.Entries)) })
	for i, way := range found {
		if v, err := verifyFile(way.Backup, nil, progress); err == nil && v.OK && way.begun.Equal(found[0].begun) {
			way.PassedOver = i
			return way, true
		}
	}
	return WayBack{}, false
}

func describeBackup(path string) (_ WayBack, err error) {
	s, err := Open(path)
	if err != nil {
		return WayBack{}, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return Query(s, func(v *View) (WayBack, error) {
		first, err := v.EntryWith("seq", 1)
		return WayBack{Backup: path, Entries: v.Head.Seq, Through: v.Head.At, begun: first.At}, err
	})
}

// DamagedEnding, between a study's name and a number, is a folder in which a restore set the damaged files aside.
const DamagedEnding = ".damaged-"

// DamagedCopies lists the copies in those folders, with any backups that reading them has made.
// A log whose file is gone counts as a copy.
func (s *Study) DamagedCopies() (copies []string, err error) {
	name := filepath.Base(s.Path())
	note := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		path = strings.TrimSuffix(path, "-wal")
		isCopy := filepath.Base(path) == name || filepath.Ext(path) == Extension || storage.IsStudy(path)
		if isCopy && !slices.Contains(copies, path) {
			copies = append(copies, path)
		}
		return nil
	}
	entries, err := os.ReadDir(s.Folder())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+DamagedEnding) {
			err = errors.Join(err, filepath.WalkDir(filepath.Join(s.Folder(), entry.Name()), note))
		}
	}
	return copies, err
}
