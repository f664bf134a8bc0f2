package sources

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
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

// fileZones are the zones that one calendar can name.
type fileZones struct {
	defined map[string]component
	loaded  map[string]loadedZone
}

type loadedZone struct {
	zone zone
	err  error
}

func (z *fileZones) named(p *property, name string) (zone, error) {
	found, known := z.loaded[name]
	if !known {
		found.zone, found.err = z.load(name)
		z.loaded[name] = found
	}
	if found.zone == nil && found.err == nil {
		return nil, p.unreadable(badZone, "the time zone %.60q is unknown", name)
	}
	return found.zone, found.err
}

// load prefers the zone database for a place, since exporters leave past rules out of a VTIMEZONE. Any other name may mean
// different things to different programs, so the file's own definition comes first. It gives nil for an unknown name.
func (z *fileZones) load(name string) (found zone, err error) {
	// A place may follow a prefix, as in /mozilla.org/20050126_1/Europe/Berlin. The longest has three parts.
	parts := strings.Split(name, "/")
	for n := min(len(parts), 3); n >= 2; n-- {
		if place := knownPlace(strings.Join(parts[len(parts)-n:], "/")); place != nil {
			return zoneOf(place), nil
		}
	}
	if definition, isDefined := z.defined[name]; isDefined {
		if found, err = definedZone(definition); err == nil || len(definition.parts) > 0 {
			return found, err
		}
	}
	if place := cmp.Or(ics.WindowsTimezoneToIANA(name), knownPlace(strings.TrimPrefix(name, "/"))); place != nil {
		return zoneOf(place), nil
	}
	if offset := offsetName.FindStringSubmatch(name); offset != nil {
		ahead, _ := time.ParseDuration(offset[1] + "h" + cmp.Or(offset[2], "0") + "m") // The pattern allows nothing else.
		return fixedZone(ahead), nil
	}
	return nil, err
}

// offsetName leaves out Outlook's "(UTC+01:00) Amsterdam, Berlin", whose offset holds only in winter.
var offsetName = regexp.MustCompile(`^(?i:UTC|GMT)? ?([+-](?:0?\d|1[0-4]))(?::?([0-5]\d))?$`)

// knownPlace is nil for a name that the database lacks, or that means this machine's own zone.
func knownPlace(name string) *time.Location {
	place, err := time.LoadLocation(name)
	if err != nil || name == "" || place == time.Local || name == "localtime" {
		return nil
	}
	return place
}

// stepsPerShift is charged for each change of clocks, which takes memory as well as time.
const stepsPerShift = 20

// shift is a change of clocks.
type shift struct {
	at       time.Time
	from, to time.Duration
}

// definedZone reads a VTIMEZONE, such as Outlook's "Customized Time Zone".
func definedZone(c component) (zone, error) {
	if c.flaw != nil {
		return nil, c.flaw
	}
	var shifts []shift
	for _, season := range c.parts {
		more, err := shiftsOf(season)
		if err != nil {
			return nil, err
		}
		shifts = append(shifts, more...)
	}
	if len(shifts) == 0 {
		return nil, c.unreadable(badZone, "the time zone has no STANDARD or DAYLIGHT part")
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
	if err := cmp.Or(season.flaw, errFrom, errTo, errStart); err != nil {
		return nil, err
	}
	if start == nil {
		return nil, season.unreadable(badZone, "this part of a time zone has no DTSTART")
	}
	onsets := &event{start: *start}
	if err := onsets.readRecurrence(season); err != nil {
		return nil, err
	}
	if r := onsets.repetition; r != nil && slices.ContainsFunc(r.rules, func(r *rule) bool { return r.frequency != everyYear }) {
		return nil, season.unreadable(badZone, "this part of a time zone has a rule that is not yearly")
	}
	spent := season.from.file.effort
	for _, onset := range append(onsets.listed(), onsets.ruled(dateOfDay(0), lastCounted, spent)...) {
		spent.steps += stepsPerShift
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
	return 0, c.unreadable(badZone, "this part of a time zone has no %s such as +0100", name)
}
