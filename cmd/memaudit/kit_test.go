package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// binary is the real program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "memaudit-test-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "memaudit")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building memaudit: %w\n%s", err, out)
	}
	// The developer's own study must never be the one under test.
	if err := os.Unsetenv("MEMAUDIT_STUDY"); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// folder is an empty directory in which a test runs the binary.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

type outcome struct {
	stdout, stderr string
	code           int
}

func (f folder) run(stdin string, args ...string) outcome {
	f.t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(f.t.Context(), binary, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = f.dir, bytes.NewBufferString(stdin), &stdout, &stderr
	code, err := statusOf(command.Run())
	must(f.t, err)
	return outcome{stdout.String(), stderr.String(), code}
}

// statusOf tells an exit code from a failure to run at all.
func statusOf(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// feed runs a command that must succeed, and gives its standard output.
func (f folder) feed(stdin string, args ...string) string {
	f.t.Helper()
	got := f.run(stdin, args...)
	if got.code != 0 {
		f.t.Fatalf("memaudit %q exited %d:\n%s", args, got.code, got.stderr)
	}
	return got.stdout
}

func (f folder) ok(args ...string) string {
	f.t.Helper()
	return f.feed("", args...)
}

func (f folder) record(item, response string) {
	f.t.Helper()
	f.feed(response, "record", smallRun, item, "--response-file", "-")
}

func (f folder) write(name, content string) {
	f.t.Helper()
	must(f.t, os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
}

// ask runs a command under --json.
func ask[T any](f folder, args ...string) T {
	f.t.Helper()
	return decode[T](f.t, f.ok(append([]string{"--json"}, args...)...))
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outsideData finds a data set that is not part of the project.
func outsideData(t *testing.T, name string) string {
	t.Helper()
	root := os.Getenv("MEMAUDIT_TESTDATA")
	if root == "" {
		t.Skipf("set MEMAUDIT_TESTDATA to the folder that holds %s", name)
	}
	path, err := filepath.Abs(filepath.Join(root, name))
	must(t, err)
	return path
}

// smallRun is the one run of testdata/small.
const smallRun = "alpha/mira"

// smallAudit is a locked rehearsal of testdata/small.
func smallAudit(t *testing.T) folder {
	t.Helper()
	plan, err := filepath.Abs("testdata/small/plan.yaml")
	must(t, err)
	f := newFolder(t)
	f.ok("new", "a.study", "--plan", plan, "--rehearsal")
	f.ok("lock", "--yes")
	return f
}

// smallAuditOnDay7 waits for the response to dog-name.
func smallAuditOnDay7(t *testing.T) folder {
	t.Helper()
	f := smallAudit(t)
	f.record("dog", "Noted.")
	f.record("town", "Noted.")
	f.ok("clock", "advance", "7d")
	return f
}
