package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
)

const (
	// patience is how many failures in a row end an arm.
	patience = 5
	// A reply waits for its seal no longer than sealEvery, and among no more than batchSize.
	sealEvery = time.Second
	batchSize = 500
)

// walk takes one arm through its tasks.
type walk struct {
	study   *study.Study
	options Options
	system  plan.System
	library *library

	arm        Arm
	otherMode  int
	barred     int
	now        time.Time
	lens       *lens
	forecaster Forecaster
	failures   int
	request    []byte
	replies    []*records.Forecast
	misses     []forecasting.Miss
}

func (w *walk) run(ctx context.Context, progress study.Progress) (err error) {
	todo, err := w.agenda()
	w.arm.Already, w.otherMode = todo.already, todo.otherMode
	if err != nil || len(todo.questions) == 0 {
		return err
	}
	if err := w.refresh(); err != nil {
		return err
	}
	defer func() {
		err = cmp.Or(w.store(), err)
		w.stop()
	}()
	tick := time.NewTicker(sealEvery)
	defer tick.Stop()
	for i, q := range todo.questions {
		if err := cmp.Or(ctx.Err(), w.step(ctx, q, tick.C)); err != nil {
			return err
		}
		w.arm.GaveUp = w.failures == patience
		if w.arm.GaveUp {
			return nil
		}
		progress(float64(i+1) / float64(len(todo.questions)))
	}
	return nil
}

func (w *walk) agenda() (agenda, error) {
	return study.Query(w.study, func(v *study.View) (agenda, error) { return agendaOf(v, w.system.ID, w.options.Replay) })
}

// refresh reads the clock, and forgets anyone who has withdrawn meanwhile.
func (w *walk) refresh() error {
	return w.study.Read(func(v *study.View) error {
		w.now = v.Now
		changed, err := w.library.update(v)
		if changed || w.lens == nil {
			w.lens = newLens(w.library, w.system)
		}
		return err
	})
}

func (w *walk) step(ctx context.Context, q question, tick <-chan time.Time) (err error) {
	if ctx.Err() != nil || w.library.people[q.Target] == nil {
		return ctx.Err()
	}
	if !w.options.Replay && w.now.After(q.deadline) {
		w.miss(q.Detail.TaskID, failure{forecasting.Late, "its deadline passed before it could be asked"}, "")
		return nil
	}
	if !w.library.permits(q.Target, w.system) {
		w.barred++
		w.replies = append(w.replies, &records.Forecast{
			SystemID: w.system.ID, TaskID: q.Detail.TaskID, Tier: forecast.NoTier, Abstain: true,
		})
		return nil
	}
	if w.forecaster == nil {
		started, err := w.options.Start(ctx, w.system)
		if err != nil {
			return err
		}
		w.forecaster = started
	}
	w.arm.Asked++
	reply, failed, err := w.ask(ctx, q, tick)
	switch {
	case err != nil:
		return err
	case failed != nil:
		// Its next line might answer the wrong task, so it starts afresh.
		w.failures++
		w.miss(q.Detail.TaskID, *failed, w.stop())
	default:
		w.failures, w.replies = 0, append(w.replies, reply)
	}
	if len(w.replies) >= batchSize {
		return w.store()
	}
	return nil
}

// ask keeps sealing earlier replies while it waits, so that a slow one cannot make them late.
func (w *walk) ask(ctx context.Context, q question, tick <-chan time.Time) (*records.Forecast, *failure, error) {
	w.request = w.lens.appendRequest(w.request[:0], q.Task)
	limited, cancel := context.WithTimeout(ctx, w.options.Timeout)
	defer cancel()
	var line []byte
	asked := make(chan error, 1)
	go func() {
		var err error
		line, err = w.forecaster.Ask(limited, w.request)
		asked <- err
	}()
	for {
		select {
		case <-tick:
			if err := w.store(); err != nil {
				cancel()
				return nil, nil, cmp.Or(err, <-asked)
			}
		case err := <-asked:
			switch {
			case err == nil:
				reply, failed := parseReply(line, w.system.ID, q.Task)
				return reply, failed, nil
			case ctx.Err() != nil:
				return nil, nil, ctx.Err()
			case errors.Is(err, context.DeadlineExceeded):
				return nil, &failure{
					forecasting.Hung, fmt.Sprintf("no reply within %s (is its output flushed after each line?)", w.options.Timeout),
				}, nil
			case errors.Is(err, errOversized):
				return nil, &failure{forecasting.Oversized, err.Error()}, nil
			}
			return nil, &failure{forecasting.Crashed, err.Error()}, nil
		}
	}
}

func (w *walk) stop() (stderr string) {
	if w.forecaster != nil {
		stderr, w.forecaster = w.forecaster.Stop(), nil
	}
	return stderr
}

// miss keeps standard error out of the log: it may quote other people, and outlive their withdrawal.
func (w *walk) miss(taskID string, f failure, stderr string) {
	w.arm.Missing++
	w.arm.Failure = describe(taskID, f.detail, stderr)
	w.misses = append(w.misses, forecasting.Miss{TaskID: taskID, SystemID: w.system.ID, Cause: f.cause, Detail: f.detail})
}
