//go:build !unix

package harness

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func kill(p *os.Process) { _ = p.Kill() }
