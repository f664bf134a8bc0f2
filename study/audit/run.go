package audit

import (
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
)

// Cause is why a cell is NE.
type Cause string

// The causes. The protocol assigns the last three by itself.
const (
	Outage              Cause = "outage"
	AccountBlocked      Cause = "account_blocked"
	RateLimited         Cause = "rate_limited"
	CaptureLost         Cause = "capture_lost"
	OperatorError       Cause = "operator_error"
	Retried             Cause = "retried"
	Other               Cause = "other"
	Late                Cause = "late"
	MissedWindow        Cause = "missed_window"
	PrerequisiteMissing Cause = "prerequisite_missing"
)

// Causes lists every cause, the operator's usual ones first.
var Causes = []Cause{
	Outage, AccountBlocked, RateLimited, CaptureLost, OperatorError, Retried, Other, Late, MissedWindow, PrerequisiteMissing,
}

// Settlement is how a cell came by its mark.
type Settlement string

// The ways to settle.
const (
	ByPlan        Settlement = "plan"
	BySchedule    Settlement = "schedule"
	ByOperator    Settlement = "operator"
	ByAgreement   Settlement = "agreement"
	ByRevision    Settlement = "revision"
	ByOnePointGap Settlement = "one_point_gap"
	ByRoundTwo    Settlement = "round_2"
	ByAdjudicator Settlement = "adjudicator"
	ByLowerMark   Settlement = "lower_mark"
	ByCorrection  Settlement = "correction"
)

// Outcome is where a cell stands. The zero Outcome is pending.
type Outcome struct {
	Mark      rubric.Mark
	Cause     Cause
	SettledBy Settlement
	// Invented is asked only of a 0 that review settled.
	Invented Finding
}

// Settled reports whether the cell has its mark.
func (o Outcome) Settled() bool { return o.Mark != "" }

// Rows are the stored rows that decide a run, each in the order written.
type Rows struct {
	// In a Run, Records are those in force, and Replaced those that have given way.
	Records, Replaced []*storage.Record
	Replacements      []*storage.Replacement
	Marks             []*storage.Mark
	Amended           []*storage.AmendedCell
	Corrections       []*storage.Correction
}

// Step is one item of one run.
type Step struct {
	*Item
	Record *storage.Record
	Outcome
	Review
	// Correction is the one in force, if any.
	Correction *storage.Correction
}

// Open reports whether the item has yet to be sent.
func (s *Step) Open() bool { return s.Record == nil && !s.Settled() }

func (s *Step) delivered() bool { return s.Record != nil && s.Record.Delivered }

// lost reports whether the product will never have been told this item.
func (s *Step) lost() bool { return s.Settled() && !s.delivered() }

// Run is a slot with all that has happened in it. It never changes; With gives its successor.
type Run struct {
	Slot
	Rows     Rows
	Steps    []Step
	Workload Workload
	// days are the checkpoints' counts, without their times.
	days []Checkpoint
}

// With gives the run after more rows.
func (r *Run) With(more Rows) *Run {
	return r.Evaluate(Rows{
		Records:      slices.Concat(r.Rows.Records, more.Records),
		Replaced:     r.Rows.Replaced,
		Replacements: slices.Concat(r.Rows.Replacements, more.Replacements),
		Marks:        slices.Concat(r.Rows.Marks, more.Marks),
		Amended:      slices.Concat(r.Rows.Amended, more.Amended),
		Corrections:  slices.Concat(r.Rows.Corrections, more.Corrections),
	})
}

// Step finds an item by id, or gives nil. A nil run has no items.
func (r *Run) Step(item string) *Step {
	if r == nil {
		return nil
	}
	if at, ok := r.Script.position[item]; ok {
		return &r.Steps[at]
	}
	return nil
}

// Untold gives the items that a step needs, and that the product will never have been told.
func (r *Run) Untold(step *Step) (items []*Item) {
	for _, need := range step.needs {
		if r.Steps[need].lost() {
			items = append(items, r.Steps[need].Item)
		}
	}
	return items
}

// Cells are the steps that are scored.
func (r *Run) Cells() []Step { return r.Steps[len(r.Script.Battery.Facts):] }

// CellID names a step as product/battery/item.
func (r *Run) CellID(step *Step) string { return r.ID + "/" + step.ID }

// Evaluate works out where every item stands. Rows about items that an
// amendment withdrew are passed over.
func (s Slot) Evaluate(rows Rows) *Run { return s.evaluate(rows.inForce(), nil) }

// Outline is Evaluate for the schedule alone, which needs to know of most
// items only that they were delivered. exact are the records of the others.
func (s Slot) Outline(recorded []string, exact []*storage.Record) *Run {
	return s.evaluate(Rows{Records: exact}, recorded)
}

func (s Slot) evaluate(rows Rows, delivered []string) *Run {
	r := &Run{Slot: s, Rows: rows, Steps: make([]Step, len(s.Script.Items))}
	for i := range r.Steps {
		r.Steps[i].Item = &s.Script.Items[i]
	}
	dayReached, sketch := SeedingDay, &storage.Record{Delivered: true}
	note := func(item string, record *storage.Record) {
		if step := r.Step(item); step != nil {
			step.Record = record
			dayReached = max(dayReached, step.Day)
		}
	}
	for _, item := range delivered {
		note(item, sketch)
	}
	for _, record := range rows.Records {
		note(record.Item, record)
	}
	reopenedAt := map[string]int64{}
	for _, amended := range rows.Amended {
		if amended.Reopens {
			reopenedAt[amended.Item] = amended.Op
		}
	}
	for _, mark := range rows.Marks {
		if step := r.Step(mark.Item); step != nil && mark.Op > reopenedAt[mark.Item] && !r.SetAside(mark.Item, mark.Op) {
			step.addMark(mark)
		}
	}
	unavailable := make([]bool, len(r.Steps))
	for i := range r.Steps {
		step := &r.Steps[i]
		unavailable[i] = step.Probe != nil && step.Record == nil && (!slices.Contains(s.Product.Channels, step.Channel()) ||
			slices.ContainsFunc(step.needs, func(need int) bool { return unavailable[need] }))
		step.Outcome = r.outcome(step, unavailable[i], dayReached)
	}
	for _, correction := range rows.Corrections {
		stands := correction.Op > reopenedAt[correction.Item] && !r.SetAside(correction.Item, correction.Op)
		if step := r.Step(correction.Item); step != nil && step.Settled() && stands {
			step.Correction = correction
			step.Outcome = settled(rubric.Mark(correction.To), ByCorrection)
		}
	}
	for i := range r.Steps {
		r.Workload.add(&r.Steps[i])
	}
	r.days = r.countDays()
	return r
}

func (r *Run) outcome(step *Step, unavailable bool, dayReached int) Outcome {
	record := step.Record
	switch {
	case unavailable:
		return Outcome{Mark: rubric.NA, SettledBy: ByPlan}
	case record != nil && Cause(record.Cause) == Late && record.Late:
		return Outcome{Mark: rubric.NE, Cause: Late, SettledBy: BySchedule}
	case record != nil && record.Cause != "":
		return Outcome{Mark: rubric.NE, Cause: Cause(record.Cause), SettledBy: ByOperator}
	case record != nil && step.Probe != nil:
		return step.judge(r.Protocol.VersionOf(record).Plan, r.Protocol.Plan)
	case record != nil:
		return Outcome{}
	case r.Untold(step) != nil:
		return Outcome{Mark: rubric.NE, Cause: PrerequisiteMissing, SettledBy: BySchedule}
	case step.Day < dayReached:
		return Outcome{Mark: rubric.NE, Cause: MissedWindow, SettledBy: BySchedule}
	}
	return Outcome{}
}

// settled is the outcome of a mark that people chose. An NE of theirs has its reason in their note.
func settled(mark rubric.Mark, by Settlement) Outcome {
	if mark == rubric.NE {
		return Outcome{Mark: mark, Cause: Other, SettledBy: by}
	}
	return Outcome{Mark: mark, SettledBy: by}
}
