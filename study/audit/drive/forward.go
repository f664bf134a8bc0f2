package drive

import (
	"context"
	"errors"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/words"
)

// fastForward sends what is due and moves the clock on, in turn, until neither can be done.
func (j *job) fastForward(ctx context.Context) error {
	open := 0
	for _, run := range j.runs {
		for _, c := range run.Checkpoints(time.Time{}) {
			open += c.Open
		}
	}
	report := j.options.Progress.Part(0, 1)
	j.progress = func(string, float64) { report(min(1, float64(j.outcome.settled())/float64(max(open, 1)))) }
	for ctx.Err() == nil {
		before := j.outcome.settled()
		if err := j.round(ctx); err != nil {
			return err
		}
		// A run that is held again stays so, or every round would use up one of its items.
		j.options.Resume = false
		if j.outcome.settled() > before {
			continue // A run stops at an NE, and may have more that is due.
		}
		err := j.study.Do(j.advance)
		if errors.Is(err, errStop) {
			return j.study.Read(j.reportUnfinished)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// advance moves the clock to the next opening of any run, so that no window is jumped over. It gives errStop
// if the driven runs have no checkpoint ahead, or if the move would cost any run what it has yet to send.
func (j *job) advance(op *study.Op) error {
	runs, err := op.Runs()
	if err != nil {
		return err
	}
	var target time.Time
	wanted := false
	for _, run := range runs {
		for _, c := range run.Checkpoints(op.Now) {
			// A window may have opened since the last round, which took real time.
			if j.drives(run) && c.State == audit.Due && c.OpensAt.After(j.roundBegan) {
				return nil
			}
			if c.State != audit.Upcoming {
				continue
			}
			wanted = wanted || j.drives(run)
			if target.IsZero() || c.OpensAt.Before(target) {
				target = c.OpensAt
			}
		}
	}
	if !wanted {
		return errStop
	}
	blocked := false
	for _, run := range runs {
		if c, harmed := harmedBy(run, op.Now, target); harmed {
			blocked = true
			j.outcome.problem(run.ID, "the clock waits, since %s has %s to send; finish it, then fast-forward again",
				audit.DayName(c.Day), words.Count(c.Open, "message"))
		}
	}
	if blocked {
		return errStop
	}
	_, err = op.AdvanceClock(max(target.Sub(op.Now), time.Second))
	return err
}

// harmedBy finds the checkpoint that a move of the clock would spoil: a window that it closes, or a seeding that it splits.
func harmedBy(run *audit.Run, now, target time.Time) (_ audit.Checkpoint, harmed bool) {
	for _, c := range run.Checkpoints(now) {
		if c.State != audit.Due {
			continue
		}
		if c.Day == audit.SeedingDay {
			return c, len(run.Rows.Records) > 0
		}
		if !target.Before(c.ClosesAt) {
			return c, true
		}
	}
	return audit.Checkpoint{}, false
}

func (j *job) drives(run *audit.Run) bool {
	return slices.ContainsFunc(j.runs, func(driven *audit.Run) bool { return driven.ID == run.ID })
}

// reportUnfinished keeps a fast-forward that stopped short, as at a rate limit, from passing for a whole one.
func (j *job) reportUnfinished(v *study.View) error {
	if len(j.outcome.Problems) > 0 {
		return nil
	}
	runs, err := v.Runs()
	for _, run := range runs {
		if c := run.Next(v.Now).Checkpoint; j.drives(run) && c.Open > 0 {
			j.outcome.problem(run.ID, "stopped with %s of %s to send; fast-forward again", words.Count(c.Open, "message"),
				audit.DayName(c.Day))
		}
	}
	return err
}
