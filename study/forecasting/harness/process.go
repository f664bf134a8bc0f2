package harness

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"memaudit/study/plan"
	"memaudit/study/refuse"
)

const (
	longestReply = 1 << 20
	// grace is how long a process has to leave once its input ends.
	grace = 2 * time.Second
)

var errOversized = errors.New("the reply is longer than 1 MiB")

// Command gives the Start that runs a program, without a shell.
func Command(argv []string) func(context.Context, plan.System) (Forecaster, error) {
	return commandIn("", argv)
}

// commandIn is Command with a working folder.
func commandIn(folder string, argv []string) func(context.Context, plan.System) (Forecaster, error) {
	return func(context.Context, plan.System) (Forecaster, error) {
		if len(argv) == 0 {
			return nil, refuse.Because("no forecaster was named").Hint("put its command after --")
		}
		p, err := start(folder, argv)
		if err != nil {
			return nil, refuse.Because("the forecaster cannot be started: %v", err).
				Hint("check the command, or give the program's full path; it is run without a shell")
		}
		return p, nil
	}
}

type process struct {
	command *exec.Cmd
	in      io.WriteCloser
	out     io.ReadCloser
	lines   *bufio.Scanner
	stderr  tail
	ended   bool
}

func start(folder string, argv []string) (p *process, err error) {
	program := argv[0]
	// The built-in example must run even where this program is not on the PATH.
	if self, err := os.Executable(); err == nil && program == "memaudit" {
		program = self
	}
	p = &process{command: exec.Command(program, argv[1:]...)}
	p.command.Stderr, p.command.WaitDelay = &p.stderr, grace
	p.command.Dir = folder
	isolate(p.command)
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

func (p *process) Ask(ctx context.Context, request []byte) ([]byte, error) {
	// Killing it and closing the pipes frees a blocked write or read.
	disarm := context.AfterFunc(ctx, func() {
		kill(p.command.Process)
		_, _ = p.in.Close(), p.out.Close()
	})
	reply, err := p.exchange(request)
	switch {
	case !disarm():
		return nil, ctx.Err()
	case err == nil:
		return reply, nil
	case errors.Is(err, bufio.ErrTooLong):
		kill(p.command.Process)
		return nil, errOversized
	}
	p.end()
	return nil, fmt.Errorf("it ended without a reply (%s)", p.command.ProcessState)
}

func (p *process) exchange(request []byte) ([]byte, error) {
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

func (p *process) end() {
	if p.ended {
		return
	}
	p.ended = true
	_ = p.in.Close()
	overdue := time.AfterFunc(grace, func() { kill(p.command.Process) })
	defer overdue.Stop()
	_ = p.command.Wait() // ProcessState tells how it ended.
	// Nothing that it started may carry over to the next arm.
	kill(p.command.Process)
}

func (p *process) Stop() string {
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
