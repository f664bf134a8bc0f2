package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// Program is a command and its arguments. No shell reads them.
type Program struct {
	Argv []string
	// Keys are those that it can find in its environment.
	Keys Keys
}

// capped keeps the start of a stream, and drops the rest.
type capped struct{ data []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(len(p), LongestBody-len(c.data))]...)
	return len(p), nil
}

// Ask starts the program, writes request to it as a line of JSON, and gives its output, which like that of
// [Server.Post] is not redacted. Any error is an *Error.
func (p Program) Ask(ctx context.Context, request any) ([]byte, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return nil, &Error{Fate: NeedsPerson, Why: fmt.Sprintf("the request cannot be made (%v)", err)}
	}
	var stdout, stderr capped
	command := exec.CommandContext(ctx, p.Argv[0], p.Argv[1:]...)
	command.Stdin = bytes.NewReader(append(encoded, '\n'))
	command.Stdout, command.Stderr = &stdout, &stderr
	command.WaitDelay = time.Second
	if err := command.Start(); err != nil {
		failed := &Error{Fate: NeedsPerson, Wait: DefaultWait, Why: fmt.Sprintf("the command did not start (%v)", err)}
		if ctx.Err() != nil {
			failed.Fate = Passing
		}
		return nil, failed
	}
	// A command may answer, and leave a browser running that holds its output open.
	if err := command.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, &Error{Why: fmt.Sprintf("the command failed (%v): %s", err, p.Keys.Excerpt(string(stderr.data)))}
	}
	return stdout.data, nil
}
