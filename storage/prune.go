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
	ours := studyIn(sound)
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
			} else if id := studyIn(filepath.Join(folder, entry.Name())); id == ours || id == "" {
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

// studyIn tells a backup from one of an earlier study of the same name. It is empty for a file that cannot say.
func studyIn(path string) (id string) {
	file := &DB{path: path}
	pool, err := file.pool(file.readOnlyOptions())
	if err != nil {
		return ""
	}
	defer func() { _ = pool.Close() }()
	_ = inTransaction(pool, func(r *Reader) error {
		return Each(r, func(identity *Identity) error {
			id = identity.ID
			return nil
		})
	})
	return id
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
