package sources

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"memaudit/study/plan"
)

// What can become of an occurrence: the answers of builtin:calendar_occurrence.
const (
	Kept      = "kept"
	Moved     = "moved"
	Cancelled = "cancelled"
)

// Calendar is one snapshot of a person's events.
type Calendar struct {
	zone zone
	// oneFile is set if the source's path can only ever name one file.
	oneFile bool
	books   []*book
	// items counts every VEVENT. Each is then among placed or unplaced, or is an outdated copy.
	items, outdated int
	// placed is in the order of series. It includes the unreadable events whose place in time is known.
	placed []*event
	// unplaced has, by series, the unreadable events that might lie anywhere.
	unplaced map[string][]*event
	// unreadable has both kinds. strays are those among them that change a turn, and have no UID to say whose.
	unreadable, strays []*event
	// heirs are the turns that an open task will be answered by, although they are not its own.
	heirs map[namesake]bool
}

// book is one calendar of a snapshot, such as Work or Family.
type book struct {
	// id knows it again in a later snapshot.
	id, path string
	// firstOver is the earliest time by which one of its events, or a whole series, had ended. It is zero if it has none.
	firstOver time.Time
	// tear is set if a stretch of it may be missing.
	tear *Doubt
}

// listing is what a calendar adds to an event.
type listing struct {
	// series is the UID, without the mark that Google Calendar adds when a series is split.
	series string
	book   *book
	// doubt is set if the event cannot be read.
	doubt *Doubt
}

// dateInName is what some apps add to the name of each export.
var dateInName = regexp.MustCompile(`20\d\d-?[01]\d-?[0-3]\d(?:T\d{6}Z?)?`)

// ReadCalendar reads files as one calendar. All-day events, and times that name no zone, are in zone.
func ReadCalendar(paths []string, source plan.Source, zone *time.Location) (*Calendar, error) {
	c := &Calendar{zone: zoneOf(cmp.Or(zone, time.UTC)), oneFile: !strings.Contains(source.Path, "*"), unplaced: map[string][]*event{}}
	guests := &guestBook{}
	begin := func(v *vcalendar) {
		guests.settle()
		guests = newGuestBook(v)
		id := shortID(dateInName.ReplaceAllString(v.file.name+"\x00"+v.head.text("X-WR-CALNAME"), ""))
		c.books = append(c.books, &book{id: id, path: v.file.path})
	}
	for _, path := range paths {
		err := readCalendars(path, source.Encoding, "VEVENT", begin, func(from component) error {
			guests.note(c.add(from), from)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	guests.settle()
	c.arrange()
	return c, nil
}

func shortID(text string) string { return contentID(text, time.Time{})[:10] }

// standingStatuses are those of the standard, and what exporters are known to put in their place.
var standingStatuses = []string{"", "CONFIRMED", "TENTATIVE", "ACCEPTED", "NEEDS-ACTION", "NEEDS ACTION", "COMPLETED", "BUSY", "FREE", "NONE"}

func (c *Calendar) add(from component) *event {
	c.items++
	e, err := parseEvent(from, c.zone)
	if err == nil && !e.cancelled && !slices.ContainsFunc(standingStatuses, from.hasStatus) {
		err = from.first("STATUS").unreadable(badStatus, "STATUS is %.30q", from.text("STATUS"))
	}
	placed := true
	if err != nil {
		e, placed = c.salvage(from)
	}
	e.listing = &listing{series: seriesOf(e.uid), book: c.books[len(c.books)-1]}
	e.cancelled = e.cancelled || strings.EqualFold(from.from.head.text("METHOD"), "CANCEL")
	if err != nil {
		e.doubt = new(from.doubt(err))
		c.unreadable = append(c.unreadable, e)
	}
	if e.uid == "" && e.changes != nil {
		c.strays = append(c.strays, e)
	}
	if from.torn {
		e.book.tear = cmp.Or(e.book.tear, e.doubt)
	}
	if placed {
		c.placed = append(c.placed, e)
	} else {
		c.unplaced[e.series] = append(c.unplaced[e.series], e)
	}
	return e
}

// salvage finds where an unreadable event lies, if it concerns only one time, so that it casts no doubt on any other.
func (c *Calendar) salvage(from component) (e *event, placed bool) {
	e = describe(from)
	e.start.zone = c.zone
	if id := from.first("RECURRENCE-ID"); id != nil {
		changes, err := parseMoment(id, id.value, c.zone)
		if err != nil || id.parameter("RANGE") != "" || from.torn {
			e.changes = &e.start
			return e, false
		}
		e.start, e.changes = changes, &changes
		return e, true
	}
	start, err := from.moment("DTSTART", c.zone)
	if start == nil || err != nil || from.torn || cmp.Or(from.first("RRULE"), from.first("RDATE")) != nil {
		return e, false
	}
	e.start = *start
	return e, true
}

// arrange puts each series together, drops outdated copies, and notes how far back each book goes.
func (c *Calendar) arrange() {
	slices.SortStableFunc(c.placed, func(a, b *event) int {
		if a.series != b.series {
			return cmp.Compare(a.series, b.series)
		}
		return cmp.Or(cmp.Compare(a.uid, b.uid), a.anchor().Compare(b.anchor()))
	})
	outdated := map[*event]bool{}
	for parts := range c.eachSeries() {
		markOutdated(parts, outdated)
		hasPlanner := slices.ContainsFunc(parts, func(e *event) bool { return e.changes == nil })
		for _, e := range parts {
			// An export of the future alone still has the past turns of a running series, so those show nothing.
			if e.doubt == nil && (e.changes == nil || !hasPlanner) {
				if over := e.over(); e.book.firstOver.IsZero() || over.Before(e.book.firstOver) {
					e.book.firstOver = over
				}
			}
		}
	}
	c.placed, c.outdated = slices.DeleteFunc(c.placed, func(e *event) bool { return outdated[e] }), len(outdated)
}

// anchor is the time that copies of an event have in common.
func (e *event) anchor() time.Time { return cmp.Or(e.changes, &e.start).instant() }

// markOutdated takes events for copies only if they have one UID, one start and one title. Others are separate events.
func markOutdated(parts []*event, outdated map[*event]bool) {
	if len(parts) == 1 {
		return
	}
	type identity struct {
		uid, title string
		anchor     time.Time
		isChange   bool
	}
	newest := map[identity]*event{}
	identify := func(e *event) identity {
		id := identity{uid: e.uid, anchor: e.anchor(), isChange: e.changes != nil}
		if !id.isChange {
			id.title = wordingOf(withoutCancelMark(e.title)).key()
		}
		return id
	}
	for _, e := range parts {
		if id := identify(e); newest[id] == nil || e.newerThan(newest[id]) {
			newest[id] = e
		}
	}
	for _, e := range parts {
		if e.doubt == nil && newest[identify(e)].newerThan(e) {
			outdated[e] = true
		}
	}
}

// eachSeries gives the events of each UID.
func (c *Calendar) eachSeries() iter.Seq[[]*event] {
	return func(yield func([]*event) bool) {
		for rest := c.placed; len(rest) > 0; {
			parts := leadingSeries(rest, rest[0].series)
			if rest = rest[len(parts):]; !yield(parts) {
				return
			}
		}
	}
}

func (c *Calendar) series(name string) []*event {
	first, _ := slices.BinarySearchFunc(c.placed, name, func(e *event, name string) int { return cmp.Compare(e.series, name) })
	return leadingSeries(c.placed[first:], name)
}

func leadingSeries(events []*event, name string) []*event {
	if end := slices.IndexFunc(events, func(e *event) bool { return e.series != name }); end >= 0 {
		return events[:end]
	}
	return events
}

// dayOf numbers the participant's days.
func (c *Calendar) dayOf(t time.Time) int { return dayNumber(t.UTC().Add(c.zone(t))) }

// sharesUID is true of separate events that have one UID, which then does not tell them apart.
func sharesUID(parts []*event) bool {
	first := map[string]*event{}
	for _, e := range parts {
		if e.changes != nil {
			continue
		}
		if known := first[e.uid]; known == nil {
			first[e.uid] = e
		} else if known.title != e.title || !known.start.same(e.start) {
			return true
		}
	}
	return false
}
