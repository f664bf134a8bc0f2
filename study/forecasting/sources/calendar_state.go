package sources

import "time"

// The methods of an occurrence's outcome: which line of the table gave it.
const (
	byUID       = "calendar"
	byMark      = "calendar, marked as cancelled"
	byCancelled = "calendar, cancelled in its title"
	byDecline   = "calendar, declined by its owner"
	bySameStart = "calendar, by its title and start"
	bySameDay   = "calendar, at another time that day"
	byAbsence   = "gone from the calendar"
	byVouching  = "gone from the calendar, as a person confirmed"
)

// Why an occurrence that can be read gives no task, or no answer.
const (
	titleChanged   Cause = "words were added to its title, and may say that it is off"
	titleUnclear   Cause = "its title may say that it is off"
	ownerUnknown   Cause = "someone has declined it, who may be the calendar's owner"
	uidReused      Cause = "its UID now seems to belong to another event"
	copiesDiffer   Cause = "the calendar has versions of it that disagree"
	perhapsAnother Cause = "it is gone, but another event may have taken its place"
	perhapsUnread  Cause = "it is gone, but an event that cannot be read may be it"
	bookMissing    Cause = "the calendar that held it is not in the export"
	bookUnknown    Cause = "it is gone, and the release that issued it did not note its calendar"
	pastMissing    Cause = "it is gone, but the export shows nothing from before it"
)

const (
	sayWhat   = "`memaudit forecast correct` can give the answer"
	vouchHint = "; if it was truly deleted, drive with --accept-loss"
)

var turnRemedies = map[Cause]string{
	titleChanged:   `to call it off, put "Cancelled:" before its title; else ` + sayWhat,
	titleUnclear:   `to call it off, put "Cancelled:" before its title; else reword the title`,
	ownerUnknown:   "name the file after its owner's address, as in ana@example.org.ics; or " + sayWhat,
	uidReused:      "use an export that keeps each event's UID; or " + sayWhat,
	copiesDiffer:   "delete the older version or the older file; or " + sayWhat,
	perhapsAnother: sayWhat,
	bookMissing:    "export that calendar again under the same name" + vouchHint,
	bookUnknown:    "check that every calendar is in the export" + vouchHint,
	pastMissing:    "export the calendar with its past events" + vouchHint,
}

func (t turn) doubt(cause Cause) *Doubt {
	return &Doubt{File: t.by.path, Line: t.by.line, Title: t.title(), Cause: cause, Remedy: turnRemedies[cause]}
}

// unread gives the doubt of an unreadable event that describes the turn, or may.
func (c *Calendar) unread(t turn) *Doubt {
	if t.by.doubt != nil {
		return t.by.doubt
	}
	if t.planner != nil && t.planner.doubt != nil {
		return t.planner.doubt
	}
	mayHaveTitle := func(e *event) bool {
		return e.title == "" || retitled(wordingOf(t.title()), wordingOf(e.title)).keepsTitle()
	}
	for _, e := range c.unplaced[t.by.series] {
		if e.changes != nil || t.planner == nil || mayHaveTitle(e) {
			return e.doubt
		}
	}
	for _, e := range c.strays {
		if !t.planned.IsZero() && (e.start.wall.IsZero() || c.dayOf(e.anchor()) == c.dayOf(t.planned)) && mayHaveTitle(e) {
			return e.doubt
		}
	}
	return nil
}

// reply is the owner's. A change that lists nobody has its series' reply.
func (t turn) reply() reply {
	if t.by.reply == noGuests && t.planner != nil {
		return t.planner.reply
	}
	return t.by.reply
}

// calledOff gives the method by which the turn is cancelled, and is empty if it stands.
func (t turn) calledOff() string {
	changed := t.planner != nil && t.planner != t.by
	switch {
	case t.excluded, t.by.cancelled, changed && t.planner.cancelled:
		return byMark
	case markedCancelled(t.by.title):
		return byCancelled
	case changed && (markedCancelled(t.planner.title) || retitled(wordingOf(t.planner.title), wordingOf(t.title())) == cancelAdded):
		return byCancelled
	case t.reply() == declined:
		return byDecline
	}
	return ""
}

// fate says what a turn shows of an occurrence that had this title and start.
func (c *Calendar) fate(t turn, was occurrence, method string) Finding {
	if doubt := c.unread(t); doubt != nil {
		return Finding{Doubt: doubt}
	}
	if off := t.calledOff(); off != "" {
		return Finding{Answer: Cancelled, Method: off}
	}
	switch title := retitled(was.title, wordingOf(t.title())); {
	case title == cancelAdded:
		return Finding{Answer: Cancelled, Method: byCancelled}
	case title == wordsAdded, title == reworded:
		return Finding{Doubt: t.doubt(titleChanged)}
	case t.reply() == perhapsDeclined:
		return Finding{Doubt: t.doubt(ownerUnknown)}
	case !t.start.Equal(was.start):
		return Finding{Answer: Moved, Method: method}
	}
	return Finding{Answer: Kept, Method: method}
}

// occurrence is what a turn was when it was asked about.
type occurrence struct {
	title wording
	start time.Time
}
