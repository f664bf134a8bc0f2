package tui

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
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

// reading is slowly for work on a user's file. It asks for the encoding, or the order of dates, only if the file leaves it open.
func reading[T any](label string, work func(table.Options) (T, error), then func(T) effect) effect {
	options := table.Options{Encoding: input.Ask}
	type result struct {
		value T
		open  error
	}
	var attempt effect
	again := func() effect { return all(pop, attempt) }
	attempt = slowly(label, func(progress study.Progress) (r result, err error) {
		o := options
		o.Progress = progress
		r.value, err = work(o)
		if errors.Is(err, refuse.AmbiguousDate) || errors.Is(err, refuse.UnknownEncoding) && o.Encoding == input.Ask {
			return result{open: err}, nil
		}
		return r, err
	}, func(r result) effect {
		switch {
		case r.open == nil:
			return then(r.value)
		case errors.Is(r.open, refuse.UnknownEncoding):
			name := "windows-1252"
			named := func() effect {
				options.Encoding = input.Encoding(name)
				return again()
			}
			return all(recoverTop, ask("This file is not UTF-8", named, func() []*huh.Group {
				known := func(name string) error { return input.Encoding(name).Validate() }
				return group(field("Its encoding", "Excel in Western Europe and the Americas saves windows-1252.", &name).Validate(known))
			}))
		}
		return all(recoverTop, ask("Day or month first?", again, func() []*huh.Group {
			order := huh.NewSelect[table.DateOrder]().Title("In this file, 03/04 could be either. Which is it?").Value(&options.DateOrder)
			return group(order.Options(
				huh.NewOption("3 April: the day comes first", table.DayFirst),
				huh.NewOption("March 4: the month comes first", table.MonthFirst),
			))
		}))
	})
	return attempt
}
