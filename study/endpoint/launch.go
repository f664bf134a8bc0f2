package endpoint

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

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
