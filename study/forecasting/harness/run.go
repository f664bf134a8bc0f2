package harness

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

const (
	// A reply waits for its seal no longer than sealEvery, and among no more than batchSize.
	sealEvery = time.Second
	batchSize = 500
)

// run takes every arm through its tasks. One goroutine owns it, with its links and walks; only calls run beside it.
type run struct {
	study     *study.Study
	options   Options
	plan      *plan.Forecasting
	library   *library
	links     []*link
	walks     []*walk
	recallers []*recaller

	now      time.Time
	answered chan *call
	costs    []storage.RequestCost
}

// askAll keeps sealing while it waits, so that a slow reply cannot make earlier ones late.
func (r *run) askAll(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	type searched struct {
		*recaller
		err error
	}
	ended := make(chan searched, len(r.recallers))
	var searching sync.WaitGroup
	for _, c := range r.recallers {
		searching.Go(func() { ended <- searched{c, c.recallAll(ctx)} })
	}
	defer func() {
		cancel()
		searching.Wait()
		for slices.ContainsFunc(r.links, func(l *link) bool { return l.busy > 0 }) {
			r.settle(<-r.answered)
		}
		err = cmp.Or(r.store(), err)
		for _, w := range r.walks {
			w.release()
		}
	}()
	tick := time.NewTicker(sealEvery)
	defer tick.Stop()
	for {
		for _, l := range r.links {
			if err := r.fill(ctx, l); err != nil {
				return err
			}
		}
		if r.reportProgress() {
			return nil
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-tick.C:
			err = r.store()
		case c := <-ended:
			c.done, err = true, c.err
		case c := <-r.answered:
			r.settle(c)
			if len(c.walk.replies) >= batchSize {
				err = r.store()
			}
		}
		if err != nil {
			return err
		}
	}
}

// fill sends requests until a link has no room, or nothing left to ask.
func (r *run) fill(ctx context.Context, l *link) error {
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, w := range l.walks {
			if err := w.finishIfDone(); err != nil {
				return err
			}
		}
		w := l.next()
		if w == nil {
			return nil
		}
		if err := w.step(ctx); err != nil {
			return err
		}
	}
}

func (r *run) reportProgress() (finished bool) {
	done := 0.0
	finished = true
	for _, w := range r.walks {
		finished = finished && w.finished
		done += w.answeredShare() / float64(len(r.walks))
	}
	r.options.Progress.Part(0, 1)(done)
	return finished
}

// refresh reads the clock, and forgets anyone who has withdrawn meanwhile.
func (r *run) refresh() error {
	return r.study.Read(func(v *study.View) error {
		r.now = v.Now
		changed, err := r.library.update(v)
		for _, w := range r.walks {
			if w.total > 0 && !w.finished && (changed || w.lens == nil) {
				w.lens = newLens(r.library, w.system, w.recaller != nil)
			}
		}
		return err
	})
}

// settle takes in a call that has ended.
func (r *run) settle(c *call) {
	w, l := c.walk, c.walk.link
	w.busy--
	l.busy--
	if c.forecaster != nil {
		w.idle = append(w.idle, c.forecaster)
	}
	if c.refused != nil {
		w.putBack(c.question)
		w.heed(c.refused)
		return
	}
	l.refusedSince = time.Time{}
	w.arm.Asked++
	if l.driver != nil {
		r.costs = append(r.costs, storage.RequestCost{
			Target: c.Target, Task: c.Number, System: w.system.ID,
			PromptTokens: c.usage.Prompt, CompletionTokens: c.usage.Completion, Milliseconds: c.took.Milliseconds(),
		})
	}
	if c.usage.Prompt > 0 {
		l.readings = append(l.readings, reading{c.promptBytes, c.usage.Prompt})
	}
	switch {
	case c.reply != nil:
		w.failures, w.rejected, w.replies = 0, nil, append(w.replies, c.reply)
		if slices.ContainsFunc(r.plan.Systems, w.system.VariesEvidenceOf) {
			w.inputs[c.Detail.TaskID] = w.inputOf(c)
		}
	case c.failed != nil:
		w.miss(c.Detail.TaskID, *c.failed, c.stderr)
		w.blame(c)
	}
}

// store writes all that has gathered, then reads the study afresh.
func (r *run) store() (err error) {
	for _, w := range r.walks {
		err = cmp.Or(err, w.store())
	}
	if err == nil && len(r.costs) > 0 {
		err = forecasting.LogCosts(r.study, r.costs)
		r.costs = nil
	}
	if err != nil || r.library.people == nil {
		return err
	}
	return r.refresh()
}

// store seals the replies and logs the misses that have gathered.
func (w *walk) store() error {
	if err := w.seal(); err != nil || len(w.misses) == 0 {
		return err
	}
	if err := forecasting.LogMisses(w.study, w.misses); err != nil {
		return err
	}
	w.misses = nil
	return nil
}

// seal tries again without the tasks that closed meanwhile, since one refuses a whole batch.
func (w *walk) seal() error {
	for len(w.replies) > 0 {
		submission := forecasting.Submission{
			Name: w.system.ID, Forecasts: w.replies, Retrospective: w.options.Replay, Harnessed: true, KeptBytes: w.keptBytes, Inputs: w.inputs,
		}
		if w.isShownResults() && !w.system.IsStranger() {
			submission.LayerPart = w.layerPart
		}
		_, err := forecasting.Seal(w.study, submission)
		if err == nil {
			break
		}
		if _, refused := refuse.As(err); !refused {
			return err
		}
		before := len(w.replies)
		if err := w.dropClosed(); err != nil {
			return err
		}
		if len(w.replies) == before {
			return err
		}
	}
	for _, reply := range w.replies {
		if reply.Abstain {
			w.arm.Abstained++
		} else {
			w.arm.Sealed++
		}
	}
	w.replies = nil
	clear(w.inputs)
	return nil
}

func (w *walk) dropClosed() error {
	todo, err := study.Query(w.study, w.agenda)
	if err != nil {
		return err
	}
	open := map[string]bool{}
	for _, q := range todo.questions {
		open[q.Detail.TaskID] = true
	}
	w.replies = slices.DeleteFunc(w.replies, func(reply *records.Forecast) bool {
		if !open[reply.TaskID] {
			w.miss(reply.TaskID, failure{forecasting.Late, "the task closed before the reply could be sealed"}, "")
		}
		return !open[reply.TaskID]
	})
	return nil
}
