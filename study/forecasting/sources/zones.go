package sources

import (
	"cmp"
	"slices"
	"sort"
	"time"

	ics "github.com/arran4/golang-ical"
)

// zone gives how far a place's clocks are ahead of UTC at an instant.
type zone func(time.Time) time.Duration

func zoneOf(place *time.Location) zone {
	return func(t time.Time) time.Duration {
		_, seconds := t.In(place).Zone()
		return time.Duration(seconds) * time.Second
	}
}

func fixedZone(offset time.Duration) zone { return func(time.Time) time.Duration { return offset } }

var utc = fixedZone(0)

// fileZones are the zones that one file can name.
type fileZones struct {
	defined map[string]component
	loaded  map[string]zone
}

// named prefers the zone database to the file's VTIMEZONE, in which exporters leave out past rules.
func (z *fileZones) named(p *property, name string) (found zone, err error) {
	if known := z.loaded[name]; known != nil {
		return known, nil
	}
	place := ics.WindowsTimezoneToIANA(name)
	if place == nil {
		place, _ = time.LoadLocation(name) // It is nil for a name that the database lacks.
	}
	definition, isDefined := z.defined[name]
	switch {
	case place != nil && place != time.Local:
		found = zoneOf(place)
	case isDefined:
		found, err = definedZone(definition)
	default:
		return nil, p.fault("the time zone %q is unknown: it needs a name such as Europe/Paris, or a VTIMEZONE", name)
	}
	z.loaded[name] = found
	return found, err
}

// shift is a change of clocks.
type shift struct {
	at       time.Time
	from, to time.Duration
}

// definedZone reads a VTIMEZONE, such as Outlook's "Customized Time Zone".
func definedZone(c component) (zone, error) {
	var shifts []shift
	for _, season := range c.parts {
		more, err := shiftsOf(season)
		if err != nil {
			return nil, err
		}
		shifts = append(shifts, more...)
	}
	if len(shifts) == 0 {
		return nil, c.fault("the time zone has no STANDARD or DAYLIGHT part")
	}
	slices.SortFunc(shifts, func(a, b shift) int { return a.at.Compare(b.at) })
	return func(t time.Time) time.Duration {
		next := sort.Search(len(shifts), func(i int) bool { return shifts[i].at.After(t) })
		if next == 0 {
			return shifts[0].from
		}
		return shifts[next-1].to
	}, nil
}

// shiftsOf expands a STANDARD or DAYLIGHT part, which repeats as an event does.
func shiftsOf(season component) (shifts []shift, err error) {
	from, errFrom := season.offset("TZOFFSETFROM")
	to, errTo := season.offset("TZOFFSETTO")
	start, errStart := season.moment("DTSTART", fixedZone(from))
	if err := cmp.Or(errFrom, errTo, errStart); err != nil {
		return nil, err
	}
	if start == nil {
		return nil, season.fault("this part of a time zone has no DTSTART")
	}
	onsets := &event{start: *start}
	if err := onsets.readRecurrence(season); err != nil {
		return nil, err
	}
	for _, onset := range onsets.slots(lastExpanded) {
		shifts = append(shifts, shift{onset.start.instant(), from, to})
	}
	return shifts, nil
}

func (c component) offset(name string) (time.Duration, error) {
	for _, layout := range []string{"-0700", "-070000"} {
		if t, err := time.Parse(layout, c.text(name)); err == nil {
			return zoneOf(t.Location())(t), nil
		}
	}
	return 0, c.fault("this part of a time zone has no %s such as +0100", name)
}
