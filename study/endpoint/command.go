package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// capped keeps the start of a stream, and drops the rest.
type capped struct{ data []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(len(p), LongestBody-len(c.data))]...)
	return len(p), nil
}

// Run starts the command, writes request to it as a line of JSON, and gives its output, which like that of
// [Connection.Call] is not redacted. Any error is an *Error.
func (c *Connection) Run(ctx context.Context, request any) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, &Error{Fate: NeedsPerson, Why: fmt.Sprintf("the request cannot be made (%v)", err)}
	}
	var stdout, stderr capped
	command, err := launcher(ctx, c.folder, c.Command)
	if err == nil {
		command.Stdin = bytes.NewReader(append(encoded, '\n'))
		command.Stdout, command.Stderr = &stdout, &stderr
		command.WaitDelay = time.Second
		err = command.Start()
	}
	if err != nil {
		failed := &Error{Fate: NeedsPerson, Wait: DefaultWait, Why: fmt.Sprintf("the command did not start (%v)", err)}
		if ctx.Err() != nil {
			failed.Fate = Passing
		}
		return nil, failed
	}
	// A command may answer, and leave a browser running that holds its output open.
	if err := command.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, c.broken(ctx, fmt.Sprintf("the command failed (%v): %s", err, c.Keys.Excerpt(string(stderr.data))))
	}
	return stdout.data, nil
}

// Excuse is how a command says that it has no answer.
type Excuse struct {
	Error string `json:"error"`
	// RetryAfter, in seconds, and Hold are each the command's word that the request did not arrive.
	RetryAfter float64 `json:"retry_after"`
	Hold       string  `json:"hold"`
}

// Failure is nil if the command gave no excuse. One that answered too has had the request, whatever it says.
func (e Excuse) Failure(keys Keys, answered bool) *Error {
	said := "the command said: " + keys.Excerpt(cmp.Or(e.Hold, e.Error))
	switch {
	case !answered && e.Hold != "":
		return &Error{Fate: NeedsPerson, Why: said}
	case !answered && e.RetryAfter > 0:
		return &Error{Fate: Passing, Why: "the command asked to wait", Wait: WaitOf(e.RetryAfter)}
	case e.Error != "":
		return &Error{Symptom: Declined, Why: said}
	}
	return nil
}

// Locate finds a program as it would be started in folder. An empty folder is the caller's own.
func Locate(folder, program string) (string, error) {
	switch {
	case program == "memaudit": // This program need not be on the PATH.
		return os.Executable()
	case filepath.IsAbs(program) || filepath.Base(program) == program:
		return exec.LookPath(program)
	}
	path, err := filepath.Abs(filepath.Join(folder, program))
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}

// launcher prepares every program that we start, without a shell. If ctx ends while it runs, so do it and its children.
func launcher(ctx context.Context, folder string, argv []string) (*exec.Cmd, error) {
	program, err := Locate(folder, argv[0])
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program, argv[1:]...)
	command.Dir = folder
	isolate(command)
	command.Cancel = func() error { return kill(command.Process) }
	return command, nil
}
