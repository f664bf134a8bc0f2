package today

import (
	"fmt"
	"time"

	ics "github.com/arran4/golang-ical"

	"memaudit/study/text/words"
)

// pilotDays is how many daily reminders a plan gets if it does not say how long it runs.
const pilotDays = 30

// driven is true of a locked study whose tasks come from its sources.
func (s *Status) driven() bool { return s.Forecasts != nil && len(s.Plan.Forecasting.Sources) > 0 }

// driveTodo is always on offer, since only a drive can tell whether the files hold anything new.
func (s *Status) driveTodo() []Todo {
	f := s.Forecasts
	drive := Todo{Task: DriveForecasts, Text: "Forecasts: read today's files, and forecast", Command: "forecast drive"}
	const halfADay = 12 * time.Hour
	switch since := s.Now.Sub(f.LastAsked); {
	case f.Sealing > 0:
		drive.Text += "; sealing closes in " + words.Span(f.SealBy.Sub(s.Now))
	case f.Due > 0:
		drive.Text += "; " + words.Count(f.Due, "task") + " due"
	case since >= 0 && since < halfADay:
		drive.Text = "Forecasts: today's tasks are issued; drive again after the next export"
	}
	if f.Resolved == 0 {
		return []Todo{drive}
	}
	scores := "Forecasts: read the scores of " + words.Count(f.Resolved, "resolved task")
	return []Todo{drive, {Task: RunForecasts, Text: scores, Command: "forecast score"}}
}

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
