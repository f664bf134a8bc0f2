package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// The occasions that come too often for every copy to be kept.
const (
	DailyOccasion  = "daily"
	RecentOccasion = "recent"
)

// frequentKept is how many copies of each such occasion stay.
const frequentKept = 3

// frequentNames match only what AutoBackup writes. Earlier releases named a recent copy for its run and checkpoint.
var frequentNames = []*regexp.Regexp{
	backupNames(DailyOccasion),
	backupNames(RecentOccasion + `|[\pL\p{Nd}._-]+_[\pL\p{Nd}._-]+-(seeding|day_\d+)`),
}

func backupNames(occasions string) *regexp.Regexp {
	return regexp.MustCompile(`^\d{6,}-(` + occasions + `)(-\d{1,3})?\.study$`)
}

// PruneBackups keeps only the newest few of the frequent backups. sound is a copy that is known to verify, and always stays.
func (db *DB) PruneBackups(sound string) error {
	folder := BackupFolder(db.path)
	entries, err := os.ReadDir(folder)
	ours := db.id()
	for _, names := range frequentNames {
		var older []fs.FileInfo
		room := frequentKept
		for _, entry := range entries {
			info, gone := entry.Info()
			if gone != nil || !info.Mode().IsRegular() || !names.MatchString(entry.Name()) {
				continue
			}
			if entry.Name() == filepath.Base(sound) {
				room--
			} else if mayBeOf(ours, filepath.Join(folder, entry.Name())) {
				older = append(older, info)
			}
		}
		// By time, since after a restore the longest ledger is not the latest.
		slices.SortStableFunc(older, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
		for _, backup := range older[:max(len(older)-room, 0)] {
			err = errors.Join(err, RemoveCopy(filepath.Join(folder, backup.Name())))
		}
	}
	return err
}

// mayBeOf tells a study's backup from one of an earlier study of the same name. A file that cannot say may be of any.
func mayBeOf(study, path string) bool {
	file := &DB{path: path}
	var err error
	if file.readers, err = file.pool(file.readOnlyOptions()); err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	id := file.id()
	return id == study || id == "" || study == ""
}

// id is empty if it cannot be read.
func (db *DB) id() (id string) {
	_ = db.Read(func(r *Reader) error {
		id = r.studyID()
		return nil
	})
	return id
}

func (r *Reader) studyID() string {
	if identity, _ := Last[Identity](r); identity != nil {
		return identity.ID
	}
	return ""
}

// RemoveCopy deletes a copy of a study with SQLite's side files.
func RemoveCopy(path string) (err error) {
	for _, suffix := range []string{"-journal", "-wal", "-shm", ""} {
		if failed := os.Remove(path + suffix); !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
	}
	return err
}
