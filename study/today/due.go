package today

import (
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
)

// UntilNextOpening gives the whole hours that reach the next checkpoint to open, and its day. They are 0 if none is to come.
func (s Status) UntilNextOpening() (wait time.Duration, day int) {
	for _, run := range s.Runs {
		for _, c := range run.Checkpoints {
			until := c.OpensAt.Sub(s.Now)
			if c.State == audit.Upcoming && (wait == 0 || until < wait) {
				wait, day = until, c.Day
			}
		}
	}
	return (wait + time.Hour - 1).Truncate(time.Hour), day
}

// NextFor is the message of the wanted run if it has one due, and else the most urgent.
// catchUp prefers an overdue item to the open checkpoint that would give it up.
func (s Status) NextFor(wanted string, catchUp bool) capture.Next {
	for _, run := range s.Runs {
		if run.Run != wanted {
			continue
		}
		if catchUp && run.Next.Overdue != nil {
			return *run.Next.Overdue
		}
		if run.Next.Item != nil {
			return run.Next
		}
	}
	return s.Next
}

// DueRuns names the runs that have a message to send.
func (s Status) DueRuns() (runs []string) {
	for _, run := range s.Runs {
		if run.Next.Item != nil {
			runs = append(runs, run.Run)
		}
	}
	return runs
}
