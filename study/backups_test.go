package study_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/restore"
	"memaudit/study/revision"
	"memaudit/study/studytest"
)

func TestADaysFirstWriteIsBackedUpAndOnlyThreeSuchCopiesStay(t *testing.T) {
	path := studytest.Rehearsal(t, studytest.SmallPlan).Path()
	backups := func() []string { return must(filepath.Glob(filepath.Join(storage.BackupFolder(path), "*"))) }
	for day := range 5 {
		for _, backup := range backups() {
			studytest.Check(t, os.Chtimes(backup, time.Time{}, time.Now().Add(-25*time.Hour)))
		}
		for range 2 {
			s := must(study.Open(path))
			studytest.Check(t, s.LogDeviation("", "A write."))
			studytest.Check(t, s.Close())
		}
		if got, want := backups(), 1+min(day+1, 3); len(got) != want || !strings.HasSuffix(got[0], "-lock.study") {
			t.Fatalf("on day %d, want the lock's backup among %d: %q", day, want, got)
		}
	}
	newest := backups()[3]
	if v, err := study.VerifyFile(newest, nil, nil); err != nil || !v.OK || v.Entries != 11 {
		t.Errorf("%s: %+v, %v", newest, v, err)
	}
}

func TestTheEndOfReviewIsBackedUp(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	s.AwaitBackups()
	backups := study.InFolder(storage.BackupFolder(s.Path()))
	newest := must(study.VerifyFile(backups[len(backups)-1], nil, nil))
	equal(t, newest.Head, must(s.Verify(nil)).Head)
}

func TestADamagedStudyPushesNoGoodBackupOut(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	s.AwaitBackups()
	good := must(s.Verify(nil)).Entries
	db := must(sql.Open("sqlite3", s.Path()))
	must(db.Exec("DROP TRIGGER marks_no_update; UPDATE marks SET note = 'x'"))
	studytest.Check(t, db.Close())
	for _, mark := range []rubric.Mark{rubric.Partial, rubric.Failed, rubric.Partial, rubric.Failed} {
		must(study.Perform(s, func(op *study.Op) (*revision.Change, error) {
			return review.Correct(op, "alpha/mini/pet", mark, "", "Misread.")
		}))
	}
	s.AwaitBackups()
	equal(t, mentions(s.Warnings(), "does not verify"), true)
	equal(t, s.LastCheckFailed(), true)
	found := must(restore.Find(s.Path(), nil))
	equal(t, found.Entries, good)
	equal(t, report.CountsText(found.Lost), "correction (4)")
}
