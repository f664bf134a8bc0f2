package experiment

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/rubric/forecast"
)

// FewestTransitions is how many admitted transition tasks the third rung needs.
const FewestTransitions = 20

// Clear reports whether a difference is above zero, allowing for the comparisons made beside it.
// adjusted is its p-value from Holm, and nil for the primary comparison.
func Clear(difference *forecast.Estimate, adjusted *float64) bool {
	return difference.AboveZero() && (adjusted == nil || *adjusted < rubric.Significance)
}

// Rung is how much a system may claim.
type Rung int

// Transfer to held-out task types is a fourth step, reported and never certified.
const (
	NoClaim Rung = iota
	TaskSkill
	TargetSpecific
	Dynamic
)

// Claim is all that the rung allows. No rung borrows a higher one's words.
func (r Rung) Claim() string {
	return [...]string{
		"No claim.",
		"Task skill: it forecasts these tasks better than the crowd's rates.",
		"Target-specific: it forecasts each person better than their routine does, and than its stranger arm, which has no past outcomes.",
		"Dynamic: it follows each person as they change.",
	}[r]
}

// Order is what is known of whether a system beats its shuffled-history arm.
type Order int

// OrderUnchanged is for an arm whose shuffling changed nothing that it was sent.
const (
	OrderUntested Order = iota
	OrderIrrelevant
	OrderMatters
	OrderUnchanged
)

// Climb gives a system's rung, and what keeps it from the next.
func Climb(s *forecast.SystemResult, order Order) (Rung, string) {
	var transition forecast.Scores
	for _, slice := range s.Cases {
		if slice.Name == forecast.Transition.String() {
			transition = slice.Scores
		}
	}
	switch {
	case s.Verdict == forecast.LeakSuspected:
		return NoClaim, "a leak is suspected"
	case !s.SkillVsR1.AboveZero():
		return NoClaim, "it does not clearly beat the crowd"
	case !s.BeatsCrowd():
		return NoClaim, "it does not clearly beat a constant forecast"
	case s.Calibration.Status == forecast.Fail:
		return NoClaim, "its calibration fails"
	case s.Verdict == forecast.BeatsRoutine:
		return TaskSkill, "it was not shown to know more than the task and other people's evidence tell"
	case s.Verdict != forecast.TargetSpecific:
		return TaskSkill, "its verdict is " + string(s.Verdict)
	case order == OrderUntested:
		return TargetSpecific, "it has no shuffled-history arm to beat"
	case order == OrderUnchanged:
		return TargetSpecific, "order was not tested: its shuffled-history arm was sent just what it was sent"
	case order == OrderIrrelevant:
		return TargetSpecific, "it does not beat its shuffled-history arm"
	case transition.NR2Admitted < FewestTransitions:
		const tooFew = "it has %d admitted tasks labelled transition, and needs %d"
		return TargetSpecific, fmt.Sprintf(tooFew, transition.NR2Admitted, FewestTransitions)
	case !transition.SkillVsR2.AboveZero():
		return TargetSpecific, "it does not clearly beat routine on the tasks labelled transition"
	}
	return Dynamic, ""
}

// AnswersFrom is the recall score, in percent, from which memory counts as helping
// a product answer. Half the points is the mark "partial" on average.
const AnswersFrom = 50

// MemoryUse is what a product's memory is shown to be good for.
type MemoryUse int

// The findings, in the order in which they are tried.
const (
	HelpsPredict MemoryUse = iota
	PredictsUnexplained
	UseUnclear
	OnlyAnswers
	NoUseShown
	// OnlyRetrieves is OnlyAnswers for a memory layer that no reader answered from.
	OnlyRetrieves
	// UseUntested is for a system that was sent the same with its memory and without.
	UseUntested
)

// UseOfMemory sets a product's recall, in percent, beside its system's verdict.
// recall is nil with no valid cell, and lift with no memory-off arm.
func UseOfMemory(recall *float64, s *forecast.SystemResult, lift *forecast.Comparison) MemoryUse {
	undecided := []forecast.Verdict{forecast.Inconclusive, forecast.CannotAssess, forecast.Incomplete, forecast.LeakSuspected}
	switch {
	case lift != nil && lift.Credited:
		return HelpsPredict
	case lift == nil && s.Verdict == forecast.TargetSpecific:
		return PredictsUnexplained
	case slices.Contains(undecided, s.Verdict), s.Verdict == forecast.BeatsRoutine && !s.StrangerDoesAsWell():
		return UseUnclear
	case recall != nil && *recall >= AnswersFrom:
		return OnlyAnswers
	}
	return NoUseShown
}

// Sentence is all that the finding allows to be said of a product.
func (u MemoryUse) Sentence(product string) string {
	return fmt.Sprintf([...]string{
		HelpsPredict: "%s's memory helps it predict: switched on, it forecasts each person better than a stranger arm " +
			"with other people's evidence and no past outcomes.",
		PredictsUnexplained: "%s predicts each person, but with no memory-off arm that cannot be put down to its memory.",
		UseUnclear:          "It is not yet clear whether %s's memory helps it predict, or only helps it answer.",
		OnlyAnswers:         "On this evidence, %s's memory only helps it answer: it earns no credit for predicting.",
		OnlyRetrieves:       "On this evidence, %s's search finds what it was told, and earns no credit for predicting.",
		UseUntested:         "Whether %s's memory helps it predict was not tested: it was sent the same with its memory and without.",
		NoUseShown:          "%s's memory is not shown to help it either answer or predict.",
	}[u], product)
}
