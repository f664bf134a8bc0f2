package sources

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day        = 24 * time.Hour
	dateLayout = "20060102"
	timeLayout = "20060102T150405"
)

// moment is a time as a calendar gives it: what the clocks of a zone show, labelled UTC.
type moment struct {
	wall   time.Time
	zone   zone
	allDay bool
}

// instant follows RFC 5545: a time that a change of clocks skips or repeats takes the offset from before the change.
func (m moment) instant() time.Time {
	offsetAt := m.zone
	before, after := offsetAt(m.wall.Add(-day)), offsetAt(m.wall.Add(day))
	if offsetAt(m.wall.Add(-before)) != before && offsetAt(m.wall.Add(-after)) == after {
		return m.wall.Add(-after)
	}
	return m.wall.Add(-before)
}

// in gives the same instant on the clocks of another zone.
func (m moment) in(other zone) moment {
	at := m.instant()
	return moment{wall: at.Add(other(at)), zone: other}
}

func (m moment) same(other moment) bool { return m.instant().Equal(other.instant()) }

func isMidnight(wall time.Time) bool { return wall.Equal(wall.Truncate(day)) }

// dayNumber counts days from 1 January 1970. dateOfDay is its inverse.
func dayNumber(wall time.Time) int { return int(wall.Truncate(day).Unix() / 86400) }

func dateOfDay(n int) time.Time { return time.Unix(int64(n)*86400, 0).UTC() }

// between includes both ends.
func between(t, from, to time.Time) bool { return !t.Before(from) && !t.After(to) }

func earlierOf(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func laterOf(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// deadline is the instant, or the last second of a whole day.
func (m moment) deadline() time.Time {
	if m.allDay {
		return m.plus(length{days: 1}).Add(-time.Second)
	}
	return m.instant()
}

// length keeps days apart from hours, since a day on which the clocks change has 23 or 25.
type length struct {
	days  int
	exact time.Duration
}

// nominal takes every day for 24 hours, and no length for more than a century.
func (l length) nominal() time.Duration {
	const century = 36525
	return time.Duration(min(l.days, century))*day + min(l.exact, century*day)
}

func (m moment) plus(l length) time.Time {
	m.wall = m.wall.AddDate(0, 0, l.days)
	return m.instant().Add(l.exact)
}

func (m moment) until(end moment) length {
	if m.allDay && end.allDay {
		return length{days: max(1, int(end.wall.Sub(m.wall)/day))}
	}
	return length{exact: max(0, end.instant().Sub(m.instant()))}
}

var durationForm = regexp.MustCompile(`^\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,9})S)?)?$`)

func parseLength(p *property, text string) (length, error) {
	parts := durationForm.FindStringSubmatch(text)
	if parts == nil || !strings.ContainsAny(text, "WDHMS") {
		return length{}, p.unreadable(badTime, "%s has no length such as PT1H30M", p.name)
	}
	var n [5]int
	for i := range n {
		n[i], _ = strconv.Atoi(parts[i+1]) // a part that is left out is 0
	}
	exact := time.Duration(n[2])*time.Hour + time.Duration(n[3])*time.Minute + time.Duration(n[4])*time.Second
	return length{7*n[0] + n[1], exact}, nil
}

// parseMoment reads one of a property's times. Dates, and times that name no zone, are in local.
func parseMoment(p *property, text string, local zone) (moment, error) {
	text, inUTC := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(text)), "Z")
	layout := timeLayout
	if len(text) == len(dateLayout) {
		layout = dateLayout
	}
	wall, err := time.Parse(layout, text)
	if err != nil {
		return moment{}, p.unreadable(badTime, "%s has no time such as 20270131T090000", p.name)
	}
	name := p.parameter("TZID")
	switch {
	case layout == dateLayout:
		return moment{wall, local, true}, nil
	case inUTC:
		return moment{wall: wall, zone: utc}, nil
	case name == "" || p.zones == nil:
		return moment{wall: wall, zone: local}, nil
	}
	named, err := p.zones.named(p, name)
	return moment{wall: wall, zone: named}, err
}

// moment is nil if the component lacks the property.
func (c component) moment(name string, local zone) (*moment, error) {
	p := c.first(name)
	if p == nil {
		return nil, nil
	}
	m, err := parseMoment(p, p.value, local)
	return &m, err
}

// instant is zero if the component lacks the property.
func (c component) instant(name string, local zone) (time.Time, error) {
	m, err := c.moment(name, local)
	if m == nil || err != nil {
		return time.Time{}, err
	}
	return m.instant(), nil
}
