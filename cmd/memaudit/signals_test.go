//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// onOldBackup is a command on a file that is read through a temporary copy, and the folder in which that copy is made.
func onOldBackup(t *testing.T, args ...string) (*exec.Cmd, folder) {
	f, temp := newFolder(t), newFolder(t)
	must(t, os.Mkdir(filepath.Join(f.dir, "a.study.backups"), 0o700))
	f.write("a.study.backups/old.study", readFile(t, "../../study/testdata/format-2/frozen.study"))
	command := exec.CommandContext(t.Context(), binary, append([]string{"-s", "a.study.backups/old.study"}, args...)...)
	command.Dir, command.Env = f.dir, append(os.Environ(), "TMPDIR="+temp.dir)
	return command, temp
}

func wantCleanDeath(t *testing.T, command *exec.Cmd, by syscall.Signal, temp folder) {
	t.Helper()
	_ = command.Wait() // Its status is checked below.
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != by {
		t.Errorf("it ended with %v, want %v", command.ProcessState, by)
	}
	if left := temp.matching("*"); len(left) > 0 {
		t.Errorf("it left %q", left)
	}
}

func TestNoTemporaryCopyOutlivesASignal(t *testing.T) {
	for _, stop := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(stop.String(), func(t *testing.T) {
			t.Parallel()
			if signal.Ignored(stop) {
				t.Skip("the tests were started with this signal ignored")
			}
			command, temp := onOldBackup(t, "forecast", "enrol", "people.csv")
			pipe := filepath.Join(command.Dir, "people.csv")
			must(t, syscall.Mkfifo(pipe, 0o600))
			must(t, command.Start())
			people, err := os.OpenFile(pipe, os.O_WRONLY, 0) // This returns once the command waits for its input.
			must(t, err)
			defer func() { _ = people.Close() }()
			if len(temp.matching("*/copy.study")) != 1 {
				t.Error("there is no temporary copy to remove")
			}
			must(t, command.Process.Signal(stop))
			wantCleanDeath(t, command, stop, temp)
		})
	}
}

func TestNoTemporaryCopyOutlivesAClosedPipe(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"ledger"}, {"ledger", "--json"}, {"report", "--format", "markdown"}} {
		command, temp := onOldBackup(t, args...)
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		var said strings.Builder
		command.Stdout, command.Stderr = writer, &said
		must(t, command.Start())
		must(t, writer.Close())
		wantCleanDeath(t, command, syscall.SIGPIPE, temp)
		if strings.Contains(said.String(), "error") {
			t.Errorf("%q said %q", args, said.String())
		}
	}
}
