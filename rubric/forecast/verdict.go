package forecast

import (
	"cmp"
	"fmt"
)

// DirectionalBelow is the number of targets under which a verdict only points the way.
const DirectionalBelow = 20

// The checks, in order.
const (
	checkLeak = iota
	checkCrowd
	checkRoutine
	checkCalibration
	checkWrongPerson
	checkGeneric
	checkDropped
	checkStranger
)

const (
	moreData      = "More people, or tasks on more days, would narrow the interval."
	supplyMissing = "Supply the missing forecasts, or run a live study, where forecasts are sealed before their outcomes."
)

// ruling is a verdict with the check that decided it.
type ruling struct {
	verdict        Verdict
	check          int
	reason, remedy string
}

func decide(r *SystemResult, live bool, s Settings) {
	r.Checks = checks(r, live, s)
	found := rule(r, s)
	r.Verdict, r.Reason, r.Remedy = found.verdict, found.reason, found.remedy
	r.Directional = r.NTargets < DirectionalBelow
	if r.Directional && r.Checks[found.check].Status == Fail {
		r.Remedy = fmt.Sprintf("With under %d people this only points the way. If it holds up: %s", DirectionalBelow, r.Remedy)
	}
	if found.verdict != TargetSpecific {
		r.Checks[found.check].Decided = true
	}
	// Only after the ruling, since hindsight can leave a verdict open, and never gives no_skill.
	r.Checks[checkCrowd] = heldToHindsight(r.Checks[checkCrowd], r, s)
}

// rule applies the first line of the verdict table that holds.
func rule(r *SystemResult, s Settings) ruling {
	is := func(check int, status Status) bool { return r.Checks[check].Status == status }
	const beats = "It beats the crowd and "
	switch {
	case is(checkLeak, Fail):
		return ruling{LeakSuspected, checkLeak,
			"It predicts canary tasks, whose outcomes are random, so outcomes may be reaching it early.",
			"Find how outcomes reach the system, close that path, and forecast new tasks."}
	case r.NForecasts == 0:
		return ruling{CannotAssess, checkCrowd,
			"None of its forecasts has an outcome to be scored against.",
			"Add outcomes for the tasks of at least two people."}
	case is(checkCrowd, NotAssessable):
		return ruling{CannotAssess, checkCrowd,
			"Its scored forecasts are about one person, or resolve mostly on one day, so skill cannot be told from luck.",
			"Forecast for at least two people, on tasks that resolve on several days; twenty people give a firm verdict."}
	case is(checkCrowd, Fail):
		return ruling{NoSkill, checkCrowd,
			"It does no better than guessing from what other people do: " + phrase(r.SkillVsR1) + ".",
			"The system needs better evidence or a better model; more tasks of this kind are unlikely to help."}
	case is(checkRoutine, NotAssessable):
		return ruling{CannotAssess, checkRoutine,
			"Fewer than two people have an established routine to compare it with, or their tasks resolve mostly on one day.",
			fmt.Sprintf("Collect %s over %s for at least two people, on a task type where their routine predicts better than the crowd.",
				count(s.AdmissionOutcomes, "outcome"), count(s.AdmissionDays, "day"))}
	case is(checkRoutine, Fail):
		return ruling{RoutineReplay, checkRoutine,
			"It adds nothing to each person's own routine: " + phrase(r.SkillVsR2) + ".",
			"Give the system evidence of when people will depart from their routine, and forecast new tasks."}
	case is(checkCalibration, Fail):
		return ruling{Miscalibrated, checkCalibration,
			"Its probabilities do not match how often things happen.",
			"Recalibrate on past outcomes, starting with the strata that fail, and forecast new tasks."}
	case is(checkCrowd, Undecided):
		return ruling{Inconclusive, checkCrowd, "Whether it beats the crowd is still open: " + phrase(r.SkillVsR1) + ".", moreData}
	case r.SkillVsHindsight == nil:
		return ruling{Inconclusive, checkCrowd,
			"It beats the crowd's running rate, but in strata so small that a constant forecast could too.",
			fmt.Sprintf("Collect at least %d outcomes of one task type and horizon.", hindsightFrom)}
	case !r.BeatsCrowd():
		return ruling{Inconclusive, checkCrowd,
			"It beats the crowd's running rate, but not clearly the best constant forecast: " + phrase(r.SkillVsHindsight) + ".", moreData}
	case is(checkRoutine, Undecided):
		return ruling{
			Inconclusive, checkRoutine, "Whether it beats each person's routine is still open: " + phrase(r.SkillVsR2) + ".", moreData,
		}
	case is(checkWrongPerson, Fail):
		return ruling{NotTargetSpecific, checkWrongPerson,
			"Its forecasts keep most of their skill when scored against the wrong person.",
			"Give the system evidence that tells one person from another, and forecast new tasks."}
	case is(checkGeneric, Fail):
		return ruling{NotTargetSpecific, checkGeneric,
			"Most of its gain is knowledge that applies to everyone that day, such as a public holiday.",
			"Give the system evidence about each person's own circumstances, and forecast new tasks."}
	case is(checkCalibration, NotAssessable):
		return ruling{CannotAssess, checkCalibration,
			beats + "routine, but there are too few outcomes to check its probabilities.",
			fmt.Sprintf("Collect outcomes until an answer has happened %d times, and failed to happen as often.", minEvents)}
	case is(checkWrongPerson, NotAssessable) || is(checkGeneric, NotAssessable):
		return ruling{CannotAssess, checkWrongPerson,
			beats + "routine, but too few people or days have comparable tasks to swap.",
			fmt.Sprintf("On several days, issue tasks of one type and horizon that resolve in the same %s for several people.", s.Match)}
	case is(checkWrongPerson, Undecided):
		return ruling{Inconclusive, checkWrongPerson,
			beats + "routine, but it is not yet clear that it loses that skill on the wrong person.", moreData}
	case is(checkGeneric, Undecided):
		return ruling{Inconclusive, checkGeneric,
			beats + "routine, but its gain may be knowledge that applies to everyone.", moreData}
	case is(checkDropped, Fail):
		return ruling{Incomplete, checkDropped,
			fmt.Sprintf("It lacks forecasts for %s, and its skill could come from leaving out bad ones.", count(r.NMissing, "task")),
			supplyMissing}
	case !is(checkStranger, Pass):
		_, remedy := strangerCheck(r, s)
		reason := beats + "each person's routine, but was not shown to know more than the task and other people's evidence tell."
		if is(checkStranger, NotAssessable) {
			return ruling{BeatsRoutine, checkStranger, reason + " " + r.Checks[checkStranger].Detail, remedy}
		}
		gain := phrase(cmp.Or(r.SkillVsR3IfMissingFloored, r.SkillVsR3))
		if r.SkillVsR3IfMissingFloored != nil {
			gain += ", with its missing tasks at the worst score"
		}
		return ruling{BeatsRoutine, checkStranger, reason + " Over its stranger arm, " + r.Stranger + ", it gains " + gain + ".", remedy}
	}
	remedy := "This shows predictive skill only, not understanding or cause."
	switch {
	case r.NTargets < DirectionalBelow:
		remedy = fmt.Sprintf("Repeat it with at least %d people to make the verdict firm.", DirectionalBelow)
	case r.Sealing == Retrospective:
		remedy = "A live study would show that the forecasts came before their outcomes."
	}
	return ruling{verdict: TargetSpecific, remedy: remedy,
		reason: beats + "each person's routine, does not fail calibration, and loses its skill on anyone else. It also beats its " +
			"stranger arm, " + r.Stranger + ", which was to have the same tasks, other people's evidence and no past outcomes."}
}
