package witness

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
)

// lockGrace is how long after the lock a timestamp witnesses it, whatever has happened since.
const lockGrace = time.Hour

// advance is a move of a rehearsal's clock. An authority keeps real time, so the
// moves in force are taken off a study's time before the two are compared.
type advance struct {
	op, seq int64
	by      time.Duration
}

type advances []advance

func advancesIn(v *study.View) (list advances, err error) {
	rows, err := storage.All[storage.ClockAdvance](v.Reader)
	for _, row := range rows {
		entry, errEntry := v.EntryWith("op", row.Op)
		list, err = append(list, advance{row.Op, entry.Seq, time.Duration(row.Seconds) * time.Second}), cmp.Or(err, errEntry)
	}
	return list, err
}

// atEntry goes by the ledger's order, since a bulk import keeps the operation number that it began with.
func (list advances) atEntry(entry study.Entry) (offset time.Duration) {
	for _, a := range list {
		if a.seq < entry.Seq {
			offset += a.by
		}
	}
	return offset
}

func (list advances) atOp(op int64) (offset time.Duration) {
	for _, a := range list {
		if a.op < op {
			offset += a.by
		}
	}
	return offset
}

// Witnessed holds, for each covered operation, the time of its earliest
// timestamp, on the study's clock as that stood at the operation.
type Witnessed map[int64]time.Time

// By reports whether a timestamp covered the operation no later than the deadline.
func (w Witnessed) By(op int64, deadline time.Time) bool {
	at, covered := w[op]
	return covered && !at.After(deadline)
}

// Covered reads the ledger once, if there is any timestamp.
func Covered(v *study.View) (Witnessed, error) {
	stamps, err := Timestamps(v)
	if err != nil || len(stamps) == 0 {
		return nil, err
	}
	clock, err := advancesIn(v)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(stamps, func(a, b Timestamp) int { return a.At.Compare(b.At) })
	witnessed := Witnessed{}
	return witnessed, v.EachEntry(func(entry study.Entry) error {
		for len(stamps) > 0 && stamps[0].Through < entry.Seq {
			stamps = stamps[1:]
		}
		if len(stamps) > 0 {
			witnessed[entry.Op] = stamps[0].At.Add(clock.atEntry(entry))
		}
		return nil
	})
}

// lockWindow is when a timestamp witnesses the lock, in real time.
type lockWindow struct {
	seq      int64
	graceEnd time.Time
	// firstResult is zero until a probe has been sent or an outcome stored.
	firstResult time.Time
}

func (w lockWindow) admits(at time.Time) bool {
	return !at.After(w.graceEnd) || w.firstResult.IsZero() || at.Before(w.firstResult)
}

func (w *lockWindow) noteResult(at time.Time) {
	if w.firstResult.IsZero() || at.Before(w.firstResult) {
		w.firstResult = at
	}
}

func lockWindowIn(v *study.View, clock advances) (w lockWindow, err error) {
	protocol, err := v.Protocol()
	if err != nil {
		return w, err
	}
	lock, errLock := v.EntryWith("op", protocol.Versions[0].Op)
	runs, errRuns := v.Runs()
	outcome, errOutcome := firstOutcomeEntry(v)
	w = lockWindow{seq: lock.Seq, graceEnd: lock.At.Add(lockGrace - clock.atEntry(lock))}
	if outcome.Seq > 0 {
		w.noteResult(outcome.At.Add(-clock.atEntry(outcome)))
	}
	for _, run := range runs {
		for i := range run.Steps {
			if step := &run.Steps[i]; step.Record != nil && step.Kind() == audit.Probe {
				w.noteResult(step.Record.SentAt.Add(-clock.atOp(step.Record.Op)))
			}
		}
	}
	return w, cmp.Or(errLock, errRuns, errOutcome)
}

// firstOutcomeEntry counts erased outcomes too, or a withdrawal could improve the lock's label.
func firstOutcomeEntry(v *study.View) (study.Entry, error) {
	var first int64
	found := errors.New("found")
	err := storage.Each(v.Reader, func(row *storage.Outcome) error {
		first = row.Op
		return found
	})
	if err != nil && !errors.Is(err, found) {
		return study.Entry{}, err
	}
	err = storage.Each(v.Reader, func(row *storage.Erasure) error {
		first = min(cmp.Or(first, row.ErasedOp), row.ErasedOp)
		return nil
	}, storage.Is("erased_table", "outcomes"))
	if err != nil || first == 0 {
		return study.Entry{}, err
	}
	return v.EntryWith("op", first)
}

// OfLock gives the timestamps, and the label that they earn the lock.
func OfLock(v *study.View) (w report.Witnessing, err error) {
	w.LockSealing = forecast.SelfAttested
	w.Timestamps, err = Timestamps(v)
	if err != nil || len(w.Timestamps) == 0 {
		return w, err
	}
	clock, errClock := advancesIn(v)
	window, errWindow := lockWindowIn(v, clock)
	if slices.ContainsFunc(w.Timestamps, func(t Timestamp) bool { return t.Through >= window.seq && window.admits(t.At) }) {
		w.LockSealing = forecast.Witnessed
	}
	return w, cmp.Or(errClock, errWindow)
}

// Worthwhile names what a timestamp would witness if it were got now, or is empty.
func Worthwhile(v *study.View, forecasting *plan.Forecasting) (string, error) {
	stamps, errStamps := Timestamps(v)
	clock, errClock := advancesIn(v)
	if err := cmp.Or(errStamps, errClock); err != nil {
		return "", err
	}
	var covered int64
	for _, stamp := range stamps {
		covered = max(covered, stamp.Through)
	}
	now := v.Now.Add(-v.Offset)
	if forecasting != nil {
		seal, deadline, err := latestSeal(v, forecasting)
		if err != nil || seal.Seq > covered && now.Add(clock.atEntry(seal)).Before(deadline) {
			return "the latest forecasts", err
		}
	}
	// Requests are refused before the lock, so any timestamp covers it.
	if covered > 0 {
		return "", nil
	}
	if window, err := lockWindowIn(v, clock); err != nil || !window.admits(now) {
		return "", err
	}
	return "the lock", nil
}

// latestSeal looks at one forecast only, to stay quick among a million.
func latestSeal(v *study.View, forecasting *plan.Forecasting) (entry study.Entry, deadline time.Time, err error) {
	last, err := storage.Last[storage.Forecast](v.Reader)
	if err != nil || last == nil || last.Retrospective {
		return entry, deadline, err
	}
	task, err := storage.Last[storage.Task](v.Reader, storage.Is("task", last.Task))
	if err != nil || task == nil {
		return entry, deadline, err
	}
	entry, err = v.EntryWith("op", last.Op)
	return entry, forecasting.Deadline(task.ForecastTime, task.ResolutionTime), err
}
