package sources

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// splitMark is what Google Calendar adds to a UID when "this and following" are edited.
var splitMark = regexp.MustCompile(`(?:_R\d{8}(?:T\d{6}Z?)?)+(@|$)`)

func seriesOf(uid string) string {
	if !strings.Contains(uid, "_R") {
		return uid
	}
	return splitMark.ReplaceAllString(uid, "$1")
}

// turn is a single event or to-do, or one occurrence of a series. Its times are in UTC.
type turn struct {
	// planned is the start that the series gave it, and zero for an item that does not repeat.
	// A to-do starts at its DTSTART or else its DUE. It ends at its deadline, which is zero if it has none.
	planned, start, end time.Time
	// by describes this turn: the series itself, or the change to it.
	by *event
	// excluded is set by an EXDATE.
	excluded bool
	// planner is nil for a change to a turn that no series plans.
	planner    *event
	plannedEnd time.Time
}

func (t turn) title() string {
	if t.by.title == "" && t.planner != nil {
		return t.planner.title
	}
	return t.by.title
}

// place puts the turn where an event says.
func (t *turn) place(by *event, at slot) {
	due := by
	if by.neverDue && t.planner != nil && t.planner != by {
		due, at.length = t.planner, t.planner.length
	}
	t.by, t.start, t.end = by, at.start.instant(), at.start.plus(at.length)
	switch {
	case due.neverDue:
		t.end = time.Time{}
	case due.dueOnDate:
		t.end = t.end.Add(-time.Second)
	}
}

func (t turn) touches(from, to time.Time) bool {
	first, last := t.start, t.start
	if !t.end.IsZero() {
		first, last = earlierOf(t.start, t.end), laterOf(t.start, t.end)
	}
	return !t.planned.IsZero() && between(t.planned, from, to) || !first.After(to) && !last.Before(from)
}

// turnsOf expands what parseEvent made of the components that share a UID: a series and its changes, or a single item.
// It gives, in no order, the turns that are planned in the window or overlap it. The window includes both its ends.
func turnsOf(parts []*event, from, to time.Time) (turns []turn) {
	if isSingle(parts) {
		for _, e := range parts {
			t := turn{planner: e, excluded: e.excludes(e.start)}
			t.place(e, slot{e.start, e.length})
			if t.plannedEnd = t.end; t.touches(from, to) {
				turns = append(turns, t)
			}
		}
		return turns
	}
	changes := changesOf(parts)
	for _, e := range parts {
		if e.changes == nil {
			turns = append(turns, changes.turnsOf(e, from, to)...)
		}
	}
	for planned, e := range changes.at {
		t := turn{planned: planned}
		if t.place(e, slot{e.start, e.length}); !changes.used[planned] {
			t.plannedEnd, turns = t.end, append(turns, t)
		}
	}
	return slices.DeleteFunc(withoutOverlap(turns), func(t turn) bool { return !t.touches(from, to) })
}

// isSingle is true of one item that does not repeat, or copies of it. A part of a split series may have no rule, and still repeats.
func isSingle(parts []*event) bool {
	first := parts[0]
	return seriesOf(first.uid) == first.uid && !slices.ContainsFunc(parts, func(e *event) bool {
		return e.recurs() || e.changes != nil || e != first && (e.uid != first.uid || e.title != first.title || !e.start.same(first.start))
	})
}

// withoutOverlap keeps one part's turn where the parts of a split series both plan it: one that stands, if any does.
func withoutOverlap(turns []turn) []turn {
	off := func(t turn) bool { return t.excluded || t.planner.cancelled }
	chosen := map[time.Time]turn{}
	for _, t := range turns {
		if known, ok := chosen[t.planned]; t.planner != nil && (!ok || off(known) && t.planner.uid != known.planner.uid) {
			chosen[t.planned] = t
		}
	}
	return slices.DeleteFunc(turns, func(t turn) bool { return t.planner != nil && t.planner.uid != chosen[t.planned].planner.uid })
}

// seriesChanges are a series' changes by the planned start that each names.
type seriesChanges struct {
	at   map[time.Time]*event
	used map[time.Time]bool
	// onward lists, in order, the planned starts of those that change the later turns too.
	onward []time.Time
}

func changesOf(parts []*event) seriesChanges {
	c := seriesChanges{at: map[time.Time]*event{}, used: map[time.Time]bool{}}
	planners := map[string]*event{}
	for _, e := range parts {
		if known := planners[e.uid]; e.changes == nil && (known == nil || !known.recurs()) {
			planners[e.uid] = e
		}
	}
	for _, e := range parts {
		if e.changes == nil {
			continue
		}
		planned := e.changes.instant()
		if planner := planners[e.uid]; planner != nil {
			planned = planner.plannedFor(*e.changes).instant()
		}
		// A change that kept an older UID still belongs to whichever part of the series plans that start.
		if known := c.at[planned]; known == nil || e.uid > known.uid || e.uid == known.uid && e.newerThan(known) {
			c.at[planned] = e
		}
	}
	for planned, e := range c.at {
		if e.andLater {
			c.onward = append(c.onward, planned)
		}
	}
	slices.SortFunc(c.onward, time.Time.Compare)
	return c
}

// turnsOf gives at least the turns of one planner that touch the window.
func (c seriesChanges) turnsOf(e *event, from, to time.Time) (turns []turn) {
	seen := map[time.Time]bool{}
	for _, s := range c.slotsOf(e, from, to) {
		t := turn{planned: s.start.instant(), planner: e, excluded: e.excludes(s.start)}
		if seen[t.planned] {
			continue
		}
		t.place(e, s)
		seen[t.planned], t.plannedEnd = true, t.end
		earlier, _ := slices.BinarySearchFunc(c.onward, t.planned, time.Time.Compare)
		if change := c.at[t.planned]; change != nil {
			c.used[t.planned] = true
			t.place(change, slot{change.start, change.length})
		} else if earlier > 0 {
			named := c.onward[earlier-1]
			t.place(c.at[named], carried(c.at[named], named, s.start))
		}
		turns = append(turns, t)
	}
	return turns
}

// slotsOf adds to the window's own slots those that a change may bring into it.
func (c seriesChanges) slotsOf(e *event, from, to time.Time) []slot {
	spent := &effort{}
	const clocks = 2 * time.Hour // the most that a change of clocks adds to a length or a shift
	reaching := func(by *event, shift time.Duration) (first, last time.Time) {
		long := max(0, by.length.nominal(), e.length.nominal())
		return from.Add(-shift).Add(-long).Add(-clocks), to.Add(-shift - min(0, by.length.exact) + clocks)
	}
	first, last := reaching(e, 0)
	slots := append(e.listed(), e.ruled(first, last, spent)...)
	if !e.recurs() {
		return slots
	}
	for planned, change := range c.at {
		t := turn{planned: planned, planner: e}
		if t.place(change, slot{change.start, change.length}); t.touches(from, to) {
			slots = append(slots, e.ruled(planned, planned, spent)...)
		}
	}
	for i, named := range c.onward {
		first, last := reaching(c.at[named], c.at[named].start.instant().Sub(named))
		if i+1 < len(c.onward) {
			last = earlierOf(last, c.onward[i+1])
		}
		slots = append(slots, e.ruled(laterOf(first, named), last, spent)...)
	}
	return slots
}

// carried moves a later turn as far as a change moved the one that it names, on the series' own clocks.
func carried(change *event, named time.Time, later moment) slot {
	start := change.start
	if !start.allDay {
		start = start.in(later.zone)
	}
	start.wall = start.wall.Add(later.wall.Sub(moment{wall: named, zone: utc}.in(later.zone).wall))
	if start.allDay {
		start.wall = start.wall.Truncate(day)
	}
	return slot{start, change.length}
}

func inOrder(a, b turn) int {
	return cmp.Or(a.start.Compare(b.start), cmp.Compare(a.by.uid, b.by.uid), a.planned.Compare(b.planned), cmp.Compare(a.by.line, b.by.line))
}
