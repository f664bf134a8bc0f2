package audit

import (
	"fmt"
	"slices"
	"time"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// State is where a checkpoint stands in time.
type State string

// A checkpoint waits for seeding to end, is upcoming, due, overdue, then done.
const (
	Waiting  State = "waiting"
	Upcoming State = "upcoming"
	Due      State = "due"
	Overdue  State = "overdue"
	Done     State = "done"
)

// Checkpoint is one day of a run. Day 0 is the seeding, which has no window.
type Checkpoint struct {
	Day   int   `json:"day"`
	State State `json:"state"`
	Items int   `json:"items"`
	Open  int   `json:"open"`
	NA    int   `json:"na"`
	NE    int   `json:"ne"`
	// Skipped counts the items that are NA or NE without anyone having been asked to send them.
	Skipped  int       `json:"skipped"`
	OpensAt  time.Time `json:"opens_at,omitzero"`
	ClosesAt time.Time `json:"closes_at,omitzero"`
}

// DayName is "seeding" or "day 7".
func DayName(day int) string {
	if day == SeedingDay {
		return "seeding"
	}
	return fmt.Sprintf("day %d", day)
}

// SeededAt is when the run's clock started: its last delivered fact or, if none
// arrived, its last attempt. It is zero until seeding has ended.
func (r *Run) SeededAt() time.Time { return r.seededAt }

func (r *Run) seedingEnd() (at time.Time) {
	if r.firstOpen < len(r.Script.Battery.Facts) {
		return time.Time{}
	}
	anyDelivered := false
	for i := range r.Script.Battery.Facts {
		step := &r.Steps[i]
		if step.Record == nil || anyDelivered && !step.delivered() {
			continue
		}
		if step.delivered() != anyDelivered || step.Record.SentAt.After(at) {
			at = step.Record.SentAt
		}
		anyDelivered = step.delivered()
	}
	return at
}

func (c *Checkpoint) count(step *Step, weight int) {
	if step.Record == nil && step.Settled() {
		c.Skipped += weight
	}
	c.Items += weight
	switch {
	case step.Open():
		c.Open += weight
	case step.SettledBy == ByPlan:
		c.NA += weight
	case step.Mark == rubric.NE:
		c.NE += weight
	}
}

// Finished reports whether nothing is left to send on an item's day.
func (r *Run) Finished(item *Item) bool { return r.days[item.checkpoint].Open == 0 }

// SentAfter gives the records whose sending time lies after a time.
func (r *Run) SentAfter(at time.Time) []*storage.Record {
	if !r.lastSentAt.After(at) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Rows.Records), func(record *storage.Record) bool { return !record.SentAt.After(at) })
}

// OpensAt counts hours, not calendar days: a change of daylight saving moves no window.
func OpensAt(seededAt time.Time, day int) time.Time {
	return seededAt.Add(time.Duration(day) * 24 * time.Hour)
}

// Checkpoints gives the run's days as they stand at a time.
func (r *Run) Checkpoints(at time.Time) []Checkpoint {
	days, seededAt := slices.Clone(r.days), r.SeededAt()
	for i := range days {
		c := &days[i]
		if c.Day != SeedingDay && !seededAt.IsZero() {
			c.OpensAt = OpensAt(seededAt, c.Day)
			c.ClosesAt = c.OpensAt.Add(r.Protocol.Rules.Window())
		}
		c.State = c.stateAt(at)
	}
	return days
}

func (c *Checkpoint) stateAt(at time.Time) State {
	switch {
	case c.Open == 0:
		return Done
	case c.Day == SeedingDay:
		return Due
	case c.OpensAt.IsZero():
		return Waiting
	case at.Before(c.OpensAt):
		return Upcoming
	case at.After(c.ClosesAt):
		return Overdue
	}
	return Due
}

// firstOf gives the item that would be sent first on a day, once everything
// still open on earlier days has been given up, and how many items that is.
func (r *Run) firstOf(day int) (first *Step, givenUp int) {
	lost := map[int]bool{}
	for i := r.firstOpen; i < len(r.Steps); i++ {
		step := &r.Steps[i]
		switch {
		case step.Day > day:
			return nil, givenUp
		case !step.Open():
			continue
		case step.Day < day || slices.ContainsFunc(step.needs, func(need int) bool { return lost[need] }):
			lost[i] = true
			givenUp++
		default:
			return step, givenUp
		}
	}
	return nil, givenUp
}

// Turn is what a run asks of its operator.
type Turn struct {
	// Step is nil when nothing can be sent now.
	Step *Step
	// Checkpoint holds Step or, without one, is the next to open. It is zero in a finished run.
	Checkpoint Checkpoint
	// GivesUp counts the overdue items that recording Step would make NE.
	GivesUp int
}

// Next gives the item to send: one whose window is open, else the first overdue one.
func (r *Run) Next(now time.Time) Turn {
	days := r.Checkpoints(now)
	for _, state := range []State{Due, Overdue, Upcoming} {
		for _, c := range days {
			if c.State != state {
				continue
			}
			if state == Upcoming {
				return Turn{Checkpoint: c}
			}
			if step, givenUp := r.firstOf(c.Day); step != nil {
				return Turn{step, c, givenUp}
			}
		}
	}
	return Turn{}
}

// Admit refuses an item that may not be sent at this time, and otherwise gives its turn.
func (r *Run) Admit(item string, sentAt time.Time) (Turn, error) {
	step := r.Step(item)
	if err := r.checkOpen(item, step); err != nil {
		return Turn{}, err
	}
	days := r.Checkpoints(sentAt)
	at := step.checkpoint
	if days[at].State == Upcoming {
		return Turn{}, r.tooEarly(step, days[at], sentAt)
	}
	// An earlier day holds this one up only while its own window is open.
	for _, earlier := range days[:at] {
		if earlier.State != Due {
			continue
		}
		if first, _ := r.firstOf(earlier.Day); first != nil {
			return Turn{}, r.outOfOrder(step, first)
		}
	}
	first, givenUp := r.firstOf(step.Day)
	if first == nil || first.at > step.at {
		return Turn{}, refuse.Because("%s needs an overdue item that was never sent", r.CellID(step)).
			Hint("record the overdue item first, or go on with the next message and this cell becomes NE")
	}
	if first != step {
		return Turn{}, r.outOfOrder(step, first)
	}
	return Turn{step, days[at], givenUp}, nil
}

func (r *Run) outOfOrder(step, first *Step) error {
	return refuse.Because("%s is out of order: %s comes first", r.CellID(step), first.ID).Of(refuse.OutOfOrder).
		Hint("send %s, or log it as NE with the cause", first.ID)
}

func (r *Run) tooEarly(step *Step, c Checkpoint, sentAt time.Time) error {
	return refuse.Because("%s is too early: %s opens %s (%s)", r.CellID(step), DayName(c.Day),
		words.Time(c.OpensAt, r.Protocol.Zone), c.OpensAt.In(r.Protocol.Zone).Format(time.RFC3339)).
		Of(refuse.TooEarly).Hint("send nothing to the product until then, in %s", words.Span(c.OpensAt.Sub(sentAt)))
}

func (r *Run) checkOpen(item string, step *Step) error {
	const moveOn = "go on with the next message; `memaudit next` shows it"
	switch {
	case step == nil:
		return refuse.Because("battery %s has no item %q", r.Script.Battery.ID, item).Of(refuse.NoItem).
			Hint("`memaudit next %s` names the item to send", r.ID)
	case step.Record != nil:
		return refuse.Because("%s is already recorded, and only the first response counts", r.CellID(step)).Of(refuse.ItemSettled).
			Hint("do not retry or regenerate; `memaudit replace` mends a wrong paste. Otherwise %s", moveOn)
	case step.Cause != "":
		return refuse.Because("%s is NE (%s) and is skipped", r.CellID(step), step.Cause).Of(refuse.ItemSettled).
			Hint(moveOn)
	case step.Settled():
		return refuse.Because("%s is NA and is skipped: the plan of %s lacks a channel that it needs", r.CellID(step), r.Product.ID).
			Of(refuse.NotAllowed).Hint(moveOn)
	}
	return nil
}
