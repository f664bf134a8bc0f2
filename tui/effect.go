package tui

import (
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/text/document"
)

// An effect is what a pane asks of the console. nil asks for nothing.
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

func notify(tone document.Tone, format string, args ...any) effect {
	return func(m *model) tea.Cmd {
		m.notice = document.Paragraph{Text: fmt.Sprintf(format, args...), Tone: tone}
		return nil
	}
}

func complain(err error) effect { return func(m *model) tea.Cmd { return m.apply(m.explain(err)) } }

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

// job is I/O whose result is applied back on the console's goroutine.
type job struct {
	run func() effect
	// holdsInput makes keys wait, so that none lands on a state that is about to change.
	holdsInput bool
}

type jobDone struct{ then effect }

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
	return func(m *model) tea.Cmd { return m.apply(then(result)) }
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

// load does quick work while keys wait. Jobs run one at a time, in order.
func load[T any](work func() (T, error), then func(T) effect) effect {
	return enqueue(true, work, then)
}

// peek is load for work that keys need not wait for.
func peek[T any](work func() (T, error), then func(T) effect) effect {
	return enqueue(false, work, then)
}

// write is load for an operation; the console reloads after it.
func write[T any](work func() (T, error), then func(T) effect) effect {
	return load(work, func(result T) effect { return all(then(result), reload) })
}

// save is write for an operation that gives no result.
func save(work func() error, then ...effect) effect {
	return write(func() (struct{}, error) { return struct{}{}, work() }, func(struct{}) effect { return all(then...) })
}

// effectMsg carries an effect back from a timer or another program.
type effectMsg struct{ then effect }

func after(delay time.Duration, then effect) effect {
	return command(tea.Tick(delay, func(time.Time) tea.Msg { return effectMsg{then} }))
}

// closeForms leaves the forms that led to some finished work.
func closeForms(m *model) tea.Cmd {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(dialog pane) bool {
		_, isForm := dialog.(*formDialog)
		return isForm
	})
	return nil
}
