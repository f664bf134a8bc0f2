package sources

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Find says what became of each occurrence.
func (c *Calendar) Find(due []Asked, lossAccepted bool) (found []Finding) {
	s := &search{Calendar: c, lossAccepted: lossAccepted, days: map[int][]titledTurn{}}
	for _, asked := range due {
		finding := s.inquire(asked).answer()
		if finding.Doubt != nil {
			finding.Doubt = new(*finding.Doubt)
			finding.Doubt.Title = asked.Title
		}
		found = append(found, finding)
	}
	return found
}

// Holds goes by the UID and the title together, since some exports number their events afresh.
func (c *Calendar) Holds(asked Asked) bool {
	uid, _ := c.seriesOfItem(asked.Item)
	return slices.ContainsFunc(c.series(uid), func(e *event) bool { return e.title == asked.Title })
}

// search keeps what several inquiries need. Most need none of it, since their UID settles them.
type search struct {
	*Calendar
	lossAccepted bool
	days         map[int][]titledTurn
	// holders gives up to two series for each title.
	holders map[string][]string
}

type titledTurn struct {
	turn
	wording wording
}

// on gives the turns that start on one of the participant's days.
func (s *search) on(date int) []titledTurn {
	turns, known := s.days[date]
	if known {
		return turns
	}
	midnight := moment{dateOfDay(date), s.zone, true}
	for parts := range s.eachSeries() {
		for _, t := range turnsOf(parts, midnight.instant(), midnight.deadline()) {
			if s.dayOf(t.start) == date {
				turns = append(turns, titledTurn{t, wordingOf(t.title())})
			}
		}
	}
	slices.SortFunc(turns, func(a, b titledTurn) int { return inOrder(a.turn, b.turn) })
	s.days[date] = turns
	return turns
}

func (s *search) titleStandsBeside(title wording, series string) bool {
	if s.holders == nil {
		s.holders = map[string][]string{}
		for _, e := range slices.Concat(s.placed, s.unreadable) {
			key := wordingOf(e.title).key()
			if known := s.holders[key]; len(known) < 2 && !slices.Contains(known, e.series) {
				s.holders[key] = append(known, e.series)
			}
		}
	}
	return len(title) > 0 && slices.ContainsFunc(s.holders[title.key()], func(holder string) bool { return holder != series })
}

// inquiry looks for one task's occurrence, by the lines of the table in docs/reference/drive-rules.md.
type inquiry struct {
	*search
	asked Asked
	was   occurrence
	// memo is nil for a task of an earlier release.
	memo *calendarMemo
	// uid is its series, and parts what now has that UID. shared is set if separate events had it, or have it.
	uid    string
	parts  []*event
	shared bool
	// planned is its planned start, or else its start.
	planned time.Time
}

func (s *search) inquire(asked Asked) *inquiry {
	q := &inquiry{search: s, asked: asked, was: occurrence{wordingOf(asked.Title), asked.Start}, planned: asked.Planned.UTC()}
	if q.planned.IsZero() {
		q.planned = asked.Start.UTC() // A single event may since have become the first of a series.
	}
	if memo := new(calendarMemo); json.Unmarshal([]byte(asked.Memo), memo) == nil {
		q.memo = memo
	}
	q.uid, q.shared = s.seriesOfItem(asked.Item)
	q.parts = s.series(q.uid)
	q.shared = q.shared || sharesUID(q.parts)
	return q
}

func (q *inquiry) answer() Finding {
	own := q.ownTurns()
	if len(own) > 0 && !q.disowned(own[0]) {
		return q.byIdentity(own)
	}
	if unread := q.unplaced[q.uid]; len(unread) > 0 && (!q.shared || q.couldBe(unread[0])) {
		return Finding{Doubt: unread[0].doubt}
	}
	if found, ok := q.byTitleAndStart(); ok {
		return found
	}
	if found, ok := q.byDay(len(own) == 0); ok {
		return found
	}
	if len(own) > 0 {
		return Finding{Doubt: own[0].doubt(uidReused)}
	}
	return q.byAbsence()
}

func (q *inquiry) retitling(t turn) retitling { return retitled(q.was.title, wordingOf(t.title())) }

// ownTurns have its UID, and its planned start if it repeats. There are several only if the calendar has copies.
func (q *inquiry) ownTurns() []turn {
	if len(q.parts) == 0 {
		return nil
	}
	if q.asked.Planned.IsZero() && isSingle(q.parts) {
		start := q.parts[0].start.instant()
		return turnsOf(q.parts, start, start)
	}
	turns := slices.DeleteFunc(turnsOf(q.parts, q.planned, q.planned), func(t turn) bool {
		return !t.planned.Equal(q.planned) && (!t.planned.IsZero() || !t.start.Equal(q.was.start))
	})
	if len(turns) > 1 {
		// Of separate events at one time, it is the one whose title is nearest.
		nearest := q.retitling(slices.MinFunc(turns, func(a, b turn) int { return cmp.Compare(q.retitling(a), q.retitling(b)) }))
		turns = slices.DeleteFunc(turns, func(t turn) bool { return q.retitling(t) > max(nearest, cancelAdded) })
	}
	return turns
}

// disowned is true if the UID is no identity, as in an export that numbers its events afresh.
func (q *inquiry) disowned(t turn) bool {
	switch title := q.retitling(t); {
	case title == sameTitle, t.by.doubt != nil:
		return false
	case !title.keepsTitle():
		return q.shared || q.titleStandsBeside(q.was.title, q.uid)
	}
	// A title with more words is the same event's, unless the old one has newly appeared at the old time.
	return slices.ContainsFunc(q.atItsStart(), func(other turn) bool {
		return other.by.series != q.uid && other.calledOff() == "" && q.retitling(other) == sameTitle && q.noveltyOf(other) == appeared
	})
}

func (q *inquiry) byIdentity(own []turn) Finding {
	t, found := own[0], q.fate(own[0], q.was, byUID)
	for _, other := range own[1:] {
		if q.fate(other, q.was, byUID).Answer != found.Answer {
			return Finding{Doubt: other.doubt(copiesDiffer)}
		}
	}
	if found.Doubt != nil {
		return found
	}
	for _, e := range q.parts {
		revises := q.shared && e.changes == nil && e.uid == t.by.uid && e.sequence > cmp.Or(t.planner, t.by).sequence
		if revises && retitled(q.was.title, wordingOf(e.title)).keepsTitle() && q.novelty(e) != stoodBefore {
			return Finding{Doubt: turn{by: e}.doubt(copiesDiffer)}
		}
	}
	if q.tradedPlaces(t) {
		return Finding{Doubt: t.doubt(uidReused)}
	}
	return found
}

// tradedPlaces is true if a single event now stands where a namesake stood, or the other way round. Their UIDs may have been dealt anew.
func (q *inquiry) tradedPlaces(t turn) bool {
	if !t.planned.IsZero() || t.start.Equal(q.was.start) || q.memo == nil {
		return false
	}
	namesakeAt := func(start time.Time, fits func(namesake) bool) bool {
		return slices.ContainsFunc(q.on(q.dayOf(start)), func(other titledTurn) bool {
			return other.start.Equal(start) && other.by.series != q.uid && slices.Equal(other.wording, q.was.title) && fits(namesakeOf(other.by))
		})
	}
	for _, then := range q.memo.Namesakes {
		tookItsPlace := func(now namesake) bool { return now.Series == then.Series && now.Start != then.Start }
		stillThere := func(now namesake) bool { return now == then }
		if namesakeAt(q.was.start, tookItsPlace) || then.Start == t.start.Unix() && !namesakeAt(t.start, stillThere) {
			return true
		}
	}
	return false
}

// atItsStart gives the turns that start when it did, with its title or that and a word for cancelled.
func (q *inquiry) atItsStart() (turns []turn) {
	for _, t := range q.on(q.dayOf(q.was.start)) {
		if t.start.Equal(q.was.start) && retitled(q.was.title, t.wording) <= cancelAdded {
			turns = append(turns, t.turn)
		}
	}
	return turns
}

func (q *inquiry) byTitleAndStart() (found Finding, ok bool) {
	turns := q.atItsStart()
	standing := distinct(slices.DeleteFunc(slices.Clone(turns), func(t turn) bool { return q.fate(t, q.was, "").Answer == Cancelled }))
	switch {
	case len(turns) == 0:
		return found, false
	case len(standing) > 1:
		return Finding{Doubt: standing[0].doubt(perhapsAnother)}, true
	}
	return q.fate(append(standing, turns...)[0], q.was, bySameStart), true
}

// distinct drops the copies among turns that are in order.
func distinct(turns []turn) []turn {
	return slices.CompactFunc(turns, func(a, b turn) bool { return a.by.series == b.by.series && a.start.Equal(b.start) })
}

// byDay looks for one occurrence of its series on its day, or one new event with its title.
func (q *inquiry) byDay(trustUID bool) (found Finding, ok bool) {
	var heirs []turn
	unsure := false
	if trustUID {
		heirs = slices.DeleteFunc(q.seriesAround(), func(t turn) bool { return q.daysFromPlan(t) != 0 })
		unsure = len(heirs) > 0 && q.memo != nil && q.memo.Twice
	}
	for _, t := range q.on(q.dayOf(q.was.start)) {
		if q.isStranger(t) && slices.Equal(t.wording, q.was.title) && q.noveltyOf(t.turn) != stoodBefore {
			heirs, unsure = append(heirs, t.turn), unsure || q.noveltyOf(t.turn) != appeared || len(t.wording) == 0
		}
	}
	switch heirs = distinct(heirs); {
	case len(heirs) == 0:
		return found, false
	case len(heirs) > 1, unsure:
		return Finding{Doubt: heirs[0].doubt(perhapsAnother)}, true
	}
	return q.fate(heirs[0], q.was, bySameDay), true
}

// seriesAround gives its series' turns in its week.
func (q *inquiry) seriesAround() []turn {
	if len(q.parts) == 0 || q.shared {
		return nil
	}
	const margin = (weekAround + 2) * day
	turns := slices.DeleteFunc(turnsOf(q.parts, q.planned.Add(-margin), q.planned.Add(margin)), func(t turn) bool {
		days := q.daysFromPlan(t)
		return days < -weekAround || days > weekAround || q.disowned(t)
	})
	slices.SortFunc(turns, inOrder)
	return turns
}

func (q *inquiry) daysFromPlan(t turn) int {
	if t.planned.IsZero() {
		return q.dayOf(t.start) - q.dayOf(q.planned)
	}
	return q.dayOf(t.planned) - q.dayOf(q.planned)
}

// isStranger is true of a turn that stands, and is not of its series.
func (q *inquiry) isStranger(t titledTurn) bool {
	return (t.by.series != q.uid || q.shared) && retitled(q.was.title, t.wording).keepsTitle() && t.calledOff() == ""
}

// novelty is whether an event with its title was there when the task was issued.
type novelty int

const (
	stoodBefore novelty = iota
	appeared
	mayHaveAppeared
)

func (q *inquiry) noveltyOf(t turn) novelty {
	if t.planner != nil && t.planner.title == t.title() {
		return q.novelty(t.planner)
	}
	return q.novelty(t.by)
}

// novelty knows a namesake by its UID or by its start, since either may change.
func (q *inquiry) novelty(e *event) novelty {
	if longPast(e, q.asked.Issued) {
		return stoodBefore
	}
	if q.memo == nil {
		return mayHaveAppeared
	}
	now, own := namesakeOf(e), shortID(q.uid)
	for _, then := range q.memo.Namesakes {
		sameUID := then.Series == now.Series && then.Series != own && e.uid != "" && !sharesUID(q.series(e.series))
		sameStart := then.Start == now.Start && (then.Series != own || now.Series == own)
		if sameUID || sameStart {
			return stoodBefore
		}
	}
	if q.memo.More {
		return mayHaveAppeared
	}
	return appeared
}

// byAbsence cancels it only if nothing else could be it, and the export would have shown it.
func (q *inquiry) byAbsence() Finding {
	if doubt := cmp.Or(q.successor(), q.unreadSuccessor()); doubt != nil {
		return Finding{Doubt: doubt}
	}
	doubt := q.exportFallsShort()
	switch {
	case doubt == nil:
		return Finding{Answer: Cancelled, Method: byAbsence}
	case q.lossAccepted:
		return Finding{Answer: Cancelled, Method: byVouching}
	}
	return Finding{Doubt: doubt}
}

// successor names an event of its week that may be it, on another day or under a longer title.
func (q *inquiry) successor() *Doubt {
	if len(q.parts) > 0 && q.asked.Planned.IsZero() {
		return turn{by: q.parts[0]}.doubt(perhapsAnother)
	}
	for _, t := range q.seriesAround() {
		if !t.excluded && (q.memo == nil || !slices.Contains(q.memo.Days, q.daysFromPlan(t))) {
			return t.doubt(perhapsAnother)
		}
	}
	// An event that is put off is often made again for the same day of the next week.
	for n := -weekAround; n <= weekAround+1; n++ {
		for _, t := range q.on(q.dayOf(q.was.start) + n) {
			if !q.isStranger(t) || t.by.doubt != nil {
				continue
			}
			isNew := q.noveltyOf(t.turn) != stoodBefore
			if !slices.Equal(t.wording, q.was.title) { // The memo has only its own title.
				isNew = t.start.Equal(q.was.start) || t.by.created == 0 || t.by.created >= q.asked.Issued.Unix()
			}
			if isNew {
				return t.doubt(perhapsAnother)
			}
		}
	}
	return nil
}

func (q *inquiry) unreadSuccessor() *Doubt {
	at := slices.IndexFunc(q.unreadable, q.couldBe)
	if at < 0 {
		return nil
	}
	return perhapsIn(q.unreadable[at].doubt)
}

func perhapsIn(unread *Doubt) *Doubt {
	doubt := *unread
	doubt.Cause, doubt.Detail = perhapsUnread, fmt.Sprintf("%s: %s", unread.Cause, unread.Detail)
	return &doubt
}

// couldBe is true of an unreadable event unless what can be read of it shows that it is another.
func (q *inquiry) couldBe(e *event) bool {
	days := q.dayOf(e.start.instant()) - q.dayOf(q.was.start)
	inWeek := e.start.wall.IsZero() || e.changes != nil || days >= -weekAround && days <= weekAround
	anotherTurn := e.series == q.uid && e.changes != nil && !e.start.wall.IsZero()
	mayHaveTitle := e.title == "" || retitled(q.was.title, wordingOf(e.title)).keepsTitle()
	return mayHaveTitle && !anotherTurn && (inWeek || e.uid == "") && q.novelty(e) != stoodBefore
}

// exportFallsShort is nil if the calendar that held it is here and whole, and reaches back before it.
func (q *inquiry) exportFallsShort() *Doubt {
	short := func(cause Cause, file string) *Doubt {
		return &Doubt{File: file, Cause: cause, Remedy: turnRemedies[cause]}
	}
	// Its own series is here with its earlier turns, and no longer plans it.
	cutShort := !q.shared && slices.ContainsFunc(q.parts, func(e *event) bool {
		ranBefore := e.recurs() && !e.start.plus(e.length).After(q.planned)
		return ranBefore && retitled(q.was.title, wordingOf(e.title)) == sameTitle
	})
	books := slices.DeleteFunc(slices.Clone(q.books), func(b *book) bool { return q.memo != nil && b.id != q.memo.Book })
	switch {
	case q.memo != nil && len(books) < max(1, q.memo.Books):
		return short(bookMissing, "")
	case q.memo == nil && !q.oneFile:
		return short(bookUnknown, "")
	}
	for _, b := range books {
		if b.tear != nil {
			return perhapsIn(b.tear)
		}
		if !cutShort && (b.firstOver.IsZero() || b.firstOver.After(earlierOf(q.planned, q.was.start))) {
			return short(pastMissing, b.path)
		}
	}
	return nil
}
