package sources

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
	"memaudit/study/plan"
)

// when is an instant, or a whole day from its first second to its last.
type when struct {
	from, at time.Time
	// written is the instant that the file spells out, even where that stands for a day.
	written time.Time
	// utcMidnight is set for a time that is written as midnight in UTC, and was taken at its word.
	utcMidnight bool
}

func (w when) unset() bool    { return w.at.IsZero() }
func (w when) wholeDay() bool { return !w.from.Equal(w.at) }

func atInstant(at time.Time) when { return when{from: at.UTC(), at: at.UTC(), written: at.UTC()} }

// onDay is the day that a time's own clock shows, as it passes in a zone.
func onDay(shown time.Time, zone *time.Location) when {
	date := moment{wall: time.Date(shown.Year(), shown.Month(), shown.Day(), 0, 0, 0, 0, time.UTC), zone: zoneOf(zone), allDay: true}
	return when{from: date.instant(), at: date.deadline()}
}

// startsDay goes by the time's own clock.
func startsDay(t time.Time) bool { return t.Hour()+t.Minute()+t.Second() == 0 }

// meansNever knows the dates that programs write for "none": year 1, the start of Unix time, and Outlook's 4501.
func meansNever(t time.Time) bool { return t.Year() <= 1970 || t.Year() > 4000 }

// readWhen reads a field as its app means it. It is unset for an empty field, and with a fault for a bad one.
func readWhen(row *table.Row, field todoapp.Time, home *time.Location) when {
	text := cell(row, field.Field)
	if text == "" || text == "0" {
		return when{}
	}
	at, zoned := unixTime(text)
	isUnix := zoned
	if !isUnix {
		at, zoned = rangeEnd(row, field.Field, text, home)
	}
	if meansNever(at) {
		return when{}
	}
	if !zoned && startsDay(at) && !spellsTime(text) {
		return onDay(at, home)
	}
	zone, known := zoneNamed(cell(row, field.Zone), home)
	if !known && !zoned {
		row.Fault(field.Field, "the time zone %q is unknown", cell(row, field.Zone))
		return when{}
	}
	if !zoned {
		var err error
		if at, err = table.InZone(at, zone); err != nil {
			row.Fault(field.Field, "%v", err)
			return when{}
		}
	}
	dates := field.Dates
	if word := todoapp.Word(cell(row, field.AllDay)); word != "" {
		dates = todoapp.Undisguised
		if isYes(word) {
			dates = todoapp.AlwaysDate
		}
	}
	if date, isDate := disguisedDate(at, dates, zone, home); isDate {
		w := onDay(date, home)
		w.written = at.UTC()
		return w
	}
	if dates == todoapp.AlwaysDate {
		row.Fault(field.Field, "%s is the start of no day in %s; check the participant's zone", text, home)
		return when{}
	}
	w := atInstant(at)
	_, offset := at.Zone()
	w.utcMidnight = zoned && offset == 0 && startsDay(at)
	return w
}

func spellsTime(text string) bool {
	text = strings.ToUpper(text)
	return strings.Contains(text, ":") || strings.Contains(text, "T00") || strings.HasSuffix(text, "AM")
}

// disguisedDate gives a time whose own clock shows the date that is meant.
func disguisedDate(at time.Time, dates todoapp.Dates, zone, home *time.Location) (date time.Time, isDate bool) {
	// A date that was set on a journey is a few hours off midnight at home. Further off, it could be either day.
	const journey = 6 * time.Hour
	switch {
	case dates == todoapp.Undisguised:
		return at, false
	case startsDay(at.In(zone)):
		return at.In(zone), true
	case startsDay(at.In(home)):
		return at.In(home), true
	case dates != todoapp.LocalMidnight && startsDay(at.UTC()):
		return at.UTC(), true
	}
	date = at.Add(journey).In(home)
	return date, dates == todoapp.AlwaysDate && date.Hour() < 12
}

// zoneNamed gives home for no name, and for one that is not known.
func zoneNamed(name string, home *time.Location) (zone *time.Location, known bool) {
	if name == "" {
		return home, true
	}
	if zone, known = plan.LoadZone(name); known {
		return zone, true
	}
	zone = ics.WindowsTimezoneToIANA(name)
	return cmp.Or(zone, home), zone != nil
}

var (
	bracketedZone = regexp.MustCompile(`\s*\(([A-Z]{2,5})([-+−][\d:]+)?\)$`)
	timeAlone     = regexp.MustCompile(`^(?i)\d\d?:\d\d(\s*[ap]m)?$`)
)

// rangeEnd reads a time, or the end of a range as Notion writes one: "May 4, 2027 2:00 PM (GMT+2) → 3:00 PM".
// What the end leaves out, it has from the start. Without a zone, the result is a wall clock.
func rangeEnd(row *table.Row, name, text string, home *time.Location) (at time.Time, zoned bool) {
	var zone []string
	for i, part := range strings.SplitN(strings.TrimPrefix(text, "@"), "→", 2) {
		part = strings.TrimSpace(part)
		if found := bracketedZone.FindStringSubmatch(part); found != nil {
			zone, part = found, strings.TrimSuffix(part, found[0])
		}
		start := at
		sameDay := i > 0 && timeAlone.MatchString(part)
		if sameDay {
			part = start.Format(time.DateOnly) + " " + part
		}
		if zone != nil && (zone[1] == "GMT" || zone[1] == "UTC") && spellsTime(part) {
			part += " " + zone[1] + zone[2]
		}
		at, zoned = row.Clock(name, part)
		if sameDay && at.Before(start) {
			at = at.AddDate(0, 0, 1)
		}
	}
	if zone != nil && !zoned && spellsTime(text) {
		// Letters such as CST name several zones, so they count only where they are the person's own.
		if own, _ := time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), 0, 0, home).Zone(); own != zone[1] {
			row.Fault(name, "%s is not the participant's zone, which is %s", zone[1], own)
			return time.Time{}, false
		}
	}
	return at, zoned
}
