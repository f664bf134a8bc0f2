package sources

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// event is one VEVENT: a single event, a series, or a change to one occurrence of a series.
type event struct {
	uid, title        string
	start             moment
	length            length
	cancelled         bool
	sequence          int
	created, modified time.Time
	changes           *moment // its RECURRENCE-ID
	rules             []rule
	added             []slot
	excluded          map[time.Time]bool
	excludedDays      map[time.Time]bool
}

// slot is a place that a series plans for an occurrence.
type slot struct {
	start  moment
	length length
}

// splitMark is what Google Calendar adds to a UID when "this and following" are edited.
var splitMark = regexp.MustCompile(`(?:_R\d{8}(?:T\d{6}Z?)?)+(@|$)`)

// cancelledTitle is how Outlook shows a meeting that its organizer called off. It leaves the STATUS as it was.
var cancelledTitle = regexp.MustCompile(`^Cancell?ed: `)

func seriesOf(uid string) string { return splitMark.ReplaceAllString(uid, "$1") }

func (e *event) recurs() bool { return len(e.rules)+len(e.added) > 0 }

func (e *event) newerThan(other *event) bool {
	return cmp.Or(cmp.Compare(e.sequence, other.sequence), e.modified.Compare(other.modified)) > 0
}

func parseEvent(c component, local zone) (e *event, err error) {
	e = &event{uid: c.text("UID"), title: c.text("SUMMARY"), cancelled: c.hasStatus("CANCELLED")}
	e.cancelled = e.cancelled || cancelledTitle.MatchString(e.title)
	if e.uid == "" {
		return nil, c.fault("the event has no UID, so it could not be found again")
	}
	if p := c.first("EXRULE"); p != nil {
		return nil, p.fault("EXRULE is obsolete, and is not read")
	}
	if p := c.first("RECURRENCE-ID"); p != nil && p.parameter("RANGE") != "" {
		return nil, p.fault("a change to a RANGE of occurrences is not read")
	}
	// These two only choose between copies of an event, so a bad one counts as the oldest.
	e.sequence, _ = strconv.Atoi(c.text("SEQUENCE"))
	e.modified, _ = c.instant("LAST-MODIFIED", utc)
	e.created, err = c.instant("CREATED", utc)
	if err != nil {
		return nil, err
	}
	e.changes, err = c.moment("RECURRENCE-ID", local)
	if err != nil {
		return nil, err
	}
	start, err := c.moment("DTSTART", local)
	if err != nil {
		return nil, err
	}
	start = cmp.Or(start, e.changes)
	if start == nil {
		return nil, c.fault("the event has no DTSTART")
	}
	e.start = *start
	e.length, err = lengthOf(c, e.start)
	if err != nil || e.changes != nil {
		return e, err
	}
	return e, e.readRecurrence(c)
}

func lengthOf(c component, start moment) (length, error) {
	if p := c.first("DTEND"); p != nil {
		return lengthTo(p, p.value, start)
	}
	if p := c.first("DURATION"); p != nil {
		return parseLength(p, p.value)
	}
	return start.until(start), nil
}

// lengthTo reads an end or a duration.
func lengthTo(p *property, text string, start moment) (length, error) {
	if strings.Contains(text, "P") {
		return parseLength(p, text)
	}
	end, err := parseMoment(p, text, start.zone)
	if err != nil {
		return length{}, err
	}
	return start.until(end), nil
}

func (e *event) readRecurrence(c component) error {
	for _, p := range c.properties["RRULE"] {
		r, err := parseRule(p, e.start)
		if err != nil {
			return err
		}
		e.rules = append(e.rules, r)
	}
	for _, p := range c.properties["RDATE"] {
		for text := range strings.SplitSeq(p.value, ",") {
			from, to, isPeriod := strings.Cut(text, "/")
			start, err := parseMoment(p, from, e.start.zone)
			if err != nil {
				return err
			}
			added := slot{e.align(start), e.length}
			if isPeriod {
				added.length, err = lengthTo(p, to, start)
			}
			if err != nil {
				return err
			}
			e.added = append(e.added, added)
		}
	}
	e.excluded, e.excludedDays = map[time.Time]bool{}, map[time.Time]bool{}
	for _, p := range c.properties["EXDATE"] {
		for text := range strings.SplitSeq(p.value, ",") {
			m, err := parseMoment(p, text, e.start.zone)
			if err != nil {
				return err
			}
			if m.allDay {
				e.excludedDays[m.wall] = true
			} else {
				e.excluded[e.align(m).instant()] = true
			}
		}
	}
	return nil
}

// align reads a reference to an occurrence in the series' own terms: Outlook names a day of an all-day series by a time.
func (e *event) align(m moment) moment {
	if !m.allDay && !e.start.allDay {
		return m
	}
	timeOfDay := e.start.wall.Sub(e.start.wall.Truncate(day))
	return moment{m.wall.Truncate(day).Add(timeOfDay), e.start.zone, e.start.allDay}
}

// plannedFor gives the start that a change refers to. Outlook may name only the day, by its midnight.
func (e *event) plannedFor(change moment) time.Time {
	at := change.instant()
	wall := at.Add(e.start.zone(at))
	onceADay := len(e.added) == 0 && !slices.ContainsFunc(e.rules, func(r rule) bool { return r.perDay > 1 })
	if onceADay && !change.allDay && !e.start.allDay && wall.Equal(wall.Truncate(day)) {
		change = moment{wall: wall, allDay: true}
	}
	return e.align(change).instant()
}

func (e *event) excludes(m moment) bool {
	return e.excluded[m.instant()] || e.excludedDays[m.wall.Truncate(day)]
}

// slots gives what the series plans, excluded or not: all that start before to, and perhaps some later ones.
func (e *event) slots(to time.Time) []slot {
	slots := append([]slot{{e.start, e.length}}, e.added...)
	for _, r := range e.rules {
		for _, start := range r.repeats(to) {
			slots = append(slots, slot{start, e.length})
		}
	}
	return slots
}
