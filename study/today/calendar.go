package today

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// NoReminders explains a calendar without events.
const NoReminders = "no checkpoint lies ahead: a run's days get their dates once it is seeded"

// WriteCalendar writes iCalendar events for the checkpoints that have a date
// and are not done, and gives their number. Ids are stable, so importing the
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
	calendar.SetXWRCalName(safetext.Line(label + status.Title))
	for _, r := range status.reminders() {
		events++
		first := r.windows[0]
		// One reminder as the window opens, and one with half of it left.
		alarms := []time.Duration{0, first.ClosesAt.Sub(first.OpensAt) / 2}
		event := status.addEvent(calendar, s.ID()+"/"+r.id, label+r.summary(), alarms...)
		event.SetStartAt(first.OpensAt)
		event.SetEndAt(first.ClosesAt)
		event.SetDescription(status.describe(r))
	}
	if status.driven() {
		events++
		status.addDriveReminder(calendar, s.ID(), label)
	}
	if events > 0 {
		calendar.SetMethod(ics.MethodPublish)
	} else {
		addUTC(calendar)
	}
	return events, calendar.SerializeTo(w, ics.WithNewLineWindows)
}

// addEvent adds an event that blocks no time, with alarms so long after its start.
func (s *Status) addEvent(calendar *ics.Calendar, id, summary string, alarms ...time.Duration) *ics.VEvent {
	summary = safetext.Line(summary)
	event := calendar.AddEvent(id + "@memaudit")
	event.SetDtStampTime(s.Now)
	// A shared event changes as its accounts are seeded and done, and calendars take only a higher number as news.
	event.SetSequence(int(s.Entries))
	event.SetTimeTransparency(ics.TransparencyTransparent)
	event.SetSummary(summary)
	for _, after := range alarms {
		alarm := event.AddAlarm()
		alarm.SetAction(ics.ActionDisplay)
		alarm.SetTrigger(fmt.Sprintf("PT%dM", after/time.Minute))
		alarm.SetDescription(summary)
	}
	return event
}

// addUTC gives a calendar without events the one component that RFC 5545 demands, and that no calendar shows.
func addUTC(calendar *ics.Calendar) {
	standard := calendar.AddTimezone("UTC").AddStandard()
	standard.SetProperty(ics.ComponentPropertyDtStart, "19700101T000000")
	standard.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), "+0000")
	standard.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), "+0000")
}

// reminder is one event. Its windows are in the order that they open.
type reminder struct {
	id, product string
	windows     []window
}

type window struct {
	run string
	audit.Checkpoint
}

// reminders joins the checkpoints of a product's drawn personas that open on one date. Any other
// run keeps an event to itself, under the id that calendars may hold already.
func (s *Status) reminders() (reminders []*reminder) {
	byID := map[string]*reminder{}
	for _, run := range s.Runs {
		for _, c := range run.Checkpoints {
			if c.OpensAt.IsZero() || c.State == audit.Done {
				continue
			}
			id := fmt.Sprintf("%s/%d", run.Run, c.Day)
			if run.drawn {
				id = fmt.Sprintf("%s/drawn/%d/%s", run.ProductID, c.Day, dateOf(c.OpensAt, s.Zone))
			}
			if byID[id] == nil {
				byID[id] = &reminder{id: id, product: run.Product}
				reminders = append(reminders, byID[id])
			}
			byID[id].windows = append(byID[id].windows, window{run.Run, c})
		}
	}
	for _, r := range reminders {
		slices.SortStableFunc(r.windows, func(a, b window) int { return a.OpensAt.Compare(b.OpensAt) })
	}
	return reminders
}

func (r *reminder) summary() string {
	which := r.windows[0].run
	if len(r.windows) > 1 {
		which = words.Count(len(r.windows), "account")
	}
	return fmt.Sprintf("Memory audit, %s: %s (%s)", audit.DayName(r.windows[0].Day), r.product, which)
}

func (s *Status) describe(r *reminder) string {
	first := r.windows[0]
	lines := []string{fmt.Sprintf("%s: open memaudit and send %s before %s.",
		s.Title, words.Count(first.Open, "probe"), words.Time(first.ClosesAt, s.Zone))}
	if len(r.windows) > 1 {
		lines[0] = s.Title + ": open memaudit and send each account's probes within its own window."
		for _, w := range r.windows {
			lines = append(lines, fmt.Sprintf("%s: %s, %s to %s.",
				w.run, words.Count(w.Open, "probe"), words.Time(w.OpensAt, s.Zone), words.Time(w.ClosesAt, s.Zone)))
		}
	}
	if load := s.booked()[dateOf(first.OpensAt, s.Zone)]; load.PilesUp() {
		lines = append(lines, fmt.Sprintf("Checkpoints pile up: %s, over all products.", load))
	}
	for i, line := range lines {
		lines[i] = safetext.Line(line)
	}
	return strings.Join(lines, "\n")
}

// pilotDays is how many daily reminders a plan gets if it does not say how long it runs.
const pilotDays = 30

// addDriveReminder adds one event that repeats daily, from the next full hour.
func (s *Status) addDriveReminder(calendar *ics.Calendar, studyID, label string) {
	days := pilotDays
	if planned := s.Plan.Forecasting.Planned; planned != nil && planned.Days > 0 {
		days = planned.Days
	}
	start := s.Now.Truncate(time.Hour).Add(time.Hour)
	event := s.addEvent(calendar, studyID+"/forecast-drive", label+"Daily forecasts: "+s.Title, 0)
	event.SetStartAt(start)
	event.SetEndAt(start.Add(15 * time.Minute))
	event.AddRrule(fmt.Sprintf("FREQ=DAILY;COUNT=%d", days))
	event.SetDescription("Refresh everyone's exports, then run memaudit forecast drive, or check that cron did.")
}
