package tui

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"memaudit/study"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/tui/widget"
)

// task is slow work under way.
type task struct {
	label string
	done  atomic.Uint64
}

func (t *task) share() float64 { return math.Float64frombits(t.done.Load()) }

func (t *task) end(m *model) tea.Cmd {
	m.tasks = slices.DeleteFunc(m.tasks, func(other *task) bool { return other == t })
	return nil
}

// tickTasks has the progress bar drawn again for as long as there is one.
func tickTasks(m *model) tea.Cmd {
	if len(m.tasks) == 0 {
		return nil
	}
	return m.apply(after(100*time.Millisecond, tickTasks))
}

// freeKeysWithBar does heavy work apart from the jobs, behind a progress bar, while keys go on working.
func freeKeysWithBar[T any](label string, work func(study.Progress) (T, error), then func(T) effect) effect {
	return startTask(label, withRoom(work), then)
}

func withRoom[T any](work func(study.Progress) (T, error)) func(study.Progress) (T, error) {
	return func(progress study.Progress) (T, error) {
		wantRoom(1)
		defer wantRoom(-1)
		return work(progress)
	}
}

func startTask[T any](label string, work func(study.Progress) (T, error), then func(T) effect) effect {
	return func(m *model) tea.Cmd {
		t := &task{label: label}
		m.tasks = append(m.tasks, t)
		run := func() tea.Msg {
			result, err := work(func(done float64) { t.done.Store(math.Float64bits(done)) })
			return all(t.end, unseenByReviewer(finish(result, err, then)))
		}
		return tea.Batch(run, tickTasks(m))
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
	return startTask(label, func(progress study.Progress) (result computed[T], _ error) {
		result.value, result.err = work(progress)
		return result, nil
	}, func(result computed[T]) effect {
		*c = computed[T]{value: result.value, err: result.err, entries: e.status.Entries, ready: true}
		then()
		return refreshScreen
	})
}

// freeKeysToReadFile is freeKeysWithBar for a user's file. It asks for the encoding, or the order of dates, if the file leaves it open.
func freeKeysToReadFile[T any](label string, work func(table.Options) (T, error), then func(T) effect) effect {
	options, encoding := table.Options{Encoding: input.Ask}, "windows-1252"
	var attempt effect
	// Made only when it is needed, since making a Select sets its value to the first option.
	askOrder := func(env) effect {
		return askFor("Day or month first?", func() effect { return all(pop, attempt) },
			widget.Select("In this file, 03/04 could be either. Which is it?", &options.DateOrder,
				huh.NewOption("3 April: the day comes first", table.DayFirst),
				huh.NewOption("March 4: the month comes first", table.MonthFirst),
				huh.NewOption("Neither: the year comes first, as in 27-03-04", table.YearFirst)))
	}
	known := func(name string) error { return input.Encoding(name).Validate() }
	askEncoding := askFor("This file is not UTF-8", func() effect {
		options.Encoding = input.Encoding(encoding)
		return all(pop, attempt)
	}, field("Its encoding", "Excel in Western Europe and the Americas saves windows-1252.", &encoding).Validate(known))
	attempt = freeKeysWithBar(label, func(progress study.Progress) (effect, error) {
		o := options
		o.Progress = progress
		result, err := work(o)
		switch {
		case errors.Is(err, refuse.UnknownEncoding) && o.Encoding == input.Ask:
			return all(recoverTop, askEncoding), nil
		case errors.Is(err, refuse.AmbiguousDate):
			return all(recoverTop, withEnv(askOrder)), nil
		}
		return finish(result, err, then), nil
	}, itself)
	return attempt
}
