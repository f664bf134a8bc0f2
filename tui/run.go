// Package tui is the console. It shows what study returns and calls its
// operations; it holds no rule and computes no figure.
//
// There is one Bubble Tea model. Screens and dialogs are panes: plain structs
// that list their keys and draw themselves. They ask for I/O by returning effects.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"memaudit/study/restore"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
)

// Options say what the console opens.
type Options struct {
	// Path is empty to start at the welcome screen.
	Path string
	// As is the name given with --as. A reviewer's name opens only their queue.
	As string
}

// Run shows the console until the user leaves it.
func Run(options Options) error {
	manageHeap()
	// A closed terminal is a way of quitting, and must save drafts like any other.
	hungUp, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	input := os.Stdin
	if !term.IsTerminal(input.Fd()) {
		var err error
		input, _, err = tea.OpenTTY()
		if err != nil {
			return err
		}
	}
	return runOn(options, input, systemClipboard, tea.WithContext(hungUp))
}

func runOn(options Options, input *os.File, clipboard func(string) error, terminal ...tea.ProgramOption) error {
	m := newModel(options.As)
	m.clipboard = clipboard
	if options.Path != "" {
		switch session, err := openSession(options.Path, options.As); {
		case restore.Needed(options.Path, err):
			m.screens[0].pane = &welcome{as: options.As, damaged: options.Path}
		case err != nil:
			return err
		default:
			m.enter(session)
		}
	}
	keys := &keyboard{File: input}
	_, err := tea.NewProgram(m, append(terminal, tea.WithInput(keys), tea.WithFilter(keys.redeem))...).Run()
	if errors.Is(err, tea.ErrInterrupted) || errors.Is(err, context.Canceled) {
		err = nil
	}
	return errors.Join(err, m.close())
}
