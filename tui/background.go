package tui

import (
	"math"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
)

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
