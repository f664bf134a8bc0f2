package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"memaudit/study/restore"
)

func TestRestoreGoesOnFromTheNewestBackupThatVerifies(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	f.record("dog-name", "Pilchard.")
	ledger, backups := ledgerOf(f, "a.study"), f.matching("a.study.backups/*")
	f.run("", "restore", "--yes").says(t, 3, "would only lose work")

	must(t, os.Truncate(filepath.Join(f.dir, "a.study"), 9000))
	must(t, os.Truncate(backups[len(backups)-1], 9000))
	damaged := readFile(t, f.dir, "a.study")
	f.run("", "status").says(t, 3, "restore")
	f.run("", "restore").says(t, 3, "--yes")

	done := ask[restore.Restoration](f, "restore", "--yes")
	if got := ledgerOf(f, "a.study"); done.Entries != 4 || len(got) != 5 || !slices.Equal(got[:4], ledger[:4]) {
		t.Errorf("%+v gave the ledger %+v", done, got)
	}
	if readFile(t, f.dir, done.SetAside, "a.study") != damaged {
		t.Error("the damaged file was not kept as it was")
	}
	f.ok("verify")
	f.run("", "report", "--json").says(t, 0, "restored from a backup")
}

func TestRestoreBringsBackAStudyThatIsGone(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	must(t, os.Remove(filepath.Join(f.dir, "a.study")))
	f.ok("restore", "--yes")
	f.ok("verify")

	must(t, os.RemoveAll(filepath.Join(f.dir, "a.study.backups")))
	f.write("a.study", "overwritten")
	f.run("", "restore", "--yes").says(t, 3, "no backup that verifies")
	if readFile(t, f.dir, "a.study") != "overwritten" {
		t.Error("a refused restore moved the file")
	}
}
