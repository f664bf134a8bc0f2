package sources

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// event is one VEVENT or VTODO: a single item, a series, or a change to a series. A file may hold a million, so it is kept small.
type event struct {
	position
	uid, title string
	start      moment
	length     length
	sequence   int
	// created and modified are in Unix seconds, and 0 if the file does not say.
	created, modified int64
	// changes is its RECURRENCE-ID. With andLater, it changes the rest of the series too.
	changes  *moment
	andLater bool
	// cancelled is set by its STATUS.
	cancelled bool
	// dueOnDate is set for a to-do whose deadline is a whole day, and neverDue for one with none.
	dueOnDate, neverDue bool
	// reply is that of the calendar's owner.
	reply reply
	// repetition is nil for an item that has no rule, and adds and excludes no date.
	repetition *repetition
	// listing is nil for a to-do.
	*listing
}

type repetition struct {
	rules                  []*rule
	added                  []slot
	excluded, excludedDays map[time.Time]bool
}

// slot is a place that a series plans for an occurrence.
type slot struct {
	start  moment
	length length
}

func (e *event) recurs() bool {
	return e.repetition != nil && len(e.repetition.rules)+len(e.repetition.added) > 0
}

func (e *event) newerThan(other *event) bool {
	return cmp.Or(cmp.Compare(e.sequence, other.sequence), cmp.Compare(e.modified, other.modified)) > 0
}

// parseEvent reads when a VEVENT or a VTODO happens. A to-do needs a UID, and a DTSTART, a DUE or a RECURRENCE-ID.
func parseEvent(c component, local zone) (*event, error) {
	e := describe(c)
	if err := cmp.Or(c.flaw, e.readTimes(c, local)); err != nil {
		return nil, err
	}
	if e.uid == "" {
		return nil, c.unreadable(lacksUID, "there is no UID line")
	}
	return e, nil
}

// describe takes what can be taken of any component, readable or not.
func describe(c component) *event {
	// The copies let the lines be freed.
	e := &event{position: c.position, uid: strings.Clone(c.text("UID")), title: strings.Clone(c.text("SUMMARY"))}
	e.cancelled = isCancelWord(c.text("STATUS"))
	// These only choose between copies or exclude a candidate, so a bad one counts as not given.
	e.sequence, _ = strconv.Atoi(c.text("SEQUENCE"))
	stamp := func(name string) int64 {
		at, _ := c.instant(name, utc)
		return max(0, at.Unix())
	}
	e.created, e.modified = stamp("CREATED"), stamp("LAST-MODIFIED")
	return e
}

func (e *event) readTimes(c component, local zone) error {
	changes, errChanges := c.moment("RECURRENCE-ID", local)
	start, errStart := c.moment("DTSTART", local)
	due, errDue := c.moment("DUE", local)
	if err := cmp.Or(errChanges, errStart, errDue); err != nil {
		return err
	}
	if start = cmp.Or(start, due, changes); start == nil {
		return c.unreadable(badTime, "it has no DTSTART")
	}
	e.start, e.changes = *start, changes
	if err := e.readLength(c, due); err != nil {
		return err
	}
	if changes == nil {
		return e.readRecurrence(c)
	}
	p := c.first("RECURRENCE-ID")
	reach := p.parameter("RANGE")
	if e.andLater = strings.EqualFold(reach, "THISANDFUTURE"); reach != "" && !e.andLater {
		return p.unreadable(badRule, "the only RANGE that is read is THISANDFUTURE")
	}
	return nil
}

func (e *event) readLength(c component, due *moment) (err error) {
	if due == nil {
		e.neverDue = c.kind == "VTODO" && c.first("DURATION") == nil
		e.length, err = lengthOf(c, e.start)
		return err
	}
	end := *due
	if e.dueOnDate = end.allDay; e.dueOnDate {
		end.wall = end.wall.Add(day)
	}
	if e.length = e.start.until(end); end.instant().Before(e.start.instant()) {
		e.length = length{exact: end.instant().Sub(e.start.instant())}
	}
	return nil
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
	if p := c.first("EXRULE"); p != nil {
		return p.unreadable(badRule, "EXRULE is obsolete, and is not read")
	}
	if cmp.Or(c.first("RRULE"), c.first("RDATE"), c.first("EXDATE")) == nil {
		return nil
	}
	e.repetition = &repetition{}
	for _, p := range c.properties["RRULE"] {
		r, err := parseRule(p, e, c.from.file.effort)
		if err != nil {
			return err
		}
		e.repetition.rules = append(e.repetition.rules, r)
	}
	return cmp.Or(eachValue(c.properties["RDATE"], e.addDate), eachValue(c.properties["EXDATE"], e.excludeDate))
}

func eachValue(properties []*property, read func(p *property, text string) error) error {
	for _, p := range properties {
		for text := range strings.FieldsFuncSeq(p.value, isComma) {
			if err := read(p, text); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *event) addDate(p *property, text string) error {
	from, to, isPeriod := strings.Cut(text, "/")
	start, err := parseMoment(p, from, e.start.zone)
	if err != nil {
		return err
	}
	added := slot{e.align(start), e.length}
	if isPeriod {
		added.length, err = lengthTo(p, to, start)
	}
	e.repetition.added = append(e.repetition.added, added)
	return err
}

func (e *event) excludeDate(p *property, text string) error {
	m, err := parseMoment(p, text, e.start.zone)
	if err != nil {
		return err
	}
	r := e.repetition
	if r.excluded == nil {
		r.excluded, r.excludedDays = map[time.Time]bool{}, map[time.Time]bool{}
	}
	if m.allDay {
		r.excludedDays[m.wall] = true
	} else {
		r.excluded[e.align(m).instant()] = true
	}
	return nil
}

// align reads a reference to an occurrence in the series' own terms. An all-day series may name a day by a time:
// a midnight is the date as it is written, and any other time is read on the participant's clocks.
func (e *event) align(m moment) moment {
	if !m.allDay && !e.start.allDay {
		return m
	}
	if !isMidnight(m.wall) {
		m = m.in(e.start.zone)
	}
	timeOfDay := e.start.wall.Sub(e.start.wall.Truncate(day))
	return moment{m.wall.Truncate(day).Add(timeOfDay), e.start.zone, e.start.allDay}
}

// plannedFor gives the start that a change refers to. Outlook may name only the day, by its midnight.
func (e *event) plannedFor(change moment) moment {
	onceADay := e.repetition == nil ||
		len(e.repetition.added) == 0 && !slices.ContainsFunc(e.repetition.rules, func(r *rule) bool { return len(r.times) > 1 })
	if !change.allDay && !e.start.allDay && onceADay && !e.hasOwnClock() {
		if local := change.in(e.start.zone); isMidnight(local.wall) {
			change = moment{wall: local.wall, allDay: true}
		}
	}
	return e.align(change)
}

// hasOwnClock is true if a rule's BYHOUR or the like gives another time of day than DTSTART's.
func (e *event) hasOwnClock() bool {
	clock := e.start.wall.Sub(e.start.wall.Truncate(day))
	return e.repetition != nil && slices.ContainsFunc(e.repetition.rules, func(r *rule) bool { return r.times[0] != clock })
}

func (e *event) excludes(m moment) bool {
	r := e.repetition
	return r != nil && r.excluded != nil && (r.excluded[m.instant()] || r.excludedDays[m.wall.Truncate(day)])
}

// listed gives the slots that need no rule.
func (e *event) listed() []slot {
	slots := []slot{{e.start, e.length}}
	if e.repetition != nil {
		slots = append(slots, e.repetition.added...)
	}
	return slots
}

// ruled gives the slots that its rules plan in a window, excluded or not.
func (e *event) ruled(from, to time.Time, spent *effort) (slots []slot) {
	if e.repetition == nil {
		return nil
	}
	for _, r := range e.repetition.rules {
		for _, start := range r.repeats(from, to, spent) {
			slots = append(slots, slot{start, e.length})
		}
	}
	return slots
}

// over is a time by which all that the event itself plans has ended.
func (e *event) over() (last time.Time) {
	for _, s := range e.listed() {
		last = laterOf(last, s.start.plus(s.length))
	}
	if e.repetition != nil {
		for _, r := range e.repetition.rules {
			last = laterOf(last, r.until.Add(e.length.nominal()))
		}
	}
	return last
}
