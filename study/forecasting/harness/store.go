package harness

import (
	"cmp"
	"slices"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/records"
	"memaudit/study/refuse"
)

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
	if err := w.seal(); err != nil {
		return err
	}
	if len(w.misses) > 0 {
		if err := forecasting.LogMisses(w.study, w.misses); err != nil {
			return err
		}
		w.misses = nil
	}
	return nil
}

// seal tries again without the tasks that closed meanwhile, since one refuses a whole batch.
func (w *walk) seal() error {
	for len(w.replies) > 0 {
		_, err := forecasting.Seal(w.study,
			forecasting.Submission{Name: w.system.ID, Forecasts: w.replies, Retrospective: w.options.Replay, Harnessed: true,
				KeptBytes: w.keptBytes})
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
	return nil
}

func (w *walk) dropClosed() error {
	todo, err := w.agenda()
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
