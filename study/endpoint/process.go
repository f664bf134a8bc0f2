package endpoint

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	longestReply = 1 << 20
	// grace is how long a process has to leave once its input ends.
	grace = 2 * time.Second
)

// ErrOversized is a line that is too long to be a reply.
var ErrOversized = errors.New("the reply is longer than 1 MiB")

// Process is a program that stays running, and answers each line with a line.
type Process struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     io.ReadCloser
	lines   *bufio.Scanner
	stderr  tail
	ended   bool
}

// Start runs the endpoint's command until it is stopped.
func (c *Connection) Start() (*Process, error) { return Start(c.folder, c.Command) }

// Start runs a program in folder until it is stopped. An empty folder is the caller's own.
func Start(folder string, argv []string) (*Process, error) {
	command, err := launcher(context.Background(), folder, argv)
	if err != nil {
		return nil, err
	}
	p := &Process{command: command}
	command.Stderr, command.WaitDelay = &p.stderr, grace
	p.in, err = p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	p.out, err = p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.lines = bufio.NewScanner(p.out)
	p.lines.Buffer(nil, longestReply)
	return p, p.command.Start()
}

// Ask sends a line and gives the next that is not blank. If ctx ends first, so does the process.
func (p *Process) Ask(ctx context.Context, request []byte) ([]byte, error) {
	// Killing it and closing the pipes frees a blocked write or read.
	disarm := context.AfterFunc(ctx, func() {
		p.kill()
		_, _ = p.in.Close(), p.out.Close()
	})
	reply, err := p.exchange(request)
	switch {
	case !disarm():
		return nil, ctx.Err()
	case err == nil:
		return reply, nil
	case errors.Is(err, bufio.ErrTooLong):
		p.kill()
		return nil, ErrOversized
	}
	p.end()
	return nil, fmt.Errorf("it ended without a reply (%s)", p.command.ProcessState)
}

func (p *Process) exchange(request []byte) ([]byte, error) {
	if _, err := p.in.Write(request); err != nil {
		return nil, err
	}
	for p.lines.Scan() {
		if line := bytes.TrimSpace(p.lines.Bytes()); len(line) > 0 {
			return line, nil
		}
	}
	return nil, errors.Join(io.EOF, p.lines.Err())
}

func (p *Process) end() {
	if p.ended {
		return
	}
	p.ended = true
	_ = p.in.Close()
	overdue := time.AfterFunc(grace, p.kill)
	defer overdue.Stop()
	_ = p.command.Wait() // ProcessState tells how it ended.
	// Nothing that it started may carry over to the next process.
	p.kill()
}

// kill fails only if nothing is left to end.
func (p *Process) kill() { _ = kill(p.command.Process) }

// Stop ends it and its children, and gives the end of its standard error.
func (p *Process) Stop() string {
	p.end()
	return strings.ToValidUTF8(string(p.stderr), "")
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 600
	*t = append(*t, data[max(0, len(data)-kept):]...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(data), nil
}
