//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/today"
)

func (f folder) outcomeOf(command *exec.Cmd) outcome {
	f.t.Helper()
	var stdout, stderr strings.Builder
	command.Dir, command.Stdout, command.Stderr = f.dir, &stdout, &stderr
	code, err := statusOf(command.Run())
	must(f.t, err)
	return outcome{stdout.String(), stderr.String(), code}
}

// cramped runs a command that can write no file beyond a size.
func (f folder) cramped(kilobytes int, args ...string) outcome {
	f.t.Helper()
	script := fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, 2*kilobytes)
	return f.outcomeOf(exec.CommandContext(f.t.Context(), "sh", append([]string{"-c", script, binary}, args...)...))
}

func (o outcome) says(t *testing.T, code int, text string) {
	t.Helper()
	if said := o.stdout + o.stderr; o.code != code || !strings.Contains(said, text) || strings.Contains(said, "goroutine ") {
		t.Errorf("got %+v, want exit code %d and %q", o, code, text)
	}
}

func TestAFullDiskSavesNothingByHalves(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	f.write("reply.txt", "Pilchard.")
	f.write("screen.png", strings.Repeat("pixels", 100_000))
	before := ledgerOf(f, "a.study")
	record := []string{"record", smallRun, "dog-name", "--response-file", "reply.txt", "--evidence", "screen.png"}
	for _, kilobytes := range []int{0, 40, 400} {
		f.cramped(kilobytes, record...).says(t, 1, "Free some space")
	}
	f.cramped(40, "backup", "copy.db").says(t, 1, "Free some space")
	f.cramped(40, "new", "b.study").says(t, 1, "Free some space")
	if left := slices.Concat(f.matching("copy.db*"), f.matching("b.study*"), f.matching(".memaudit-*")); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	if got := ledgerOf(f, "a.study"); !slices.Equal(got, before) {
		t.Fatalf("the ledger changed: %+v", got)
	}

	// There is room for the log, but not for a backup or for folding the log back.
	f.cramped(400, record[:5]...).says(t, 0, "your work is saved, but the automatic backup")
	if got := f.ok("show", smallRun+"/dog-name", "--raw"); got != "Pilchard." {
		t.Errorf("stored %q", got)
	}
	f.ok("verify")
}

func TestAReadOnlyFolderCanBeReadButNotWritten(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	// The built binary's folder is private, and root ignores permissions.
	must(t, os.Link(binary, filepath.Join(f.dir, "memaudit")))
	must(t, os.Chmod(filepath.Join(f.dir, "a.study"), 0o666))
	must(t, os.Chmod(filepath.Dir(f.dir), 0o755))
	must(t, os.Chmod(f.dir, 0o555))
	t.Cleanup(func() { must(t, os.Chmod(f.dir, 0o755)) })
	run := func(args ...string) outcome {
		command := exec.CommandContext(t.Context(), "./memaudit", args...)
		if os.Geteuid() == 0 {
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		return f.outcomeOf(command)
	}
	run("status").says(t, 0, smallRun)
	run("verify").says(t, 0, "Verified")
	run("attest", smallRun).says(t, 1, "read-only; nothing was saved")
	run("backup", "copy.db").says(t, 3, "you may write in")
}

func TestADamagedFileNamesTheWayBack(t *testing.T) {
	t.Parallel()
	sound := smallAuditOnDay7(t)
	whole := readFile(t, sound.dir, "a.study")
	for name, content := range map[string]string{
		"emptied":           "",
		"cut in the header": whole[:40],
		"cut in half":       whole[:len(whole)/2],
		"header zeroed":     strings.Repeat("\x00", 512) + whole[512:],
		"pages overwritten": whole[:8192] + strings.Repeat("\xa5", len(whole)-8192),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			must(t, os.CopyFS(f.dir, os.DirFS(sound.dir)))
			f.write("a.study", content)
			f.run("", "verify").says(t, 4, "a.study.backups")
			for _, args := range [][]string{{"status"}, {"report"}, {"attest", smallRun}, {"backup", "copy.db"}} {
				f.run("", args...).says(t, 3, "a.study.backups")
			}
			if readFile(t, f.dir, "a.study") != content {
				t.Error("the damaged file was changed")
			}
		})
	}
}

func TestEightWritersAtOnce(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	var writers sync.WaitGroup
	var codes [8]int
	for writer := range codes {
		writers.Go(func() {
			codes[writer] = f.run(fmt.Sprint("reply ", writer), "record", smallRun, "dog", "--response-file", "-").code
			for note := range 3 {
				f.run("", "deviation", "--note", fmt.Sprint(writer, note)).says(t, 0, "")
			}
		})
	}
	writers.Wait()
	if got := slices.Sorted(slices.Values(codes[:])); !slices.Equal(got, []int{0, 3, 3, 3, 3, 3, 3, 3}) {
		t.Fatalf("exit codes %v, want one response kept and seven refused", codes)
	}
	if got := f.ok("show", smallRun+"/dog", "--raw"); got != fmt.Sprint("reply ", slices.Index(codes[:], 0)) {
		t.Errorf("stored %q, with exit codes %v", got, codes)
	}
	if got := len(ledgerOf(f, "a.study")); got != 2+1+8*3 {
		t.Errorf("%d ledger entries", got)
	}
	f.ok("verify")
}

func TestATerminalClosedInMidPasteKeepsTheDraft(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	command := exec.CommandContext(t.Context(), binary)
	command.Dir, command.Env = f.dir, append(os.Environ(), "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	must(t, err)
	stuck := time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() })
	defer stuck.Stop()
	await := func(keys, text string) {
		_, err := terminal.WriteString(keys)
		must(t, err)
		for seen, chunk := "", make([]byte, 1<<16); !strings.Contains(seen, text); {
			n, err := terminal.Read(chunk)
			seen += string(chunk[:n])
			if err != nil {
				t.Fatalf("waiting for %q: %v, after %q", text, err, seen)
			}
		}
	}
	await("", smallRun)
	await("\r", "Pilchard")
	await("\x1b[200~Splendid\x1b[201~", "Splendid")
	await("\x1b[200~and then the line dro", "")
	must(t, terminal.Close())
	_, err = statusOf(command.Wait())
	must(t, err)
	if !stuck.Stop() {
		t.Fatal("the console outlived its terminal")
	}

	s, err := study.Open(filepath.Join(f.dir, "a.study"))
	must(t, err)
	draft, err := capture.ReadDraft(s, smallRun, "dog")
	must(t, err)
	must(t, s.Close())
	if len(draft.Bubbles) != 1 || string(draft.Bubbles[0]) != "Splendid" {
		t.Errorf("the draft is %q", draft.Bubbles)
	}
	if got := ledgerOf(f, "a.study"); len(got) != 2 {
		t.Errorf("something was recorded without being confirmed: %+v", got)
	}
	f.ok("verify")
}

func TestDaylightSavingMovesNoWindow(t *testing.T) {
	t.Parallel()
	berlin, err := time.LoadLocation("Europe/Berlin")
	must(t, err)
	for month, fault := range map[time.Month]string{time.March: "skipped", time.October: "repeated"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			_, change := time.Date(time.Now().Year()+2, month, 1, 0, 0, 0, 0, berlin).ZoneBounds()
			f := smallAudit(t)
			f.ok("clock", "advance", fmt.Sprintf("%dm", int(time.Until(change).Minutes())-8*24*60))
			f.record("dog", "Noted.")
			f.record("town", "Noted.")
			// An hour before the window closes: in spring, the wall clock has gone the full 48.
			f.ok("clock", "advance", "215h")
			run := ask[struct{ Runs []today.RunStatus }](f, "status").Runs[0]
			day := run.Checkpoints[1]
			if day.State != audit.Due || !day.OpensAt.Before(change) || !day.ClosesAt.After(change) ||
				day.OpensAt.Sub(run.SeededAt) != 168*time.Hour || day.ClosesAt.Sub(day.OpensAt) != 48*time.Hour {
				t.Fatalf("seeded at %v, and the clocks change at %v: %+v", run.SeededAt, change, day)
			}
			record := []string{"record", smallRun, "dog-name", "--response-file", "-", "--sent-at"}
			f.run("Pilchard", append(record, change.Format(time.DateOnly)+" 02:30")...).says(t, 3, "offset from UTC")
			f.feed("Pilchard", append(record, change.Format(time.RFC3339))...)
			f.run("", "show", smallRun+"/dog-name").says(t, 0, "pending")
		})
	}
}

func TestAClockSetBackStopsWritesUntilOverruled(t *testing.T) {
	t.Parallel()
	plan, err := filepath.Abs("testdata/small/plan.yaml")
	must(t, err)
	f := newFolder(t)
	f.ok("new", "a.study", "--plan", plan)
	f.ok("lock", "--yes")
	// An entry from tomorrow is what a clock set back by a day leaves.
	db, err := storage.Open(filepath.Join(f.dir, "a.study"))
	must(t, err)
	must(t, db.Write(func(tx *storage.Tx) error {
		tx.Log(time.Now().Add(24*time.Hour).Truncate(time.Second), "ana", "deviation", "")
		return nil
	}))
	must(t, db.Close())
	record := []string{"record", smallRun, "dog", "--response-file", "-"}
	f.run("Noted.", record...).says(t, 3, "--overrule-clock")
	f.feed("Noted.", append(record, "--overrule-clock", "It ran a day fast")...)
	f.run("", "report", "--json").says(t, 0, "It ran a day fast")
	f.ok("verify")
}

func TestEachAutomaticBackupCanBeRestored(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	f.record("dog-name", "Pilchard.")
	ledger, backups := ledgerOf(f, "a.study"), f.matching("a.study.backups/*")
	if len(backups) != 3 {
		t.Fatalf("backups %q, want those of the lock, seeding and day 7", backups)
	}
	for i, entries := range []int{2, 4, 6} {
		restored := fmt.Sprintf("restored-%d.study", i)
		f.ok("-s", backups[i], "verify")
		f.ok("-s", backups[i], "backup", restored)
		if got := ledgerOf(f, restored); !slices.Equal(got, ledger[:entries]) {
			t.Errorf("%s holds %+v", backups[i], got)
		}
		f.ok("-s", restored, "deviation", "--note", "Restored")
		f.ok("-s", restored, "verify")
	}
}

func TestAStaleLogIsNeverAppliedToAnotherFile(t *testing.T) {
	t.Parallel()
	f := smallAuditOnDay7(t)
	s, err := study.Open(filepath.Join(f.dir, "a.study"))
	must(t, err)
	_, err = s.AdvanceClock(time.Hour)
	must(t, err)
	f.write("b.study-wal", readFile(t, f.dir, "a.study-wal"))
	must(t, s.Close())

	backup := f.matching("a.study.backups/*")[0]
	f.write("fresh.db", readFile(t, backup))
	f.run("", "new", "b.study").says(t, 3, "b.study-wal")
	f.run("", "-s", backup, "backup", "b.study").says(t, 3, "b.study-wal")
	f.write("b.study", readFile(t, f.dir, "fresh.db"))
	f.run("", "-s", "b.study", "status").says(t, 3, "b.study-wal")
	must(t, os.Remove(filepath.Join(f.dir, "b.study-wal")))
	f.ok("-s", "b.study", "verify")
}

func TestAWithdrawalLeavesNoCopyBehind(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("plan.yaml", livePlan)
	f.ok("new", "a.study", "--plan", "plan.yaml")
	f.ok("lock", "--yes")
	f.feed("participant_id,consent\n"+leaver+",true\n", "forecast", "enrol", "-")
	before := readFile(t, f.dir, "a.study")
	for _, name := range []string{"a.study.backups/.memaudit-1.partial", ".memaudit-2.partial", ".memaudit-2.partial-journal"} {
		f.write(name, before)
	}
	wantGone := func(got outcome) {
		t.Helper()
		if left := f.holding(leaver, "*"); len(left) > 0 || got.code != 0 || strings.Contains(got.stderr, "warning") {
			t.Fatalf("after %+v, the participant is in %q", got, left)
		}
	}
	wantGone(f.run("", "forecast", "withdraw", leaver, "--yes"))

	// As if it had been killed between its commit and its clean-up.
	f.write("a.study.backups/000003-earlier.study", before)
	f.run("", "forecast", "status").says(t, 0, "forecast withdraw --scrub")
	wantGone(f.run("", "forecast", "withdraw", "--scrub"))
	if backups := f.matching("a.study.backups/*"); len(backups) != 1 {
		t.Errorf("backups %q, want one new one", backups)
	}
}

func TestASyncedFolderDrawsAWarning(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	must(t, os.Mkdir(filepath.Join(f.dir, "Dropbox"), 0o700))
	f.ok("new", "Dropbox/a.study")
	f.run("", "-s", "Dropbox/a.study", "status").says(t, 0, "synced folder (Dropbox)")
}
