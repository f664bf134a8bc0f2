package audit

import (
	"slices"

	"memaudit/storage"
)

// With gives the run after more rows.
func (r *Run) With(more Rows) *Run {
	next := r.Copy()
	next.Add(more)
	return next
}

// Copy gives a run that Add may change.
func (r *Run) Copy() *Run {
	own := *r
	own.Steps, own.days = slices.Clone(r.Steps), slices.Clone(r.days)
	own.Rows.Records, own.Rows.Marks = slices.Clip(r.Rows.Records), slices.Clip(r.Rows.Marks)
	own.Rows.MachineMarks = slices.Clip(r.Rows.MachineMarks)
	return &own
}

// InOrder sorts steps as they are sent.
func InOrder(a, b *Step) int { return a.at - b.at }

// Add changes the run to what Evaluate would give with more rows, and gives the open items that are now skipped.
// Records and marks, which come by the thousand, cost only the steps that they reach.
func (r *Run) Add(more Rows) (skipped []*Step) {
	u := update{Run: r, wasOpen: map[*Step]bool{}}
	if r.changesThePast(more) {
		u.evaluateAgain(more)
	} else {
		u.extend(more)
	}
	for step, wasOpen := range u.wasOpen {
		if wasOpen && step.Record == nil && step.Settled() {
			skipped = append(skipped, step)
		}
	}
	slices.SortFunc(skipped, InOrder)
	return skipped
}

// changesThePast reports whether the rows can alter which earlier rows count.
func (r *Run) changesThePast(more Rows) bool {
	return len(more.Draws)+len(more.Replacements)+len(more.Amended)+len(more.Corrections) > 0 ||
		slices.ContainsFunc(more.Records, func(record *storage.Record) bool {
			step := r.Step(record.Item)
			return r.Replaced(record.Item) || step != nil && (step.Record != nil || step.Marked())
		})
}

// update is one call of Add. It holds no rule: it only finds the steps to settle again.
type update struct {
	*Run
	// wasOpen says of each step that it has reached how that stood before.
	wasOpen        map[*Step]bool
	reachedSeeding bool
}

func (u *update) evaluateAgain(more Rows) {
	next := u.Evaluate(Rows{
		Records:      slices.Concat(u.Rows.Records, more.Records),
		Replaced:     u.Rows.Replaced,
		Replacements: slices.Concat(u.Rows.Replacements, more.Replacements),
		Marks:        slices.Concat(u.Rows.Marks, more.Marks),
		MachineMarks: slices.Concat(u.Rows.MachineMarks, more.MachineMarks),
		Draws:        slices.Concat(u.Rows.Draws, more.Draws),
		Amended:      slices.Concat(u.Rows.Amended, more.Amended),
		Corrections:  slices.Concat(u.Rows.Corrections, more.Corrections),
	})
	for i := range u.Steps {
		u.wasOpen[&next.Steps[i]] = u.Steps[i].Open()
	}
	*u.Run = *next
}

func (u *update) extend(more Rows) {
	u.Rows.Records = append(u.Rows.Records, more.Records...)
	u.Rows.Marks = append(u.Rows.Marks, more.Marks...)
	u.Rows.MachineMarks = append(u.Rows.MachineMarks, more.MachineMarks...)
	dayBefore := u.dayReached
	for _, record := range more.Records {
		step := u.Step(record.Item)
		u.change(step, func() { u.takeRecord(step, record) })
		u.chats.follow(step, record)
	}
	if u.dayReached > dayBefore {
		u.leaveDays(dayBefore)
	}
	for _, mark := range more.Marks {
		step := u.Step(mark.Item)
		u.change(step, func() { u.takeMark(step, mark) })
	}
	for _, mark := range more.MachineMarks {
		step := u.Step(mark.Item)
		u.change(step, func() { u.takeMachineMark(step, mark) })
	}
	u.passClosed()
	if u.reachedSeeding {
		u.seededAt = u.seedingEnd()
	}
}

// leaveDays settles again the steps from a day up to the one now reached.
func (u *update) leaveDays(from int) {
	first, _ := slices.BinarySearchFunc(u.Steps, from, func(step Step, day int) int { return step.Day - day })
	for i := first; u.Steps[i].Day < u.dayReached; i++ {
		u.change(&u.Steps[i], func() {})
	}
}

// change edits a step and settles it again, and then the steps that need it if they can tell the difference.
func (u *update) change(step *Step, edit func()) {
	if step == nil {
		edit()
		return
	}
	wasLost, wasUnavailable := step.lost(), step.unavailable
	if _, reached := u.wasOpen[step]; !reached {
		u.wasOpen[step] = step.Open()
	}
	u.count(step, -1)
	edit()
	u.settle(step)
	u.count(step, 1)
	u.reachedSeeding = u.reachedSeeding || step.Probe == nil
	if step.Open() {
		u.firstOpen = min(u.firstOpen, step.at)
	}
	if step.lost() == wasLost && step.unavailable == wasUnavailable {
		return
	}
	for _, at := range step.neededBy {
		u.change(&u.Steps[at], func() {})
	}
}
