package sources

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// event is one VEVENT: a single event, a series, or a change to one occurrence of a series.
type event struct {
	position
	uid, title string
	// dueOnDate is set for a to-do whose deadline is a whole day.
	dueOnDate         bool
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

// parseEvent reads when a VEVENT or a VTODO happens. A to-do needs a UID, and a DTSTART, a DUE or a RECURRENCE-ID.
func parseEvent(c component, local zone) (e *event, err error) {
	e = &event{position: c.position, uid: c.text("UID"), title: c.text("SUMMARY"), cancelled: c.hasStatus("CANCELLED")}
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
	created, errCreated := c.instant("CREATED", utc)
	changes, errChanges := c.moment("RECURRENCE-ID", local)
	start, errStart := c.moment("DTSTART", local)
	if err := cmp.Or(errCreated, errChanges, errStart); err != nil {
		return nil, err
	}
	e.created, e.changes = created, changes
	due, err := c.moment("DUE", local)
	if err != nil {
		return nil, err
	}
	start = cmp.Or(start, due, e.changes)
	if start == nil {
		return nil, c.fault("the event has no DTSTART")
	}
	e.start = *start
	e.length, err = lengthOf(c, e.start)
	if due != nil {
		e.dueOnDate = due.allDay
		if due.allDay {
			due.wall = due.wall.Add(day)
		}
		e.length = e.start.until(*due)
	}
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

// The limits on a rule. Without them, one line could keep the library busy for hours.
const (
	maxPerDay    = 24
	maxPerSeries = 1_000_000
)

var lastExpanded = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)

// rule is an RRULE. The library steps through wall clocks; the zone, COUNT and UNTIL are applied here,
// because the library neither counts a DTSTART that is off the rule nor places a skipped time as RFC 5545 does.
type rule struct {
	start         moment
	walls         *rrule.RRule
	count, perDay int
	until         time.Time
}

func parseRule(p *property, start moment) (rule, error) {
	r := rule{start: start, until: lastExpanded}
	var parts []string
	for part := range strings.SplitSeq(strings.ToUpper(p.value), ";") {
		text, isUntil := strings.CutPrefix(part, "UNTIL=")
		if isUntil {
			until, err := parseMoment(p, text, start.zone)
			if err != nil {
				return r, err
			}
			r.until = until.deadline()
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	o, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil || o.Count < 0 || o.Interval > maxPerSeries || len(o.Byeaster) > 0 {
		return r, p.fault("RRULE cannot be read")
	}
	perDay := max(1, len(o.Byhour)) * max(1, len(o.Byminute)) * max(1, len(o.Bysecond))
	if o.Freq == rrule.HOURLY {
		if perDay > 1 || len(o.Byhour)+len(o.Bysetpos)+len(o.Bymonthday)+len(o.Byyearday)+len(o.Byweekno) > 0 {
			return r, p.fault("an hourly RRULE can be narrowed only by BYDAY and BYMONTH")
		}
		perDay = 24
	}
	if o.Freq > rrule.HOURLY || perDay > maxPerDay {
		return r, p.fault("RRULE can repeat more than %d times a day, which is the limit", maxPerDay)
	}
	if perDay*366*(lastExpanded.Year()-start.wall.Year()) > maxPerSeries {
		return r, p.fault("RRULE can repeat more than %d times before %d, which is the limit", maxPerSeries, lastExpanded.Year())
	}
	r.count, r.perDay = o.Count, perDay
	o.Count, o.Dtstart, o.Until = 0, start.wall, lastExpanded
	r.walls, err = rrule.NewRRule(*o)
	if err != nil {
		return r, p.fault("RRULE has a part that is out of range")
	}
	if _, occurs := r.walls.Iterator()(); !occurs && start.wall.Before(lastExpanded) {
		return r, p.fault("RRULE fits no day before %d", lastExpanded.Year())
	}
	return r, nil
}

// repeats gives the starts that follow DTSTART and lie before to.
func (r rule) repeats(to time.Time) (starts []moment) {
	next := r.walls.Iterator()
	for r.count == 0 || len(starts)+1 < r.count {
		wall, more := next()
		m := moment{wall, r.start.zone, r.start.allDay}
		at := m.instant()
		if !more || at.After(r.until) || !at.Before(to) {
			break
		}
		if wall.After(r.start.wall) {
			starts = append(starts, m)
		}
	}
	return starts
}
