package sources

import (
	"cmp"
	"slices"
	"time"

	"memaudit/study/input"
)

// What can become of an occurrence: the answers of builtin:calendar_occurrence.
const (
	Kept      = "kept"
	Moved     = "moved"
	Cancelled = "cancelled"
)

// Occurrence is a single event, or one turn of a series. Its times are in UTC.
type Occurrence struct {
	// Series is the UID, without the mark that Google Calendar adds when a series is split.
	Series, Title string
	// Planned is the start that the series gave it, and zero for a single event.
	Planned, Start, End time.Time
}

// Calendar is one snapshot of a person's events.
type Calendar struct {
	series map[string][]*event
	// Files counts those that hold an event.
	Files int
}

// ReadCalendar reads files as one calendar. All-day events, and times that name no zone, are in zone.
func ReadCalendar(paths []string, encoding input.Encoding, zone *time.Location) (*Calendar, error) {
	type identity struct {
		uid     string
		changes time.Time
	}
	copies := map[identity]*event{}
	c := &Calendar{series: map[string][]*event{}}
	var anyEvent bool
	add := func(from component) error {
		anyEvent = true
		e, err := parseEvent(from, zoneOf(cmp.Or(zone, time.UTC)))
		if err != nil {
			return err
		}
		id := identity{uid: e.uid}
		if e.changes != nil {
			id.changes = e.changes.instant()
		}
		if known := copies[id]; known == nil {
			copies[id] = e
			series := seriesOf(e.uid)
			c.series[series] = append(c.series[series], e)
		} else if e.newerThan(known) {
			*known = *e
		}
		return nil
	}
	for _, path := range paths {
		anyEvent = false
		if err := readComponents(path, encoding, "VEVENT", add); err != nil {
			return nil, err
		}
		if anyEvent {
			c.Files++
		}
	}
	return c, nil
}

// entry is an occurrence with what the calendar knows about it.
type entry struct {
	Occurrence
	cancelled, excluded bool
	by                  *event
	// planner is the series that planned it: nil for a single event, and for a change whose series is absent.
	planner    *event
	plannedEnd time.Time
}

func (e *event) entry(series string, planned time.Time, s slot) entry {
	o := Occurrence{Series: series, Title: e.title, Planned: planned, Start: s.start.instant(), End: s.start.plus(s.length)}
	return entry{Occurrence: o, by: e, cancelled: e.cancelled, plannedEnd: o.End}
}

// expand gives a series' entries by planned start: at least those that are planned or start before to.
func (c *Calendar) expand(series string, to time.Time) map[time.Time]entry {
	masters := map[string]*event{}
	for _, e := range c.series[series] {
		if e.changes == nil {
			masters[e.uid] = e
		}
	}
	// A change that kept an older UID still belongs to whichever part of the series plans that start.
	changes := map[time.Time]*event{}
	for _, e := range c.series[series] {
		if e.changes == nil {
			continue
		}
		planned := e.changes.instant()
		if master := masters[e.uid]; master != nil {
			planned = master.plannedFor(*e.changes)
		}
		if known := changes[planned]; known == nil || e.uid > known.uid {
			changes[planned] = e
		}
		if !planned.Before(to) {
			to = planned.Add(time.Second)
		}
	}
	entries := map[time.Time]entry{}
	for planned, e := range changes {
		entries[planned] = e.entry(series, planned, slot{e.start, e.length})
	}
	for _, e := range c.series[series] {
		if e.changes != nil {
			continue
		}
		// A part of a split series may have one occurrence, and so no rule.
		if !e.recurs() && e.uid == series && len(c.series[series]) == 1 {
			entries[time.Time{}] = e.entry(series, time.Time{}, slot{e.start, e.length})
			continue
		}
		for _, s := range e.slots(to) {
			planned := s.start.instant()
			next := e.entry(series, planned, s)
			next.planner = e
			next.excluded = e.excludes(s.start)
			next.cancelled = e.cancelled || next.excluded
			if change := changes[planned]; change != nil {
				next.by = change
				next.Title = cmp.Or(change.title, e.title)
				next.Start, next.End = change.start.instant(), change.start.plus(change.length)
				next.cancelled = next.cancelled || change.cancelled
			}
			if known := entries[planned]; known.planner == nil || known.cancelled {
				entries[planned] = next
			}
		}
	}
	return entries
}

// Between gives the occurrences that are not cancelled and start from from up to, and not including, to, earliest first.
func (c *Calendar) Between(from, to time.Time) (found []Occurrence) {
	for series := range c.series {
		for _, e := range c.expand(series, to) {
			if !e.cancelled && within(e.Start, from, to) {
				found = append(found, e.Occurrence)
			}
		}
	}
	slices.SortFunc(found, func(a, b Occurrence) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Series, b.Series), a.Planned.Compare(b.Planned))
	})
	return found
}

func within(t, from, to time.Time) bool { return !t.Before(from) && t.Before(to) }

// Fate says what this snapshot makes of an occurrence that an earlier one showed, and whether it still has it, if only as cancelled.
func (c *Calendar) Fate(o Occurrence) (fate string, shown bool) {
	planned := o.Planned.UTC()
	if planned.IsZero() {
		planned = o.Start.UTC() // a single event may since have become the first of a series
	}
	entries := c.expand(o.Series, planned.Add(time.Second))
	if e, found := entries[planned]; found {
		return e.fate(o.Start), true
	}
	single, found := entries[time.Time{}]
	if found && (o.Planned.IsZero() || single.Start.Equal(o.Start)) {
		return single.fate(o.Start), true
	}
	return Cancelled, false
}

func (e entry) fate(expected time.Time) string {
	switch {
	case e.cancelled:
		return Cancelled
	case !e.Start.Equal(expected):
		return Moved
	}
	return Kept
}
