package audit

import (
	"slices"
	"time"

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

// GivenCauses are those that a person may give for a correction.
var GivenCauses = Causes[:slices.Index(Causes, Late)]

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
	ByMachine     Settlement = "machine"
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
	Marks             []*Mark
	MachineMarks      []*storage.MachineMark
	Draws             []*storage.Draw
	Amended           []*storage.AmendedCell
	Corrections       []*storage.Correction
}

// Step is one item of one run.
type Step struct {
	*Item
	Record *storage.Record
	Outcome
	Review
	// Machine is the grader's standing mark, if any. Show it only through ShownMachineMark.
	Machine *storage.MachineMark
	// Draw is its place in a sampled review, once it is captured and that is certain.
	Draw rubric.Draw
	// unavailable is set where the product lacks a channel that the item needs.
	unavailable bool
	chat        int64
	// Correction is the one in force, if any.
	Correction *storage.Correction
}

// Open reports whether the item has yet to be sent.
func (s *Step) Open() bool { return s.Record == nil && !s.Settled() }

func (s *Step) delivered() bool { return s.Record != nil && s.Record.Delivered }

// lost reports whether the product will never have been told this item.
func (s *Step) lost() bool { return s.Settled() && !s.delivered() }

// Run is a slot with all that has happened in it. A run that others can see
// never changes: With gives its successor, and Add is for a Copy of one's own.
type Run struct {
	Slot
	Rows     Rows
	Steps    []Step
	Workload Workload
	// days are the checkpoints' counts, without their times.
	days []Checkpoint
	// firstOpen is the position of the first item to send, or the number of items.
	firstOpen            int
	dayReached           int
	seededAt, lastSentAt time.Time
	// Copies share these two, which only a whole evaluation writes.
	chats       Chats
	reopenedAt  map[string]int64
	corrections map[string][]*storage.Correction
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
	r := &Run{
		Slot: s, Rows: rows, Steps: make([]Step, len(s.Script.Items)), days: make([]Checkpoint, len(s.Script.days)),
		reopenedAt: map[string]int64{}, corrections: map[string][]*storage.Correction{},
	}
	for i := range r.Steps {
		r.Steps[i].Item = &s.Script.Items[i]
	}
	for i, day := range s.Script.days {
		r.days[i].Day = day
	}
	sketch := &storage.Record{Delivered: true}
	for _, item := range delivered {
		r.takeRecord(r.Step(item), sketch)
	}
	for _, record := range rows.Records {
		step := r.Step(record.Item)
		r.takeRecord(step, record)
		r.chats.follow(step, record)
	}
	for _, amended := range rows.Amended {
		if amended.Reopens {
			r.reopenedAt[amended.Item] = amended.Op
		}
	}
	for _, mark := range rows.Marks {
		r.takeMark(r.Step(mark.Item), mark)
	}
	for _, mark := range rows.MachineMarks {
		r.takeMachineMark(r.Step(mark.Item), mark)
	}
	for _, draw := range rows.Draws {
		r.takeDraw(r.Step(draw.Item), draw)
	}
	for _, correction := range rows.Corrections {
		r.corrections[correction.Item] = append(r.corrections[correction.Item], correction)
	}
	for i := range r.Steps {
		r.settle(&r.Steps[i])
		r.count(&r.Steps[i], 1)
	}
	r.passClosed()
	r.seededAt = r.seedingEnd()
	return r
}

// takeRecord and takeMark get a nil step for an item that was withdrawn.
func (r *Run) takeRecord(step *Step, record *storage.Record) {
	if record.SentAt.After(r.lastSentAt) {
		r.lastSentAt = record.SentAt
	}
	if step != nil {
		step.Record = record
		r.dayReached = max(r.dayReached, step.Day)
	}
}

func (r *Run) takeMark(step *Step, mark *Mark) {
	if step != nil && r.stands(step, mark.Op) {
		step.addMark(mark)
	}
}

// stands reports whether what an operation said of a step is about its present key and text.
func (r *Run) stands(step *Step, op int64) bool {
	return op > r.reopenedAt[step.ID] && !r.SetAside(step.ID, op)
}

// settle works out a step's outcome from its own rows, the steps that it needs and the day reached.
func (r *Run) settle(step *Step) {
	step.unavailable = step.Probe != nil && step.Record == nil && (!slices.Contains(r.Product.Channels, step.Channel()) ||
		slices.ContainsFunc(step.needs, func(need int) bool { return r.Steps[need].unavailable }))
	step.Waiting, step.ReviewedBy, step.Correction = 0, "", nil
	step.Outcome = r.outcome(step)
	for _, correction := range r.corrections[step.ID] {
		if step.Settled() && r.stands(step, correction.Op) {
			step.Correction = correction
			step.Outcome = settled(rubric.Mark(correction.To), ByCorrection)
			if correction.Cause != "" {
				step.Cause = Cause(correction.Cause)
			}
		}
	}
}

// count puts a step into the run's counts with a weight of 1, and takes it out with -1.
func (r *Run) count(step *Step, weight int) {
	r.Workload.count(step, weight)
	r.days[step.checkpoint].count(step, weight)
}

func (r *Run) passClosed() {
	for r.firstOpen < len(r.Steps) && !r.Steps[r.firstOpen].Open() {
		r.firstOpen++
	}
}

func (r *Run) outcome(step *Step) Outcome {
	record := step.Record
	switch {
	case step.unavailable:
		return Outcome{Mark: rubric.NA, SettledBy: ByPlan}
	case record != nil && Cause(record.Cause) == Late && record.Late:
		return Outcome{Mark: rubric.NE, Cause: Late, SettledBy: BySchedule}
	case record != nil && record.Cause != "":
		return Outcome{Mark: rubric.NE, Cause: Cause(record.Cause), SettledBy: ByOperator}
	case record != nil && step.Probe != nil && r.LeftToMachine(step):
		return step.screened()
	case record != nil && step.Probe != nil && r.Protocol.Sampled() && step.Draw == rubric.NoDraw:
		return Outcome{} // Its place in the sample is not certain yet.
	case record != nil && step.Probe != nil:
		return step.judge(r.Protocol.VersionOf(record).Plan, r.Protocol.Plan)
	case record != nil:
		return Outcome{}
	case r.Untold(step) != nil:
		return Outcome{Mark: rubric.NE, Cause: PrerequisiteMissing, SettledBy: BySchedule}
	case step.Day < r.dayReached:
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
