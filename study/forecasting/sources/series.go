package sources

import "time"

// turn is a single event or to-do, or one occurrence of a series. Its times are in UTC.
type turn struct {
	// planned is the start that the series gave it, and zero for an item that does not repeat.
	// A to-do starts at its DTSTART or else its DUE. It ends at its deadline, which is zero if it has none.
	planned, start, end time.Time
	// by describes this turn: the series itself, or the change to it.
	by *event
	// excluded is set by an EXDATE.
	excluded bool
}

// turnsOf expands what parseEvent made of the components that share a UID: a series and its changes, or a single item.
// It gives, in no order, the turns that are planned in the window or overlap it. The window includes both its ends.
func turnsOf(parts []*event, from, to time.Time) (turns []turn) {
	c := Calendar{series: map[string][]*event{parts[0].uid: parts}}
	for _, e := range c.expand(parts[0].uid, to.Add(time.Second)) {
		if within(e.Planned, from, to.Add(time.Second)) || !e.Start.After(to) && !e.End.Before(from) {
			t := turn{planned: e.Planned, start: e.Start, end: e.End, by: e.by, excluded: e.excluded}
			if e.by.dueOnDate {
				t.end = t.end.Add(-time.Second)
			}
			turns = append(turns, t)
		}
	}
	return turns
}
