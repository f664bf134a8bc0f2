package audit

import (
	"slices"
	"time"

	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// Slip is what was wrong with the study's copy of a reply.
type Slip string

// The causes of a replacement.
const (
	WrongText  Slip = "wrong_text"
	Incomplete Slip = "incomplete"
)

// Slips lists them.
var Slips = []Slip{WrongText, Incomplete}

// FirstReply is what the operator vouches for with a replacement.
const FirstReply = "This is the product's first reply to that message. I did not send it again, regenerate or swipe."

// inForce puts each replacement's record in the place of the one that it replaces.
func (rows Rows) inForce() Rows {
	if len(rows.Replacements) == 0 {
		return rows
	}
	rows.Records, rows.Replaced = slices.Clone(rows.Records), slices.Clip(rows.Replaced)
	for _, replacement := range rows.Replacements {
		at := slices.IndexFunc(rows.Records, func(record *storage.Record) bool { return record.Item == replacement.Item })
		if at >= 0 && rows.Records[at].Op < replacement.Op {
			rows.Replaced = append(rows.Replaced, rows.Records[at])
			record := replacement.Record()
			record.Chat = rows.Records[at].Chat
			rows.Records[at] = record
		}
	}
	return rows
}

// SetAside reports whether a replacement has voided what an operation said of an item:
// a mark or correction of its earlier text, or a correction from while it was skipped.
func (r *Run) SetAside(item string, op int64) bool {
	step := r.Step(item)
	if step == nil || step.Record == nil {
		return false
	}
	return slices.ContainsFunc(r.Rows.Replacements, func(replacement *storage.Replacement) bool {
		return op < replacement.Op && replacement.Op <= step.Record.Op
	})
}

// Replaced reports whether the item's response is a replacement.
func (r *Run) Replaced(item string) bool {
	return slices.ContainsFunc(r.Rows.Replacements, func(replacement *storage.Replacement) bool { return replacement.Item == item })
}

// Around gives the records written before an item's, and those after it.
func (r *Run) Around(step *Step) (before, after []*storage.Record) {
	at := slices.Index(r.Rows.Records, step.Record)
	return r.Rows.Records[:at], r.Rows.Records[at+1:]
}

// CheckReplaceable refuses an item whose record may not be replaced.
func (r *Run) CheckReplaceable(step *Step) error {
	if step.Record == nil {
		return refuse.Because("%s has no record, so there is nothing to replace", r.CellID(step)).
			Of(refuse.Missing).Hint("record it in its turn; if it was skipped for an NE that was a mistake, replace that NE")
	}
	if step.Record.Cause == "" || step.Record.Late && Cause(step.Record.Cause) == Late {
		return nil
	}
	_, after := r.Around(step)
	for _, later := range after {
		if later.Cause == "" {
			return refuse.Because("the NE of %s can no longer be replaced: %s was recorded after it", r.CellID(step), later.Item).
				Of(refuse.OutOfOrder).
				Hint("an NE can be replaced only while nothing but NEs follow it; log a deviation to say what happened")
		}
	}
	return nil
}

// Timing judges a recorded item by another sending time, under the rules that it was captured under.
// It gives how long after its window that is, and the cause if that makes it NE.
func (r *Run) Timing(step *Step, sentAt time.Time) (lateBy time.Duration, cause Cause, err error) {
	if step.Probe == nil {
		return 0, "", nil
	}
	rules := r.Protocol.VersionOf(step.Record).Plan.Rules
	opensAt := OpensAt(r.SeededAt(), step.Day)
	if sentAt.Before(opensAt) {
		return 0, "", refuse.Because("%s would be too early: %s opened %s", r.CellID(step), DayName(step.Day),
			opensAt.In(r.Protocol.Zone).Format(time.RFC3339)).
			Of(refuse.TooEarly).Hint("give the time at which this message was really sent")
	}
	lateBy = max(sentAt.Sub(opensAt.Add(rules.Window())), 0)
	if lateBy > 0 && rules.Late == plan.ExcludeLate {
		cause = Late
	}
	return lateBy, cause, nil
}
