package sources

import (
	"fmt"
	"strings"
	"time"
)

// Reading is one snapshot of a calendar or a to-do list. An answer needs a record that shows it, and what
// cannot be understood costs its own item and no other.
type Reading interface {
	// Holds reports whether the item of a task is plainly there, whatever has become of it.
	Holds(asked Asked) bool
	// Recall is told of the tasks that are not due yet, before Offer, so that an item whose id has changed is not asked about twice.
	Recall(open []Asked)
	// Offer accounts for every item, and gives those to ask about from now until a time. A zero until sets no limit.
	Offer(now, until time.Time) Offer
	// Find gives a finding for each task that is due. With lossAccepted, a person has vouched that what is absent is truly gone.
	Find(due []Asked, lossAccepted bool) []Finding
}

// Offer sorts a snapshot's items. An item is what its file lists: an event, a whole series, or a to-do.
type Offer struct {
	// Items is counted as the files are read. Each gives candidates and so is among Asking, or is passed over, or is a doubt.
	Items, Asking int
	Candidates    []Candidate
	Passed        map[Pass]int
	Doubts        []Doubt
}

// Accounted reports whether no item has gone missing on the way.
func (o Offer) Accounted() bool {
	placed := o.Asking + len(o.Doubts)
	for _, count := range o.Passed {
		placed += count
	}
	return placed == o.Items
}

// Pass is why an item that was understood gives no task today.
type Pass string

// The reasons.
const (
	NotInWindow Pass = "not_in_window"
	Closed      Pass = "done_or_cancelled"
	NoDeadline  Pass = "no_deadline"
	Duplicate   Pass = "duplicate"
	Template    Pass = "template"
	NotATodo    Pass = "not_a_to_do"
)

// Candidate is an occurrence or a deadline that may become a task.
type Candidate struct {
	// Item and Planned know it again from day to day: its id, and its series' start for it or its deadline.
	Item, Title string
	Planned     time.Time
	// Repeats is set for a turn of a series.
	Repeats bool
	// Start is an event's. End is when the task is decided.
	Start, End time.Time
	// Heard is set where the app knows only what a device heard, so that gaps count against the task.
	Heard bool
	// Memo is what the reader needs to remember of today's snapshot. It is stored with the task, and is private.
	Memo string
}

// Asked is a task as it was issued. One from an earlier release has no Memo.
type Asked struct {
	Candidate
	Issued time.Time
	// SawCompletion is set if this source has shown that person completing anything.
	SawCompletion bool
}

// Finding has either an answer and its method, or a doubt. A method is published, so it holds none of a person's text.
type Finding struct {
	Answer, Method string
	Doubt          *Doubt
}

// Cause says in our own words why an item gave no task or no answer, as in "its deadline cannot be read". It is published.
type Cause string

// Doubt is an item that gives no task, or no answer.
type Doubt struct {
	File string
	// Line is 0 for an item that the file does not have.
	Line  int
	Title string
	Cause Cause
	// Detail may quote the file. Remedy says what would settle it.
	Detail, Remedy string
}

func (d Doubt) String() string {
	place := d.File
	if d.Line > 0 {
		place += fmt.Sprintf(", line %d", d.Line)
	}
	if d.Title != "" {
		place += fmt.Sprintf(", %q", d.Title)
	}
	why := string(d.Cause)
	if d.Detail != "" {
		why += " (" + d.Detail + ")"
	}
	return strings.TrimSuffix(place+": "+why+"; "+d.Remedy, "; ")
}
