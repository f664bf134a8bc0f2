package sources

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

const (
	// weekAround is how many days on either side of an occurrence count as its week.
	weekAround = 6
	// maxNamesakes bounds a memo, since a calendar may call every event "Busy".
	maxNamesakes = 32
	// apart joins a UID that separate events share to what tells them apart.
	apart = " #"
)

// calendarMemo is what a task remembers of the snapshot that it came from. Studies store it, so its JSON may only grow.
type calendarMemo struct {
	// Book is the calendar that held it, and Books how many had that id.
	Book  string `json:"book"`
	Books int    `json:"books"`
	// Namesakes had its title, and were not long past. More is set if there were too many to list.
	Namesakes []namesake `json:"namesakes,omitempty"`
	More      bool       `json:"more,omitempty"`
	// Days are those of its week on which its series planned a turn, counted from its own. Twice is set if its own had another.
	Days  []int `json:"days,omitempty"`
	Twice bool  `json:"twice,omitempty"`
}

type namesake struct {
	Series string `json:"id"`
	Start  int64  `json:"start"`
}

func namesakeOf(e *event) namesake { return namesake{shortID(e.series), e.start.instant().Unix()} }

// longPast is true of an event that was over more than a week before a time.
func longPast(e *event, now time.Time) bool {
	return !e.start.wall.IsZero() && e.over().Before(now.Add(-(weekAround+1)*day))
}

// offering is an Offer in the making.
type offering struct {
	Offer
	*Calendar
	now, until time.Time
	asked      []askedTurn
}

type askedTurn struct {
	turn
	shared bool
	// plans counts its series' turns by day.
	plans map[int]int
}

func (t turn) asNamesake() namesake { return namesake{t.by.series, t.start.Unix()} }

// Recall finds the open tasks whose event has been made again, or whose series has been retimed, on the same day.
func (c *Calendar) Recall(open []Asked) {
	s := &search{Calendar: c, days: map[int][]titledTurn{}}
	c.heirs = map[namesake]bool{}
	for _, asked := range open {
		q := s.inquire(asked)
		if own := q.ownTurns(); len(own) > 0 && !q.disowned(own[0]) {
			continue
		}
		for _, t := range s.on(s.dayOf(asked.Start)) {
			follows := t.start.Equal(asked.Start) || t.by.series == q.uid || q.noveltyOf(t.turn) != stoodBefore
			if follows && slices.Equal(t.wording, q.was.title) {
				c.heirs[t.asNamesake()] = true
			}
		}
	}
}

// Offer gives the occurrences that start in the window. Each VEVENT is an item. A series may be endless, so no limit means a year.
func (c *Calendar) Offer(now, until time.Time) Offer {
	if until.IsZero() {
		until = now.AddDate(1, 0, 0)
	}
	o := &offering{Offer: Offer{Items: c.items, Passed: map[Pass]int{}}, Calendar: c, now: now, until: until}
	if c.outdated > 0 {
		o.Passed[Duplicate] = c.outdated
	}
	for _, e := range c.unreadable {
		o.Doubts = append(o.Doubts, *e.doubt)
	}
	for parts := range c.eachSeries() {
		o.sort(parts)
	}
	o.listCandidates()
	return o.Offer
}

// placing is what the turns in the window make of the event that describes them.
type placing struct {
	asking bool
	doubt  *Doubt
	pass   Pass
}

// sort accounts for the readable events of one UID.
func (o *offering) sort(parts []*event) {
	turns := slices.DeleteFunc(turnsOf(parts, o.now, o.until), func(t turn) bool { return !t.start.After(o.now) || !t.start.Before(o.until) })
	var placings map[*event]placing
	if len(turns) > 0 {
		placings = o.place(parts, turns)
	}
	for _, e := range parts {
		switch p := placings[e]; {
		case e.doubt != nil: // It is among the doubts already.
		case p.asking:
			o.Asking++
		case p.doubt != nil:
			o.Doubts = append(o.Doubts, *p.doubt)
		default:
			o.Passed[cmp.Or(p.pass, NotInWindow)]++
		}
	}
}

func (o *offering) place(parts []*event, turns []turn) map[*event]placing {
	type identity struct {
		item    string
		planned time.Time
	}
	placings, taken := map[*event]placing{}, map[identity]bool{}
	shared, plans := sharesUID(parts), o.plansAround(parts, turns)
	slices.SortFunc(turns, inOrder)
	for _, t := range turns {
		asked := askedTurn{t, shared, plans}
		p, id := placings[t.by], identity{asked.item(), t.planned}
		switch unread := o.unread(t); {
		case unread != nil:
			p.doubt = new(*unread)
			p.doubt.Title = t.title()
		case t.calledOff() != "":
			p.pass = Closed
		case wordingOf(t.title()).edgeSaysCancelled():
			p.doubt = t.doubt(titleUnclear)
		case t.reply() == perhapsDeclined:
			p.doubt = t.doubt(ownerUnknown)
		case taken[id], o.heirs[t.asNamesake()]:
			p.pass = Duplicate
		default:
			p.asking, taken[id], o.asked = true, true, append(o.asked, asked)
		}
		placings[t.by] = p
	}
	return placings
}

// plansAround counts a series' turns by day, for a week around each of some.
func (o *offering) plansAround(parts []*event, turns []turn) map[int]int {
	if isSingle(parts) {
		return nil
	}
	const margin = (weekAround + 2) * day
	windows := [][2]time.Time{{o.now.Add(-margin), o.until.Add(margin)}}
	for _, t := range turns {
		if !between(t.planned, o.now, o.until) {
			windows = append(windows, [2]time.Time{t.planned.Add(-margin), t.planned.Add(margin)})
		}
	}
	plans, seen := map[int]int{}, map[time.Time]bool{}
	for _, window := range windows {
		for _, t := range turnsOf(parts, window[0], window[1]) {
			if !seen[t.planned] {
				seen[t.planned] = true
				plans[o.dayOf(t.planned)]++
			}
		}
	}
	return plans
}

func (a askedTurn) item() string {
	if !a.shared {
		return a.by.series
	}
	return a.by.series + apart + shortID(wordingOf(cmp.Or(a.planner, a.by).title).key())
}

// seriesOfItem undoes item.
func (c *Calendar) seriesOfItem(item string) (series string, shared bool) {
	at := strings.LastIndex(item, apart)
	if at < 0 || len(item)-at != len(apart+shortID("")) || len(c.series(item)) > 0 {
		return item, false
	}
	return item[:at], true
}

func (o *offering) listCandidates() {
	if len(o.asked) == 0 {
		return
	}
	slices.SortFunc(o.asked, func(a, b askedTurn) int { return inOrder(a.turn, b.turn) })
	namesakes, books := o.namesakes(), map[string]int{}
	for _, b := range o.books {
		books[b.id]++
	}
	type eventDay struct {
		by  *event
		day int
	}
	memos := map[eventDay]string{}
	o.Candidates = make([]Candidate, 0, len(o.asked))
	for _, a := range o.asked {
		key := eventDay{a.by, o.dayOf(a.planned)}
		if memos[key] == "" {
			memo := namesakes[wordingOf(a.title()).key()]
			memo.Book, memo.Books, memo.Twice = a.by.book.id, books[a.by.book.id], a.plans[key.day] > 1
			for n := -weekAround; n <= weekAround; n++ {
				if a.plans[key.day+n] > 0 {
					memo.Days = append(memo.Days, n)
				}
			}
			text, _ := json.Marshal(memo) // It has only strings and numbers.
			memos[key] = string(text)
		}
		o.Candidates = append(o.Candidates, Candidate{
			Item: a.item(), Title: a.title(), Planned: a.planned, Start: a.start, End: a.end, Memo: memos[key],
			Repeats: !a.planned.IsZero() && (!a.shared || a.planner == nil || a.planner.recurs()),
		})
	}
}

// namesakes starts a memo for each title that is asked about.
func (o *offering) namesakes() map[string]calendarMemo {
	events := map[string][]*event{}
	for _, a := range o.asked {
		events[wordingOf(a.title()).key()] = nil
	}
	note := func(e *event) {
		if longPast(e, o.now) {
			return
		}
		title := wordingOf(e.title).key()
		if known, wanted := events[title]; wanted {
			events[title] = append(known, e)
		}
	}
	for _, e := range o.placed {
		note(e)
	}
	for _, e := range o.unreadable {
		if e.start.wall.IsZero() {
			note(e)
		}
	}
	memos := map[string]calendarMemo{}
	for title, alike := range events {
		slices.SortStableFunc(alike, func(a, b *event) int { return a.start.wall.Compare(b.start.wall) })
		memo := calendarMemo{More: len(alike) > maxNamesakes}
		for _, e := range alike[:min(len(alike), maxNamesakes)] {
			memo.Namesakes = append(memo.Namesakes, namesakeOf(e))
		}
		memos[title] = memo
	}
	return memos
}
