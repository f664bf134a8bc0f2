package forecast

import "fmt"

// Comparison sets one arm against another, on the tasks that both forecast.
type Comparison struct {
	NTasks   int `json:"n_tasks"`
	NTargets int `json:"n_targets"`
	// Difference is the first arm's log score less the second's; nil with no shared task.
	Difference *Estimate `json:"difference"`
	// P is the two-sided p-value that goes with the interval; nil where there is none.
	P *float64 `json:"p"`
	// Transplant has the second arm in R2's place.
	Transplant Gate `json:"transplant"`
	// BeyondStranger is the first arm's skill over an R3 that also blends in the second arm.
	BeyondStranger *Estimate `json:"beyond_stranger"`
	Credited       bool      `json:"credited"`
	// Reason says in a plain sentence why the lift earns credit, or does not.
	Reason string `json:"reason"`
}

// Compare gives the lift of one system over another. An id that was not scored shares no task.
func (s *Scored) Compare(on, off string) Comparison {
	c := Comparison{Transplant: Gate{Status: NotAssessable}, Reason: "The two arms have no resolved task in common."}
	with, hasOn := s.view(on)
	without, hasOff := s.view(off)
	if !hasOn || !hasOff {
		return c
	}
	f := s.frame
	var lift tally
	var p []float64
	for i := range int32(len(f.slots)) {
		if f.scores(with, i) && without.has(i) {
			lift.add(&f.slots[i], f.mark(with, i, &p).log-f.mark(without, i, &p).log)
		}
	}
	if lift.n == 0 {
		return c
	}
	c.NTasks, c.NTargets, c.Difference = lift.n, len(lift.people), lift.estimate()
	c.P = lift.pValue()
	_, c.Transplant = f.gates(with, without)
	system := findSystem(f.d, on)
	var ifFloored *Estimate
	c.BeyondStranger, ifFloored = f.skillOverR3(system, f.testBeyond(system, without), s.standings[s.row(on)].dropped)
	c.Credited, c.Reason = c.credit(s.system(on), ifFloored)
	return c
}

// credit asks more than a lift: beating a weak arm, knowing the holidays, or knowing that gyms get skipped shows nothing about a person.
func (c *Comparison) credit(on *SystemResult, ifFloored *Estimate) (credited bool, reason string) {
	switch {
	case c.Difference.Lo == nil:
		return false, "The arms share tasks for only one person or one day, so a lift cannot be told from luck."
	case *c.Difference.Hi < 0:
		return false, on.SystemID + " does worse than the other arm."
	case !c.Difference.AboveZero():
		return false, "There is no clear lift: its interval reaches 0."
	case c.Transplant.Status == Survives:
		return false, "Most of the lift is knowledge that applies to everyone that day, such as a public holiday."
	case on.Verdict == BeatsRoutine:
		return false, "There is a lift, but the verdict on " + on.SystemID + " is " + string(on.Verdict) +
			": it was not shown to know more than the task and other people's evidence tell."
	case on.Verdict != TargetSpecific:
		return false, "There is a lift, but the verdict on " + on.SystemID + " is " + string(on.Verdict) + "."
	case c.Transplant.Status == NotAssessable:
		return false, "There is a lift, but too few people or days have comparable tasks to show that it is personal."
	case c.Transplant.Status != Collapses:
		return false, "There is a lift, but it may be knowledge that applies to everyone."
	case c.BeyondStranger == nil:
		return false, fmt.Sprintf("There is a lift, but the other arm and %s together missed over %g%% of the tasks, "+
			"so it cannot be set against other people's evidence. Have them forecast those tasks.", on.Stranger, 100*maxMissing)
	case !c.BeyondStranger.above(StrangerMargin):
		return false, fmt.Sprintf("There is a lift, but other people's evidence may give as much: beyond the stranger arm, %s, "+
			"it is %s, and the interval must lie above %g.", on.Stranger, phrase(c.BeyondStranger), StrangerMargin)
	case !clearsR3(c.BeyondStranger, ifFloored):
		return false, "There is a lift, but beyond the stranger arm it could come from leaving out bad forecasts. Supply the missing ones."
	}
	return true, "The lift is clear, is about each person, and is more than the stranger arm, " + on.Stranger +
		", gets from other people's evidence and no past outcomes."
}
