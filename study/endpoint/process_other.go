//go:build !unix

package endpoint

import (
	"os"
	"os/exec"
)

func isolate(*exec.Cmd) {}

func kill(p *os.Process) error { return p.Kill() }
