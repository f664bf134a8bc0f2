package study

import (
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/refuse"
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
			return InZone(wall, zone)
		}
	}
	return time.Time{}, refuse.Because("%q is not a time", text).Hint("write it as 2027-03-14 18:30, in the study's zone, or as 2027-03-14T18:30:00+01:00")
}

// InZone reads a wall-clock time, given as if in UTC, in a zone. It refuses one
// that a change of daylight saving skips or repeats.
func InZone(wall time.Time, zone *time.Location) (time.Time, error) {
	var readings []time.Time
	for _, near := range []time.Time{wall.Add(-24 * time.Hour), wall.Add(24 * time.Hour)} {
		_, offset := near.In(zone).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := at.Zone(); actual == offset && (len(readings) == 0 || !readings[0].Equal(at)) {
			readings = append(readings, at)
		}
	}
	switch len(readings) {
	case 1:
		return readings[0], nil
	case 0:
		return time.Time{}, refuse.Because("%s never happened in %s: the clocks went forward", wall.Format(time.DateTime), zone).
			Hint("check the time, or give it with its offset from UTC")
	}
	return time.Time{}, refuse.Because("%s happened twice in %s: the clocks went back", wall.Format(time.DateTime), zone).
		Hint("write %s or %s", readings[0].Format(time.RFC3339), readings[1].Format(time.RFC3339))
}
