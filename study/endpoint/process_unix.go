//go:build unix

package endpoint

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// isolate gives it a process group, so that kill reaches what a wrapper script started.
func isolate(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(p *os.Process) error {
	err := syscall.Kill(-p.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}
