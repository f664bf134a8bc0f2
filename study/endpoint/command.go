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

// capped keeps the start of a stream, and drops the rest.
type capped struct{ data []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(len(p), LongestBody-len(c.data))]...)
	return len(p), nil
}

// Run starts the command, writes request to it as a line of JSON, and gives its output, which like that of
// [Connection.Post] is not redacted. Any error is an *Error.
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
