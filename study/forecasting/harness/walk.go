package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/plan"
)

// patience is how many failures in a row end an arm.
const patience = 5

// walk takes one arm through its tasks.
type walk struct {
	*run
	link   *link
	system plan.System
	// recaller is nil unless its system has a memory layer.
	recaller *recaller

	begun, finished bool
	// left are the questions still to send, out of total.
	left  []question
	total int
	lens  *lens
	// busy counts the calls under way; idle are the forecasters between calls.
	busy        int
	idle        []Forecaster
	requestSize int

	arm       Arm
	otherMode int
	barred    int
	failures  int
	// rejected are the people among those failures whose request was turned down for no known reason, and rejection the last such.
	rejected  []string
	rejection string
	replies   []*records.Forecast
	// inputs has what was sent for each of the replies, by task id.
	inputs map[string]forecasting.Input
	misses []forecasting.Miss
}

func (w *walk) begin() error {
	todo, err := study.Query(w.study, w.agenda)
	w.begun, w.left, w.total = true, todo.questions, len(todo.questions)
	w.arm.Already, w.otherMode = todo.already, todo.otherMode
	if err != nil || w.total == 0 {
		return err
	}
	return w.refresh()
}

func (w *walk) hasMore() bool {
	return !w.begun || len(w.left) > 0 && !w.arm.GaveUp && w.link.stopped == ""
}

func (w *walk) isShownResults() bool { return w.recaller != nil && searches(w.system) }

func (w *walk) awaitsLayer() bool { return w.isShownResults() && !w.recaller.done }

// share is how much of the arm's work has been sent.
func (w *walk) share() float64 {
	return float64(w.total-len(w.left)) / float64(max(w.total, 1))
}

// answeredShare leaves out the requests that are under way, since one may be refused and put back.
func (w *walk) answeredShare() float64 {
	if w.finished {
		return 1
	}
	return float64(w.total-len(w.left)-w.busy) / float64(max(w.total, 1))
}

func (w *walk) finishIfDone() error {
	if w.finished || w.busy > 0 || w.hasMore() {
		return nil
	}
	if len(w.left) > 0 {
		w.arm.Stopped = cmp.Or(w.link.stopped, w.arm.Stopped)
	}
	if answered := w.arm.Already + w.arm.Sealed + len(w.replies); w.rejection != "" && (answered == 0 || w.arm.GaveUp) {
		w.arm.Stopped = cmp.Or(w.arm.Stopped, "system "+w.link.name+" was turned down: "+w.rejection)
	}
	w.finished = true
	defer w.release()
	return w.store()
}

func (w *walk) release() {
	for _, forecaster := range w.idle {
		forecaster.Stop()
	}
	w.idle, w.left = nil, nil
}

// step deals with the arm's next question: most often by sending it.
func (w *walk) step(ctx context.Context) error {
	if !w.begun {
		return w.begin()
	}
	if w.link.chat != nil {
		// What has left the machine cannot be erased, so consent is read before every request.
		if err := w.refresh(); err != nil {
			return err
		}
	}
	q := w.left[0]
	w.left = w.left[1:]
	switch {
	case w.library.people[q.Target] == nil:
	case !w.options.Replay && w.now.After(q.deadline):
		w.miss(q.Detail.TaskID, failure{forecasting.Late, "its deadline passed before it could be asked"}, "")
	case !w.library.permits(q.Target, w.system):
		w.barred++
		w.replies = append(w.replies, &records.Forecast{
			SystemID: w.system.ID, TaskID: q.Detail.TaskID, Tier: forecast.NoTier, Abstain: true,
		})
	case w.isShownResults():
		return w.sendWithResults(ctx, q)
	default:
		return w.send(ctx, q, nil)
	}
	return nil
}

// sendWithResults asks nothing without its search, since the arm would then be scored as if its memory were empty.
func (w *walk) sendWithResults(ctx context.Context, q question) error {
	switch found, searched := w.recaller.results[recallKey{w.system.ID, q.Number}]; {
	case found.failed:
		w.miss(q.Detail.TaskID, failure{forecasting.Failed, "the memory layer's search failed"}, "")
	case searched:
		return w.send(ctx, q, found.memories)
	default:
		w.arm.Stopped = w.recaller.stopped
	}
	return nil
}

func (w *walk) send(ctx context.Context, q question, recalled []recollection) error {
	forecaster, err := w.takeForecaster(ctx)
	if err != nil && w.link.driver == nil {
		return err
	}
	if err != nil {
		w.putBack(q)
		w.link.stop("%v", err)
		return nil
	}
	request, shown := w.lens.appendRequest(make([]byte, 0, w.requestSize), q.Task, recalled)
	w.requestSize = len(request)
	c := &call{question: q, walk: w, request: request, shown: shown, pseudonyms: w.library.pseudonyms, forecaster: forecaster}
	w.busy++
	w.link.busy++
	go func() {
		c.ask(ctx)
		w.answered <- c
	}()
	return nil
}

// takeForecaster gives a process for one call. A chat model needs none.
func (w *walk) takeForecaster(ctx context.Context) (forecaster Forecaster, err error) {
	switch {
	case len(w.idle) > 0:
		forecaster, w.idle = w.idle[0], w.idle[1:]
	case w.link.chat == nil:
		forecaster, err = w.link.start(ctx, w.system)
	}
	return forecaster, err
}

func (w *walk) putBack(q question) { w.left = slices.Insert(w.left, 0, q) }

// heed pauses the system after a refusal that passes, and stops it if waiting cannot help.
func (w *walk) heed(refused *endpoint.Error) {
	l, now := w.link, time.Now()
	if l.refusedSince.IsZero() {
		l.refusedSince = now
	}
	// A replay has no deadlines, so it waits for as long as a live run could.
	window := w.plan.SealWithin.Duration() - now.Sub(l.refusedSince)
	if !w.options.Replay {
		last := slices.MaxFunc(w.left, func(a, b question) int { return a.deadline.Compare(b.deadline) })
		window = last.deadline.Sub(w.now)
	}
	switch {
	case refused.Concern == endpoint.UntilMended:
		l.stop("%s", refused.Why)
	case refused.Wait >= window:
		l.stop("a wait of %s would outlast the sealing window: %s", refused.Wait, refused.Why)
	case now.Add(refused.Wait).After(l.resumeAt):
		if w.options.Waiting != nil && now.After(l.resumeAt) {
			w.options.Waiting(fmt.Sprintf("system %s is tried again in %s: %s", l.name, refused.Wait, refused.Why))
		}
		l.resumeAt = now.Add(refused.Wait)
	}
}

// blame counts a failure towards giving up on the arm, unless it says nothing new about other people's requests.
func (w *walk) blame(c *call) {
	switch {
	case c.fault == nil:
	case c.fault.Concern == endpoint.OneRequest:
		return
	case c.fault.Fate == endpoint.Rejected:
		// The cause may lie in one person's evidence, so each person counts once.
		w.rejection = c.fault.Why
		if slices.Contains(w.rejected, c.Target) {
			return
		}
		w.rejected = append(w.rejected, c.Target)
	}
	w.failures++
	w.arm.GaveUp = w.arm.GaveUp || w.failures >= patience
}

// miss keeps standard error out of the log: it may quote other people, and outlive their withdrawal.
func (w *walk) miss(taskID string, f failure, stderr string) {
	w.arm.Missing++
	w.arm.Failure = describe(taskID, f.detail, stderr)
	w.misses = append(w.misses, forecasting.Miss{TaskID: taskID, SystemID: w.system.ID, Cause: f.cause, Detail: f.detail})
}

// question is a task to ask.
type question struct {
	*forecasting.Task
	deadline time.Time
}

// agenda is what one arm has left to answer.
type agenda struct {
	// questions are in the order of their forecast times.
	questions []question
	already   int
	// otherMode counts the unsealed tasks that only a live run, or only a replay, would ask.
	otherMode int
}

func (w *walk) agenda(v *study.View) (a agenda, err error) {
	state, err := forecasting.Load(v)
	if err != nil {
		return a, err
	}
	observed, err := state.Observations()
	if err != nil {
		return a, err
	}
	sealed := map[int64]bool{}
	err = storage.Each(v.Reader, func(row *storage.Forecast) error {
		sealed[row.Task] = true
		return nil
	}, storage.Is("system", w.system.ID))
	for _, task := range state.Tasks {
		switch {
		case sealed[task.Number]:
			a.already++
		case task.ForecastTime.After(v.Now):
		case (state.TooLate(task, observed) != "") != w.options.Replay:
			a.otherMode++
		default:
			a.questions = append(a.questions, question{task, state.Deadline(task)})
		}
	}
	slices.SortStableFunc(a.questions, func(x, y question) int { return x.ForecastTime.Compare(y.ForecastTime) })
	return a, err
}
