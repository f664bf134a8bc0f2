package tui

import (
	"math"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/input/table"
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

// reading is slowly for work on a file with dates. It asks for their order only if the file leaves it open.
func reading[T any](label string, work func(table.Options) (T, error), then func(T) effect) effect {
	var order table.DateOrder
	type result struct {
		value     T
		ambiguous bool
	}
	var attempt effect
	attempt = slowly(label, func(progress study.Progress) (r result, err error) {
		r.value, err = work(table.Options{DateOrder: order, Progress: progress})
		if table.NeedsDateOrder(err) {
			return result{ambiguous: true}, nil
		}
		return r, err
	}, func(r result) effect {
		if !r.ambiguous {
			return then(r.value)
		}
		return all(recoverTop, ask("Day or month first?", func() effect { return all(pop, attempt) }, func() []*huh.Group {
			return group(huh.NewSelect[table.DateOrder]().Title("In this file, 03/04 could be either. Which is it?").Value(&order).Options(
				huh.NewOption(
					"3 April: the day comes first",
					table.DayFirst,
				),
				huh.NewOption("March 4: the month comes first", table.MonthFirst),
			))
		}))
	})
	return attempt
}
