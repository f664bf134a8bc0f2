package study

import (
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/table"
	"memaudit/study/words"
)

// clockTolerance allows for machines whose clocks differ a little.
const clockTolerance = 5 * time.Minute

// ClockBehind is the refusal to write under a system clock that was set back.
// OverrulingClock gets past it.
type ClockBehind struct{ error }

func (c ClockBehind) Unwrap() error { return c.error }

// checkClock gives the deviation's note if the clock is behind and overruled.
func (op *Op) checkClock() (overruled string, err error) {
	behind := op.Head.At.Sub(op.Now)
	if op.study.Rehearsal() || behind <= clockTolerance {
		return "", nil
	}
	fact := fmt.Sprintf("the system clock is %s behind the study's last entry (%s)", words.Span(behind), words.Time(op.Head.At, time.UTC))
	if op.study.clockReason == "" {
		return "", ClockBehind{refuse.Because("%s, so windows and delays could come out wrong", fact).
			Hint("set the clock right; if it is right now, add --overrule-clock REASON, which logs a deviation")}
	}
	return fact + ": " + op.study.clockReason, nil
}

// AdvanceClock moves a rehearsal's clock forward, and gives its new time.
func (s *Study) AdvanceClock(by time.Duration) (now time.Time, err error) {
	err = s.Do(func(op *Op) error {
		now, err = op.AdvanceClock(by)
		return err
	})
	return now, err
}

// AdvanceClock is Study.AdvanceClock within an operation.
func (op *Op) AdvanceClock(by time.Duration) (time.Time, error) {
	if !op.study.Rehearsal() {
		return op.Now, refuse.Because("this is a live study, and only a rehearsal's clock can be advanced").
			Hint("to practise, create a study with `memaudit new FILE --rehearsal`")
	}
	if by < time.Second || by > plan.LongestDuration-op.Offset {
		return op.Now, refuse.Because("the clock moves only forward, and by a century at most").Hint("give a span such as 7d, 36h or 90m")
	}
	op.Log("clock", "advanced by "+words.Span(by))
	seconds := int64(by / time.Second)
	return op.Now.Add(time.Duration(seconds) * time.Second), op.Tx.Add(&storage.ClockAdvance{Seconds: seconds})
}

// ParseTime reads a time as people type it; one without an offset is in zone.
func ParseTime(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02 15:04Z07:00"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if wall, err := time.Parse(layout, text); err == nil {
			at, err := table.InZone(wall, zone)
			if err != nil {
				return at, refuse.Because("%v", err).Hint("write the time with its offset from UTC, as in 2027-03-14T18:30:00+01:00")
			}
			return at, nil
		}
	}
	return time.Time{}, refuse.Because("%q is not a time", text).Hint("write it as 2027-03-14 18:30, in the study's zone, or as 2027-03-14T18:30:00+01:00")
}
