//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"memaudit/study/studytest"
)

func TestASignalEndsACommandsChildren(t *testing.T) {
	const slow = "{kind: command, command: [sh, -c, '(sleep 20; echo survived) >child 2>&1 & wait']}"
	plan := strings.NewReplacer("channels: [text, voice]", "driver: "+slow, "reviewers: [ann, bob]", "grader: "+slow).Replace(studytest.SmallPlan)
	for name, signal := range map[string]os.Signal{"drive": os.Interrupt, "grade": syscall.SIGTERM} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := studytest.Rehearsal(t, plan)
			if name == "grade" {
				studytest.Finish(t, s, nil)
			}
			pipe := filepath.Join(s.Folder(), "child")
			must(t, syscall.Mkfifo(pipe, 0o600))
			command := exec.CommandContext(t.Context(), binary, "-s", s.Path(), name)
			must(t, command.Start())
			child, err := os.Open(pipe) // This returns once the child runs.
			must(t, err)
			defer func() { _ = child.Close() }()
			must(t, command.Process.Signal(signal))
			said, _ := io.ReadAll(child)
			if code, _ := statusOf(command.Wait()); len(said) > 0 || code != 1 {
				t.Errorf("it exited %d, and its child said %q", code, said)
			}
		})
	}
}
