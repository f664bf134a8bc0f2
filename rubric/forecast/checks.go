package forecast

import (
	"fmt"
	"math"
)

// checks runs every test of the verdict, including those after the one that decides.
func checks(r *SystemResult, live bool, s Settings) []Check {
	stranger, _ := strangerCheck(r, s)
	return []Check{
		checkLeak:        leakCheck(r),
		checkCrowd:       skillCheck("Beats the crowd?", r.SkillVsR1, "Its scored forecasts cover under two people or two days.", s),
		checkRoutine:     skillCheck("Beats their routine?", r.SkillVsR2, "Too few people or days have an established routine.", s),
		checkCalibration: calibrationCheck(r),
		checkWrongPerson: gateCheck("Fails on someone else?", r.Permutation, "on someone else"),
		checkGeneric:     gateCheck("More than generic?", r.Transplant, "from its view of everyone else"),
		checkDropped:     droppedCheck(r, live),
		checkStranger:    stranger,
	}
}

func leakCheck(r *SystemResult) Check {
	c := Check{Question: "Blind to outcomes?", Status: NotAssessable}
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

func calibrationCheck(r *SystemResult) Check {
	c := r.Calibration
	out := Check{Question: "Calibrated?", Status: c.Status}
	switch c.Status {
	case Pass:
		out.Detail = "Its probabilities match how often things happen"
	case Warn:
		out.Detail = "Its probabilities may be somewhat off, or some answers are too rare to check"
	case Fail:
		out.Detail = "Its probabilities are clearly off"
		if fit := failedFit(r.Strata); fit != "" {
			out.Detail += " for " + fit + "."
			return out
		}
	default:
		out.Detail = "There are too few outcomes to check."
		return out
	}
	out.Detail += fmt.Sprintf("; confidence and accuracy differ by %.1f points on average.", 100**c.ECE)
	return out
}

// failedFit describes the first answer whose fit fails; it is empty where only an ECE does.
func failedFit(strata []StratumScores) string {
	for _, stratum := range strata {
		for _, answer := range stratum.Answers {
			if fit := stratum.Calibration.Answers[answer]; fit.Status == Fail {
				found := fmt.Sprintf("the intercept is %.2f (ideally 0)", *fit.Intercept)
				if fit.Slope != nil {
					found += fmt.Sprintf(" and the slope %.2f (ideally 1)", *fit.Slope)
				}
				return fmt.Sprintf("the answer %s of %s: %s", answer, stratum.TaskType, found)
			}
		}
	}
	return ""
}

func gateCheck(question string, g Gate, elsewhere string) Check {
	c := Check{Question: question, Status: g.Status}
	switch g.Status {
	case NotAssessable:
		c.Detail = "Too few people or days have comparable tasks."
		return c
	case Collapses:
		c.Status = Pass
	case Survives:
		c.Status = Fail
	}
	c.Detail = fmt.Sprintf("%s bits on the right person and %s %s, a loss of %s.", Signed(*g.TrueBits), Signed(*g.PermutedBits),
		elsewhere, phrase(g.Loss))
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

// Signed spells bits with their sign. What is nearly zero gets a fourth place,
// since a verdict can turn on which side of zero it lies.
func Signed(bits float64) string {
	switch size := math.Abs(bits); {
	case size < 0.00005:
		return "0.000"
	case size < 0.0005:
		return fmt.Sprintf("%+.4f", bits)
	}
	return fmt.Sprintf("%+.3f", bits)
}

func phrase(e *Estimate) string {
	if e.Lo == nil {
		return Signed(e.Bits) + " bits"
	}
	return fmt.Sprintf("%s bits (95%% interval %s to %s)", Signed(e.Bits), Signed(*e.Lo), Signed(*e.Hi))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
