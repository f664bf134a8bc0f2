package main

import (
	"strings"
	"testing"

	ics "github.com/arran4/golang-ical"
)

func TestCalendarHoldsTheWindowsAhead(t *testing.T) {
	t.Parallel()
	f := smallAudit(t)
	if got := f.run("", "calendar"); got.code != 0 || strings.Contains(got.stdout, "VEVENT") ||
		!strings.Contains(got.stderr, "once it is seeded") {
		t.Errorf("before seeding: %+v", got)
	}
	f.record("dog", "Noted.")
	f.record("town", "Noted.")

	text := f.ok("calendar")
	if strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Error("iCalendar lines must end in CRLF")
	}
	calendar, err := ics.ParseCalendar(strings.NewReader(text))
	must(t, err)
	// Day 30 has only an NA cell, so it needs no reminder.
	events := calendar.Events()
	if len(events) != 2 {
		t.Fatalf("want days 7 and 14 in:\n%s", text)
	}
	start, err := events[0].GetStartAt()
	must(t, err)
	end, err := events[0].GetEndAt()
	must(t, err)
	if opens := ask[nextJSON](f, "next").OpensAt; !start.Equal(opens) || end.Sub(start).Hours() != 48 {
		t.Errorf("day 7 opens at %v, and its event runs from %v to %v", opens, start, end)
	}
	if summary := events[0].GetProperty(ics.ComponentPropertySummary).Value; !strings.Contains(summary, "rehearsal") {
		t.Errorf("the summary %q does not say rehearsal", summary)
	}
}
