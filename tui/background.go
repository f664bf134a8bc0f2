package tui

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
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
	// pause says what the work waits for, until it gets further.
	pause atomic.Pointer[string]
	// racesClock is set for work that has deadlines to meet.
	racesClock bool
}

func (t *task) progress(done float64) {
	if bits := math.Float64bits(done); t.done.Swap(bits) != bits {
		t.pause.Store(nil)
	}
}

func (t *task) explainPause(why string) { t.pause.Store(&why) }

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

// whileTimeStands is for work that has deadlines to meet. A rehearsal's clock cannot be advanced meanwhile.
func whileTimeStands[T any](label string, work func(*task) (T, error), then func(T) effect) effect {
	return launch(label, true, func(t *task) (T, error) {
		wantRoom(1)
		defer wantRoom(-1)
		return work(t)
	}, then)
}

// unlessRacingClock holds back a change of the clock.
func unlessRacingClock(change effect) effect {
	return func(m *model) tea.Cmd {
		if at := slices.IndexFunc(m.tasks, func(t *task) bool { return t.racesClock }); at >= 0 {
			return m.apply(warn("%s is still under way, and would miss its deadlines. Wait until it ends.", m.tasks[at].label))
		}
		return m.apply(change)
	}
}

func startTask[T any](label string, work func(study.Progress) (T, error), then func(T) effect) effect {
	return launch(label, false, func(t *task) (T, error) { return work(t.progress) }, then)
}

func launch[T any](label string, racesClock bool, work func(*task) (T, error), then func(T) effect) effect {
	return func(m *model) tea.Cmd {
		t := &task{label: label, racesClock: racesClock}
		m.tasks = append(m.tasks, t)
		run := func() tea.Msg {
			result, err := work(t)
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
	options := table.Options{Encoding: input.Ask}
	var attempt effect
	// Made only when it is needed, since making a Select sets its value to the first option.
	askOrder := func(env) effect {
		return askFor("Day or month first?", func() effect { return all(pop, attempt) },
			widget.Select("In this file, 03/04 could be either. Which is it?", &options.DateOrder,
				huh.NewOption("3 April: the day comes first", table.DayFirst),
				huh.NewOption("March 4: the month comes first", table.MonthFirst),
				huh.NewOption("Neither: the year comes first, as in 27-03-04", table.YearFirst)))
	}
	attempt = freeKeysWithBar(label, func(progress study.Progress) (effect, error) {
		o := options
		o.Progress = progress
		result, err := work(o)
		switch {
		case errors.Is(err, refuse.UnknownEncoding) && o.Encoding == input.Ask:
			return all(recoverTop, withEnv(func(env) effect { return askEncoding(&options.Encoding, attempt) })), nil
		case errors.Is(err, refuse.AmbiguousDate):
			return all(recoverTop, withEnv(askOrder)), nil
		}
		return finish(result, err, then), nil
	}, itself)
	return attempt
}

// askEncoding offers the usual encodings by language, and takes any other by name.
func askEncoding(encoding *input.Encoding, retry effect) effect {
	const title = "This file is not UTF-8"
	name := "windows-1252"
	settle := func() effect {
		*encoding = input.Encoding(strings.TrimSpace(name))
		return all(pop, retry)
	}
	known := func(name string) error {
		return cmp.Or(required(name), input.Encoding(strings.TrimSpace(name)).Validate())
	}
	choice := func(languages, name string) huh.Option[string] { return huh.NewOption(languages+" ("+name+")", name) }
	return askFor(title, func() effect {
		if name != "" {
			return settle()
		}
		return all(pop, askFor(title, settle, field("Its encoding", "Such as koi8-r or iso-8859-2.", &name).Validate(known)))
	}, huh.NewSelect[string]().Title("Its encoding usually follows the language of the computer that saved it.").Options(
		choice("English, Western European", "windows-1252"), choice("The same, on an old Mac", "macintosh"),
		choice("Central European", "windows-1250"), choice("Cyrillic", "windows-1251"),
		choice("Greek", "windows-1253"), choice("Turkish", "windows-1254"),
		choice("Hebrew", "windows-1255"), choice("Arabic", "windows-1256"),
		choice("Japanese", "shift_jis"), choice("Korean", "euc-kr"),
		choice("Simplified Chinese", "gb18030"), choice("Traditional Chinese", "big5"),
		huh.NewOption("Another: type its name", ""),
	).Value(&name))
}
