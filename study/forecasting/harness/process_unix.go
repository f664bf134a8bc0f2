//go:build unix

package harness

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives it a process group, so that kill reaches what a wrapper script started.
func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
