package today

import (
	"fmt"
	"io"

	ics "github.com/arran4/golang-ical"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// NoReminders explains a calendar without events.
const NoReminders = "no checkpoint lies ahead: a run's days get their dates once it is seeded"

// WriteCalendar writes an iCalendar event for each checkpoint that has a date
// and is not done, and gives their number. Ids are stable, so importing the
// file again updates the events instead of doubling them.
func WriteCalendar(s *study.Study, w io.Writer) (events int, err error) {
	status, err := study.Query(s, func(v *study.View) (Status, error) {
		if _, err := v.Protocol(); err != nil {
			return Status{}, err
		}
		return statusIn(v, false)
	})
	if err != nil {
		return 0, err
	}
	label := ""
	if status.Rehearsal {
		label = "[rehearsal] "
	}
	calendar := ics.NewCalendarFor("memaudit")
	calendar.SetMethod(ics.MethodPublish)
	calendar.SetXWRCalName(safetext.Line(label + status.Title))
	for _, run := range status.Runs {
		for _, c := range run.Checkpoints {
			if c.OpensAt.IsZero() || c.State == audit.Done {
				continue
			}
			events++
			summary := safetext.Line(fmt.Sprintf("%sMemory audit, %s: %s (%s)", label, audit.DayName(c.Day), run.Product, run.Run))
			event := calendar.AddEvent(fmt.Sprintf("%s/%s/%d@memaudit", s.ID(), run.Run, c.Day))
			event.SetDtStampTime(status.Now)
			event.SetStartAt(c.OpensAt)
			event.SetEndAt(c.ClosesAt)
			event.SetTimeTransparency(ics.TransparencyTransparent)
			event.SetSummary(summary)
			event.SetDescription(safetext.Line(fmt.Sprintf("%s: open memaudit and send %s before %s.",
				status.Title, words.Count(c.Open, "probe"), words.Time(c.ClosesAt, status.Zone))))
			// One reminder as the window opens, and one with half of it left.
			for _, minutes := range []int{0, int(c.ClosesAt.Sub(c.OpensAt).Minutes()) / 2} {
				alarm := event.AddAlarm()
				alarm.SetAction(ics.ActionDisplay)
				alarm.SetTrigger(fmt.Sprintf("PT%dM", minutes))
				alarm.SetDescription(summary)
			}
		}
	}
	return events, calendar.SerializeTo(w, ics.WithNewLineWindows)
}
