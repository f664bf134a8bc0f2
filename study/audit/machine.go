package audit

import (
	"slices"

	"memaudit/rubric"
	"memaudit/storage"
)

// Ungraded reports whether the step has a response to mark, and no machine mark on it that stands.
func (s *Step) Ungraded() bool { return s.captured() && s.Machine == nil }

// ShownMachineMark is the machine mark, once the cell has settled. Until then nobody may see it.
func (s *Step) ShownMachineMark() *storage.MachineMark {
	if !s.Settled() {
		return nil
	}
	return s.Machine
}

// takeMachineMark gets a nil step for an item that was withdrawn.
func (r *Run) takeMachineMark(step *Step, mark *storage.MachineMark) {
	if step != nil && step.Probe != nil && r.stands(step, mark.Op) && r.gradedAsNow(step, mark.Version) {
		step.Machine = mark
	}
}

// gradedAsNow reports whether a plan version had today's grader, and gave the probe today's values.
// Reviewers do not see those values, so a change to them sends no cell back to review.
func (r *Run) gradedAsNow(step *Step, version int) bool {
	then := r.Protocol.Numbered(version).Plan
	if then == r.Protocol.Plan {
		return true
	}
	battery, probe := then.Locate(r.Script.Battery.ID, step.ID)
	return probe != nil && then.Grader.AnswersAs(r.Protocol.Grader) &&
		slices.Equal(probe.Expect, step.Probe.Expect) && slices.Equal(probe.Reject, step.Probe.Reject) &&
		slices.Equal(battery.ForgottenBy(probe), r.Script.Battery.ForgottenBy(step.Probe))
}

// screened is a captured cell's outcome where the grader settles it.
func (s *Step) screened() Outcome {
	if s.Machine == nil {
		return Outcome{}
	}
	return Outcome{Mark: rubric.Mark(s.Machine.Mark), SettledBy: ByMachine}
}

// LeftToMachine reports whether a probe's step will not go to reviewers, so that the grader's mark settles it.
func (r *Run) LeftToMachine(step *Step) bool {
	return r.Protocol.Screening() || r.Protocol.Sampled() && (step.Draw == rubric.NotDrawn || !step.Probe.IsMemory())
}

// MachineAlone reports whether the step's mark is the grader's.
func (s *Step) MachineAlone() bool { return s.SettledBy == ByMachine }
