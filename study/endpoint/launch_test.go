//go:build unix

package endpoint

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// scripted is ./bot.sh in a folder of its own, beside the named pipes "from" and "to".
func scripted(t *testing.T, script string) *Connection {
	t.Helper()
	folder := t.TempDir()
	c, err := (&Endpoint{Kind: Command, Command: []string{"./bot.sh"}}).Connect("", folder, nil)
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "bot.sh"), []byte("#!/bin/sh\n"+script), 0o700),
		syscall.Mkfifo(filepath.Join(folder, "from"), 0o600), syscall.Mkfifo(filepath.Join(folder, "to"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAProgramIsFoundAndRunInItsFolder(t *testing.T) {
	c := scripted(t, "read line; ls bot.sh")
	output, err := c.Run(t.Context(), "")
	equal(t, err, nil)
	equal(t, string(output), "bot.sh\n")

	process, err := c.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer process.Stop()
	line, err := process.Ask(t.Context(), []byte("\n"))
	equal(t, err, nil)
	equal(t, string(line), "bot.sh")
}

func TestMemauditIsThisProgram(t *testing.T) {
	self, _ := os.Executable()
	found, err := Locate(t.TempDir(), "memaudit")
	equal(t, err, nil)
	equal(t, found, self)
}

func TestAnEndedRequestEndsTheProgramsChildren(t *testing.T) {
	for name, ask := range map[string]func(context.Context, *Connection){
		"once": func(ctx context.Context, c *Connection) { _, _ = c.Run(ctx, "") },
		"by lines": func(ctx context.Context, c *Connection) {
			if process, err := c.Start(); err == nil {
				_, _ = process.Ask(ctx, []byte("\n"))
				process.Stop()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := scripted(t, "(sleep 20; echo survived) >from 2>&1 &\nwait")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go ask(ctx, c)
			child, err := os.Open(filepath.Join(c.folder, "from")) // This returns once the child runs.
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = child.Close() }()
			cancel()
			said, _ := io.ReadAll(child)
			equal(t, string(said), "")
		})
	}
}

func TestAHelperOutlivesACommandThatAnswered(t *testing.T) {
	c := scripted(t, "(read word <to; echo $word >from) &\necho answer")
	// Held open for both reading and writing, the pipe blocks nobody.
	to, err := os.OpenFile(filepath.Join(c.folder, "to"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = to.Close() }()
	output, err := c.Run(t.Context(), "")
	equal(t, err, nil)
	equal(t, string(output), "answer\n")

	from, err := os.OpenFile(filepath.Join(c.folder, "from"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = from.Close() }()
	giveUp := time.AfterFunc(20*time.Second, func() { _, _ = from.WriteString("ended") })
	defer giveUp.Stop()
	_, _ = to.WriteString("alive\n")
	said := make([]byte, len("alive"))
	_, _ = io.ReadFull(from, said)
	equal(t, string(said), "alive")
}
