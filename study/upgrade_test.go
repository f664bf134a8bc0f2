package study_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/restore"
	"memaudit/study/studytest"
)

// formatIn reads SQLite's user_version from a file that has no write-ahead log.
func formatIn(path string) uint32 { return binary.BigEndian.Uint32(must(os.ReadFile(path))[60:]) }

func backupsOf(path string) []string { return study.InFolder(storage.BackupFolder(path)) }

func warningsOnOpening(path string) ([]string, error) {
	s, err := study.Open(path)
	if err != nil {
		return nil, err
	}
	return s.Warnings(), s.Close()
}

func naming(path string, messages []string) []string {
	return slices.DeleteFunc(messages, func(message string) bool { return !strings.Contains(message, path) })
}

func TestOfManyWhoOpenAnOldStudyOneBacksItUpAndSaysSo(t *testing.T) {
	inEach(t, earlierFormats, func(t *testing.T, path, _ string) {
		old := formatIn(path)
		warnings, failures := make([][]string, 6), make([]error, 6)
		var openers sync.WaitGroup
		for i := range warnings {
			openers.Go(func() { warnings[i], failures[i] = warningsOnOpening(path) })
		}
		openers.Wait()
		for _, err := range failures {
			studytest.Check(t, err)
		}
		warnings = append(warnings, must(warningsOnOpening(path)))

		backups := backupsOf(path)
		if len(backups) != 1 || formatIn(backups[0]) != old {
			t.Fatalf("want one backup of format %d, got %v", old, backups)
		}
		if told := naming(backups[0], slices.Concat(warnings...)); len(told) != 1 {
			t.Errorf("want one warning that names the backup, got %q", told)
		}
	})
}

func TestAnOldBackupIsReadAndRestoredWithoutBeingChanged(t *testing.T) {
	inEach(t, earlierFormats, func(t *testing.T, path, _ string) {
		notes := must(study.VerifyFile(path, nil, nil)).Notes
		backup := backupsOf(path)[0]
		if len(naming(backup, notes)) != 1 {
			t.Errorf("the check upgraded the study, and noted only %q", notes)
		}
		before := must(os.ReadFile(backup))

		if checked := must(study.VerifyFile(backup, nil, nil)); !checked.OK {
			t.Errorf("the backup does not verify: %+v", checked.Findings)
		}
		studytest.Check(t, os.Remove(path))
		must(must(restore.Find(path, nil)).Propose(studytest.Operator).Commit())
		if checked := must(study.VerifyFile(path, nil, nil)); !checked.OK {
			t.Errorf("the restored study does not verify: %+v", checked.Findings)
		}

		beside := must(os.ReadDir(storage.BackupFolder(path)))
		if !bytes.Equal(before, must(os.ReadFile(backup))) || len(beside) != 1 {
			t.Errorf("the backup changed, or gained company: %v", beside)
		}
	})
}
