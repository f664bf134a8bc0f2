package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/text/document"
)

// An effect is what a pane asks of the console. nil asks for nothing. It is also
// the message that comes back from a timer, from work or from another program.
type effect func(*model) tea.Cmd

func (m *model) apply(e effect) tea.Cmd {
	if e == nil {
		return nil
	}
	return e(m)
}

func all(effects ...effect) effect {
	return func(m *model) tea.Cmd {
		var commands []tea.Cmd
		for _, e := range effects {
			commands = append(commands, m.apply(e))
		}
		return tea.Batch(commands...)
	}
}

func command(cmd tea.Cmd) effect { return func(*model) tea.Cmd { return cmd } }

// withEnv defers to the state at the time that the effect is applied.
func withEnv(then func(env) effect) effect {
	return func(m *model) tea.Cmd { return m.apply(then(m.env())) }
}

func succeed(format string, args ...any) effect { return notify(document.Good, format, args...) }

func warn(format string, args ...any) effect { return notify(document.Warning, format, args...) }

// always is for a key whose effect does not depend on when it is pressed.
func always(then effect) func(env) effect { return func(env) effect { return then } }

func notify(tone document.Tone, format string, args ...any) effect {
	return func(m *model) tea.Cmd {
		m.notice = document.Paragraph{Text: fmt.Sprintf(format, args...), Tone: tone}
		return nil
	}
}

func push(dialog pane) effect {
	return func(m *model) tea.Cmd {
		m.dialogs = append(m.dialogs, dialog)
		if form, ok := dialog.(*formDialog); ok {
			return m.apply(form.start(m.env()))
		}
		return nil
	}
}

func pop(m *model) tea.Cmd {
	if len(m.dialogs) > 0 {
		m.dialogs = m.dialogs[:len(m.dialogs)-1]
	}
	return nil
}

func closeDialogs(m *model) tea.Cmd {
	m.dialogs = nil
	return nil
}

// job is I/O whose result is applied back on the console's goroutine. Jobs run one at a time, in order.
type job struct {
	run func() effect
	// holdsInput makes keys wait, so that none lands on a state that is about to change.
	holdsInput bool
}

// recoverTop tells the top pane that the work it asked for did not happen.
func recoverTop(m *model) tea.Cmd {
	if pane, ok := m.top().(recoverer); ok {
		return m.apply(pane.failed(m.env()))
	}
	return nil
}

func finish[T any](result T, err error, then func(T) effect) effect {
	if err != nil {
		return all(recoverTop, complain(err))
	}
	return withEnv(func(env) effect { return then(result) })
}

func enqueue[T any](holdsInput bool, work func() (T, error), then func(T) effect) effect {
	return func(m *model) tea.Cmd {
		m.jobs = append(m.jobs, job{func() effect {
			result, err := work()
			return finish(result, err, then)
		}, holdsInput})
		return nil
	}
}

// holdKeys does quick work while keys wait, so that none lands on a state that is about to change.
// After work that writes, its effect includes reload.
func holdKeys[T any](work func() (T, error), then func(T) effect) effect {
	return enqueue(true, work, then)
}

// holdKeysToSave is holdKeys for a write that gives no result.
func holdKeysToSave(work func() error, then ...effect) effect {
	return holdKeys(func() (effect, error) { return all(all(then...), reload), work() }, itself)
}

// freeKeys does quick work in turn with holdKeys's, while keys go on working.
func freeKeys[T any](work func() (T, error), then func(T) effect) effect {
	return enqueue(false, work, then)
}

// itself is the last step of work that chooses its own effect.
func itself(then effect) effect { return then }

func after(delay time.Duration, then effect) effect {
	return command(tea.Tick(delay, func(time.Time) tea.Msg { return then }))
}

// closeForms leaves the forms that led to some finished work.
func closeForms(m *model) tea.Cmd {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(dialog pane) bool {
		_, isForm := dialog.(*formDialog)
		return isForm
	})
	return nil
}
