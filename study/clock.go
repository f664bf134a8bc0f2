package study

import (
	"fmt"
	"time"

	"memaudit/storage"
	"memaudit/study/refuse"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// clockTolerance allows for machines whose clocks differ a little.
const clockTolerance = 5 * time.Minute

// fileClockLag is how far the times that a system gives its files can trail its clock. An advance waits
// that out, or an export written straight after it would count as written before, and so as stale.
const fileClockLag = 25 * time.Millisecond

// checkClock gives the deviation's note if the clock is behind and overruled.
func (op *Op) checkClock() (overruled string, err error) {
	behind := op.Head.At.Sub(op.Now)
	if op.study.Rehearsal() || behind <= clockTolerance {
		return "", nil
	}
	fact := fmt.Sprintf("the system clock is %s behind the study's last entry (%s)", words.Span(behind), words.Time(op.Head.At, time.UTC))
	if op.study.clockReason == "" {
		return "", refuse.Because("%s, so windows and delays could come out wrong", fact).Of(refuse.ClockBehind).
			Hint("set the clock right; if it is right now, add --overrule-clock REASON, which logs a deviation")
	}
	return fact + ": " + op.study.clockReason, nil
}

// AdvanceClock moves a rehearsal's clock forward, and gives its new time.
func (s *Study) AdvanceClock(by time.Duration) (time.Time, error) {
	var datesFiles bool
	now, err := Perform(s, func(op *Op) (time.Time, error) {
		p, err := op.Plan()
		if err != nil {
			return op.Now, err
		}
		datesFiles = p != nil && p.Forecasting != nil && len(p.Forecasting.Sources) > 0
		return op.AdvanceClock(by)
	})
	if datesFiles && err == nil {
		time.Sleep(fileClockLag)
	}
	return now, err
}

// AdvanceClock is Study.AdvanceClock within an operation.
func (op *Op) AdvanceClock(by time.Duration) (time.Time, error) {
	if !op.study.Rehearsal() {
		return op.Now, refuse.Because("this is a live study, and only a rehearsal's clock can be advanced").
			Of(refuse.NotAllowed).Hint("to practise, create a study with `memaudit new FILE --rehearsal`")
	}
	if by < time.Second || by > span.Longest-op.Offset {
		return op.Now, refuse.Because("the clock moves only forward, and by a century at most").Hint("give a span such as 7d, 36h or 90m")
	}
	op.Log("clock", "advanced by "+words.Span(by))
	seconds, now := int64(by/time.Second), storage.Storable(op.study.clock())
	return op.Now.Add(time.Duration(seconds) * time.Second), op.Tx.Add(&storage.ClockAdvance{Seconds: seconds, RealTime: now})
}

// OnClock gives a function that puts a real time on the study's clock, by the advances that were in force then.
func (v *View) OnClock() (func(time.Time) time.Time, error) {
	advances, err := storage.All[storage.ClockAdvance](v.Reader)
	return func(at time.Time) time.Time {
		var offset time.Duration
		for _, advance := range advances {
			if !advance.RealTime.After(at) {
				offset += time.Duration(advance.Seconds) * time.Second
			}
		}
		return at.Add(offset)
	}, err
}
