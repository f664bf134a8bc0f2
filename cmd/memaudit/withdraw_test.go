//go:build unix

package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"memaudit/study/restore"
)

const stayer = "benedict"

// twoEnrolled has only the lock's backup, which holds neither of them.
func twoEnrolled(t *testing.T) folder {
	f := newFolder(t)
	f.write("plan.yaml", livePlan)
	f.ok("new", "a.study", "--plan", "plan.yaml")
	f.ok("lock", "--yes")
	f.feed("participant_id,consent\n"+leaver+",true\n"+stayer+",true\n", "forecast", "enrol", "-")
	return f
}

func (f folder) editTargets() {
	db, err := sql.Open("sqlite3", filepath.Join(f.dir, "a.study"))
	must(f.t, err)
	_, err = db.Exec("DROP TRIGGER targets_no_update; UPDATE targets SET timezone = 'Asia/Seoul'")
	must(f.t, err)
	must(f.t, db.Close())
}

func (f folder) wantLeaverNowhere() {
	f.t.Helper()
	if left := f.holding(leaver, "a.study*"); len(left) > 0 {
		f.t.Errorf("%s is still in %q", leaver, left)
	}
}

func TestAWithdrawalSendsADamagedStudyToRestoreAndThenReachesItsCopy(t *testing.T) {
	t.Parallel()
	for _, backedUp := range []bool{true, false} {
		f := twoEnrolled(t)
		if backedUp {
			f.ok("backup", "a.study.backups/mine.study")
		}
		backups := f.matching("a.study.backups/*")
		f.editTargets()
		f.run("", "forecast", "withdraw", leaver, "--yes").says(t, 4, "restore")
		f.run("", "forecast", "withdraw", "--scrub").says(t, 4, "restore")
		if got := f.matching("a.study.backups/*"); !slices.Equal(got, backups) {
			t.Fatalf("the backups %q became %q", backups, got)
		}
		aside := filepath.Clean(ask[restore.Restoration](f, "restore", "--yes").SetAside)
		f.run("", "forecast", "withdraw", "nobody", "--yes").says(t, 3, "not enrolled")
		f.run("", "forecast", "withdraw", leaver).says(t, 0, aside)
		f.wantLeaverNowhere()
		if len(f.holding(stayer, aside)) != 1 || len(f.matching(aside+"/*-wal")) > 0 {
			t.Errorf("want the copy as one file, with the other participant: %q", f.matching(aside+"/*"))
		}
		f.ok("-s", filepath.Join(aside, "a.study"), "ledger")
		f.ok("verify")
	}
}

func TestWithNoGoodBackupAWithdrawalErasesInPlace(t *testing.T) {
	t.Parallel()
	f := twoEnrolled(t)
	must(t, os.Truncate(f.matching("a.study.backups/*")[0], 9000))
	f.write("a.study.backups/notes.txt", "Mine.")
	f.editTargets()
	f.ok("forecast", "withdraw", leaver)
	f.wantLeaverNowhere()
	if !f.has("a.study.backups/notes.txt") {
		t.Error("a file that is no study was deleted")
	}
}

func TestAWithdrawalLeavesAnotherStudysBackups(t *testing.T) {
	t.Parallel()
	f := twoEnrolled(t)
	f.ok("new", "a.study.backups/000001-recent.study", "--plan", "plan.yaml")
	f.ok("forecast", "withdraw", leaver)
	f.wantLeaverNowhere()
	if got := f.run("", "status"); !f.has("a.study.backups/000001-recent.study") || got.stderr != "" {
		t.Errorf("left %q, and says %q", f.matching("a.study.backups/*"), got.stderr)
	}
}

func TestANoteCannotNameAParticipant(t *testing.T) {
	t.Parallel()
	f := twoEnrolled(t)
	f.run("", "deviation", "--note", "Benedict's export was late.").says(t, 3, "participant's id")
	f.ok("deviation", "--note", "One export was late.")
}

func TestBrokenPagesWithNoGoodBackupNameTheOnlyWayLeft(t *testing.T) {
	t.Parallel()
	for table, code := range map[string]int{"marks": 1, "targets": 3} {
		f := twoEnrolled(t)
		must(t, os.RemoveAll(filepath.Join(f.dir, "a.study.backups")))
		db, err := sql.Open("sqlite3", filepath.Join(f.dir, "a.study"))
		must(t, err)
		var start int
		must(t, db.QueryRow("SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", table).Scan(&start))
		must(t, db.Close())
		whole := readFile(t, f.dir, "a.study")
		f.write("a.study", whole[:start]+"broken"+whole[start+6:])
		f.run("", "forecast", "withdraw", leaver, "--yes").says(t, code, "only deleting the study")
	}
}

func TestADamagedCopyThatWillNotOpenIsDeletedOnlyOnAYes(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) string{
		"no header": func(whole string) string { return "overwritten" + whole[11:] },
		"cut short": func(whole string) string { return whole[:len(whole)-20000] },
	} {
		f := twoEnrolled(t)
		f.ok("backup", "a.study.backups/mine.bak")
		damaged := damage(readFile(t, f.dir, "a.study"))
		f.write("a.study", damaged)
		aside := filepath.Clean(ask[restore.Restoration](f, "restore", "--yes").SetAside)
		f.run("", "forecast", "withdraw", leaver).says(t, 1, aside)
		if readFile(t, f.dir, aside, "a.study") != damaged || len(f.holding(leaver, "a.study*")) != 1 {
			t.Errorf("%s: want the copy untouched, and the person nowhere else: %q", name, f.holding(leaver, "a.study*"))
		}
		f.run("", "forecast", "withdraw", "--scrub").says(t, 0, aside)
		f.run("", "forecast", "withdraw", leaver, "--yes").says(t, 0, "Deleted")
		f.wantLeaverNowhere()
		if f.has(aside) {
			t.Errorf("%s: %s is still there", name, aside)
		}
	}
}
