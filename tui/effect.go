package tui

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/document"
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

func finish[T any](result T, err error, then func(T) effect) effect {
	if err != nil {
		return all(func(m *model) tea.Cmd {
			if pane, ok := m.top().(recoverer); ok {
				return m.apply(pane.failed(m.env()))
			}
			return nil
		}, complain(err))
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

// task is slow work under way.
type task struct {
	label string
	done  atomic.Uint64
}

func (t *task) share() float64 { return math.Float64frombits(t.done.Load()) }

type taskDone struct {
	task *task
	then effect
}

type taskTick struct{}

func tickTasks() tea.Cmd {
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return taskTick{} })
}

// slowly does heavy work in the background behind a progress bar; keys go on working.
func slowly[T any](label string, work func(study.Progress) (T, error), then func(T) effect) effect {
	return inBackground(label, withRoom(work), then)
}

func withRoom[T any](work func(study.Progress) (T, error)) func(study.Progress) (T, error) {
	return func(progress study.Progress) (T, error) {
		wantRoom(1)
		defer wantRoom(-1)
		return work(progress)
	}
}

func inBackground[T any](label string, work func(study.Progress) (T, error), then func(T) effect) effect {
	return func(m *model) tea.Cmd {
		t := &task{label: label}
		m.tasks = append(m.tasks, t)
		run := func() tea.Msg {
			result, err := work(func(done float64) { t.done.Store(math.Float64bits(done)) })
			return taskDone{t, finish(result, err, then)}
		}
		return tea.Batch(run, tickTasks())
	}
}

// effectMsg carries an effect back from a timer or another program.
type effectMsg struct{ then effect }

func after(delay time.Duration, then effect) effect {
	return command(tea.Tick(delay, func(time.Time) tea.Msg { return effectMsg{then} }))
}

// computed is a slow result that follows the study: it is made again when the
// ledger has grown, and never twice at once.
type computed[T any] struct {
	value   T
	err     error
	entries int64
	ready   bool
	running bool
}

func (c *computed[T]) refresh(e env, label string, work func(study.Progress) (T, error), then func()) effect {
	if c.running || c.ready && c.entries == e.status.Entries {
		return nil
	}
	c.running = true
	return inBackground(label, func(progress study.Progress) (result computed[T], _ error) {
		result.value, result.err = work(progress)
		return result, nil
	}, func(result computed[T]) effect {
		*c = computed[T]{value: result.value, err: result.err, entries: e.status.Entries, ready: true}
		then()
		return refreshScreen
	})
}

// closeForms leaves the forms that led to some finished work.
func closeForms(m *model) tea.Cmd {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(dialog pane) bool {
		_, isForm := dialog.(*formDialog)
		return isForm
	})
	return nil
}
