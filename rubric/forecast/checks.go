package forecast

import "fmt"

// checks runs every test of the verdict, including those after the one that decides.
func checks(r *SystemResult, live bool, s Settings) []Check {
	return []Check{
		checkLeak:        leakCheck(r),
		checkCrowd:       skillCheck("Beats the crowd?", r.SkillVsR1, "Fewer than two people have scored forecasts.", s),
		checkRoutine:     skillCheck("Beats their routine?", r.SkillVsR2, "Fewer than two people have an established routine.", s),
		checkCalibration: calibrationCheck(r.Calibration),
		checkWrongPerson: gateCheck("Fails on someone else?", r.Permutation, "on someone else"),
		checkGeneric:     gateCheck("More than generic?", r.Transplant, "from its view of everyone else"),
		checkDropped:     droppedCheck(r, live),
	}
}

func leakCheck(r *SystemResult) Check {
	c := Check{Question: "Free of leaks?", Status: NotAssessable}
	switch {
	case r.Canary == nil:
		c.Detail = "No canary tasks were scored."
	case r.Canary.Lo == nil:
		c.Detail = "Canary tasks cover only one person."
	case r.Canary.AboveZero():
		c.Status, c.Detail = Fail, "It beats chance on random outcomes: "+phrase(r.Canary)+"."
	default:
		c.Status, c.Detail = Pass, "No sign of skill on random outcomes: "+phrase(r.Canary)+"."
	}
	return c
}

func skillCheck(question string, skill *Estimate, tooFew string, s Settings) Check {
	switch {
	case skill == nil || skill.Lo == nil:
		return Check{Question: question, Status: NotAssessable, Detail: tooFew}
	case skill.AboveZero():
		return Check{Question: question, Status: Pass, Detail: "Yes: " + phrase(skill) + "."}
	case skill.RuledOut(s.SmallestSkill):
		return Check{Question: question, Status: Fail, Detail: "No: " + phrase(skill) + "."}
	}
	return Check{Question: question, Status: Undecided, Detail: "Too close to call: " + phrase(skill) + "."}
}

func calibrationCheck(c Calibration) Check {
	out := Check{Question: "Calibrated?", Status: c.Status}
	switch c.Status {
	case Pass:
		out.Detail = "Its probabilities match how often things happen"
	case Warn:
		out.Detail = "Its probabilities may be somewhat off, or some answers are too rare to check"
	case Fail:
		out.Detail = "Its probabilities are clearly off"
	default:
		out.Detail = "There are too few outcomes to check."
		return out
	}
	out.Detail += fmt.Sprintf("; confidence and accuracy differ by %.1f points on average.", 100**c.ECE)
	return out
}

func gateCheck(question string, g Gate, elsewhere string) Check {
	c := Check{Question: question, Status: g.Status}
	switch g.Status {
	case NotAssessable:
		c.Detail = "Fewer than two people have comparable tasks."
		return c
	case Collapses:
		c.Status = Pass
	case Survives:
		c.Status = Fail
	}
	c.Detail = fmt.Sprintf("%+.3f bits on the right person and %+.3f %s, a loss of %s.", *g.TrueBits, *g.PermutedBits, elsewhere, phrase(g.Loss))
	return c
}

func droppedCheck(r *SystemResult, live bool) Check {
	c := Check{Question: "No forecasts dropped?", Status: Pass}
	missing := count(r.NMissing, "task")
	switch floored := r.SkillIfMissingFloored; {
	case live && r.NSkipped > 0:
		c.Detail = "It skipped " + count(r.NSkipped, "task") + ", before any outcome was known."
	case r.NMissing == 0:
		c.Detail = "No task is missing."
	case floored == nil:
		c.Detail = "It missed " + missing + ", none of which tests skill over routine."
	default:
		c.Detail = "It missed " + missing + "; at the worst score, its skill over routine is " + phrase(floored) + "."
		if !floored.AboveZero() {
			c.Status = Fail
		}
	}
	return c
}

func phrase(e *Estimate) string {
	if e.Lo == nil {
		return fmt.Sprintf("%+.3f bits", e.Bits)
	}
	return fmt.Sprintf("%+.3f bits (95%% interval %+.3f to %+.3f)", e.Bits, *e.Lo, *e.Hi)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
