package shell

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
)

// Task is work under way that does not hold the keys.
type Task struct {
	label string
	done  atomic.Uint64
	// pause says what the work waits for, until it gets further.
	pause atomic.Pointer[string]
	// racesClock is set for work that has deadlines to meet.
	racesClock bool

	ctx       context.Context
	heedsQuit atomic.Bool
	ended     chan struct{}
}

func (t *Task) Progress(done float64) {
	if bits := math.Float64bits(done); t.done.Swap(bits) != bits {
		t.pause.Store(nil)
	}
}

func (t *Task) ExplainPause(why string) { t.pause.Store(&why) }

func (t *Task) share() float64 { return math.Float64frombits(t.done.Load()) }

func (t *Task) end(m *Model) tea.Cmd {
	m.tasks = slices.DeleteFunc(m.tasks, func(other *Task) bool { return other == t })
	return nil
}

// tickTasks has the progress bar drawn again for as long as there is one.
func tickTasks(m *Model) tea.Cmd {
	if len(m.tasks) == 0 {
		return nil
	}
	return m.apply(after(100*time.Millisecond, tickTasks))
}

// UntilQuit ends when the console leaves the study. The console then waits briefly for work
// that has asked for it, so that the programs and browsers which that started are ended.
func (t *Task) UntilQuit() context.Context {
	t.heedsQuit.Store(true)
	return t.ctx
}

// finishWork stops the tasks, and does the jobs that the user has asked for.
func (m *Model) finishWork() {
	m.stopTasks()
	for _, waiting := range m.jobs {
		waiting.run()
	}
	patience, stop := context.WithTimeout(context.Background(), 5*time.Second)
	defer stop()
	for _, t := range m.tasks {
		if t.heedsQuit.Load() {
			select {
			case <-t.ended:
			case <-patience.Done():
			}
		}
	}
}

// RacingClock follows the start of a task that has deadlines to meet. A rehearsal's clock cannot be advanced until it ends.
func RacingClock(m *Model) tea.Cmd {
	m.tasks[len(m.tasks)-1].racesClock = true
	return nil
}

// UnlessRacingClock holds back a change of the clock.
func UnlessRacingClock(change Effect) Effect {
	return func(m *Model) tea.Cmd {
		if at := slices.IndexFunc(m.tasks, func(t *Task) bool { return t.racesClock }); at >= 0 {
			return m.apply(Warn("%s is still under way, and would miss its deadlines. Wait until it ends.", m.tasks[at].label))
		}
		return m.apply(change)
	}
}

// Computed is a slow result that follows the study: it is made again when the
// ledger has grown, and never twice at once.
type Computed[T any] struct {
	Value   T
	Err     error
	entries int64
	ready   bool
	running bool
}

func (c *Computed[T]) Refresh(e Env, label string, work func(study.Progress) (T, error), then func()) Effect {
	if c.running || c.ready && c.entries == e.Status.Entries {
		return nil
	}
	c.running = true
	return FreeKeys(label, func(t *Task) (result Computed[T], _ error) {
		result.Value, result.Err = work(t.Progress)
		return result, nil
	}, func(result Computed[T]) Effect {
		*c = Computed[T]{Value: result.Value, Err: result.Err, entries: e.Status.Entries, ready: true}
		then()
		return RefreshScreen
	})
}

// job is I/O whose result is applied back on the console's goroutine. Jobs run one at a time, in order.
type job struct {
	run func() Effect
	// holdsInput makes keys wait, so that none lands on a state that is about to change.
	holdsInput bool
}

// RecoverTop tells the top pane that the work it asked for did not happen.
func RecoverTop(m *Model) tea.Cmd {
	if pane, ok := m.top().(recoverer); ok {
		return m.apply(pane.Failed(m.env()))
	}
	return nil
}

func finish[T any](result T, err error, then func(T) Effect) Effect {
	if err != nil {
		return All(RecoverTop, Complain(err))
	}
	return WithEnv(func(Env) Effect { return then(result) })
}

func (m *Model) enqueue(holdsInput bool, run func() Effect) tea.Cmd {
	// Once, because finishWork runs whatever still waits.
	m.jobs = append(m.jobs, job{sync.OnceValue(run), holdsInput})
	return nil
}

// HoldKeys does quick work while keys wait, so that none lands on a state that is about to change.
// After work that writes, its effect includes reload.
func HoldKeys[T any](work func() (T, error), then func(T) Effect) Effect {
	return func(m *Model) tea.Cmd {
		return m.enqueue(true, func() Effect {
			result, err := work()
			return finish(result, err, then)
		})
	}
}

// NoBar is the label of work that is too quick to need one.
const NoBar = ""

// FreeKeys does work while keys go on working: behind a progress bar, or with no bar in turn with the work that holds the keys.
func FreeKeys[T any](label string, work func(*Task) (T, error), then func(T) Effect) Effect {
	return func(m *Model) tea.Cmd {
		t := &Task{label: label, ctx: m.ctx, ended: make(chan struct{})}
		run := func() Effect {
			defer close(t.ended)
			result, err := work(t)
			return finish(result, err, then)
		}
		if label == NoBar {
			return m.enqueue(false, run)
		}
		m.tasks = append(m.tasks, t)
		return tea.Batch(func() tea.Msg { return All(t.end, unseenByReviewer(run())) }, tickTasks(m))
	}
}

// Itself is the last step of work that chooses its own effect.
func Itself(then Effect) Effect { return then }

// Write is HoldKeys for work that has no result.
func Write(work func() error, then ...Effect) Effect {
	return HoldKeys(func() (Effect, error) { return All(then...), work() }, Itself)
}
