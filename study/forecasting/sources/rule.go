package sources

import (
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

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
