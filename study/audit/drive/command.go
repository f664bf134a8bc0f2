package drive

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"memaudit/study/audit"
)

// commandRequest is the one object that a command reads. It holds no key or anchor.
type commandRequest struct {
	Run     string `json:"run"`
	Item    string `json:"item"`
	Account string `json:"account,omitempty"`
	Message string `json:"message"`
}

// commandReply is the one object that it writes.
type commandReply struct {
	Response string   `json:"response"`
	Bubbles  []string `json:"bubbles"`
	Error    string   `json:"error"`
	// RetryAfter, in seconds, is the command's word that the message did not arrive.
	RetryAfter uint16 `json:"retry_after"`
}

// capped keeps the start of a stream, and drops the rest.
type capped struct{ data []byte }

func (c *capped) Write(p []byte) (int, error) {
	c.data = append(c.data, p[:min(len(p), longestBody-len(c.data))]...)
	return len(p), nil
}

func askCommand(ctx context.Context, m *message) (reply, error) {
	request, err := json.Marshal(commandRequest{m.run.ID, m.item, m.companion(), m.text})
	if err != nil {
		return reply{}, err
	}
	argv := m.run.Product.Driver.Command
	var stdout, stderr capped
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = bytes.NewReader(append(request, '\n')), &stdout, &stderr, time.Second
	if err := command.Start(); err != nil {
		return reply{}, undelivered{fmt.Sprintf("the command did not start (%v)", err), defaultWait}
	}
	// A command may answer, and leave a browser running that holds its output open.
	if err := command.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return reply{}, failure{audit.Outage, fmt.Sprintf("the command failed (%v): %s", err, m.excerpt(stderr.data))}
	}
	var answer commandReply
	switch err := json.Unmarshal(stdout.data, &answer); {
	case err != nil:
		return reply{}, m.unexpected(stdout.data)
	case answer.RetryAfter > 0 && answer.Response == "" && len(answer.Bubbles) == 0:
		return reply{}, undelivered{"the command asked to wait", time.Duration(answer.RetryAfter) * time.Second}
	case answer.Error != "":
		return reply{}, failure{audit.Other, "the command said: " + m.excerpt([]byte(answer.Error))}
	case len(answer.Bubbles) > 0:
		return reply{bubbles: answer.Bubbles}, nil
	}
	return reply{bubbles: []string{answer.Response}}, nil
}
