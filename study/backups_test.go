package study_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func TestFortyRunsLeaveAFewBackups(t *testing.T) {
	s := studytest.FortyRuns(t, 34)
	for persona := 3; persona <= 8; persona++ {
		s.AwaitBackups()
		studytest.Send(t, s, fmt.Sprintf("epsilon/m%d", persona), "dog")
	}
	s.AwaitBackups()
	backups := study.InFolder(storage.BackupFolder(s.Path()))
	if len(backups) != 4 || !strings.HasSuffix(backups[0], "-lock.study") {
		t.Fatalf("want the lock's backup and three more: %q", backups)
	}
	equal(t, must(study.VerifyFile(backups[3], nil, nil)).Head, must(s.Verify(nil)).Head)
}

func TestPruningTakesAnEarlierReleasesBackupsAndNobodyElses(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	in := func(name string) string { return filepath.Join(storage.BackupFolder(s.Path()), name) }
	kept := []string{"000002-format-1.study", "000002-before-seeding.study", "000002-recent copy.study", "recent.study"}
	// Their numbers are past the ledger's end, as after a restore.
	pruned := []string{"000900-alpha_mini-seeding.study", "000901-alpha_mini-day_7-2.study", "000902-recent-2.study"}
	for _, name := range slices.Concat(kept, pruned, []string{"000903-alpha_mini-day_14.study", "000904-alpha_mini-day_30.study"}) {
		studytest.Check(t, s.Backup(in(name)))
	}
	studytest.Check(t, os.Truncate(in(pruned[0]), 100))
	studytest.Check(t, os.Chtimes(in(pruned[0]), time.Time{}, time.Now().Add(-time.Hour)))
	kept = append(kept, "000001-recent.study")
	studytest.Check(t, studytest.Rehearsal(t, studytest.SmallPlan).Backup(in("000001-recent.study")))
	studytest.Check(t, os.Chtimes(in("000001-recent.study"), time.Time{}, time.Now().Add(-time.Hour)))

	studytest.Check(t, s.Do(func(op *study.Op) error {
		op.Log("note", "A milestone.")
		op.BackUpAfter()
		return nil
	}))
	s.AwaitBackups()
	for _, name := range slices.Concat(kept, pruned, []string{"000003-recent.study"}) {
		if _, err := os.Stat(in(name)); (err != nil) != slices.Contains(pruned, name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
