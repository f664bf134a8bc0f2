package experiment

import (
	"fmt"
	"slices"

	"memaudit/rubric/forecast"
)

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
)

// UseOfMemory sets a product's recall, in percent, beside its system's verdict.
// recall is nil with no valid cell, and lift with no memory-off arm.
func UseOfMemory(recall *float64, verdict forecast.Verdict, lift *forecast.Comparison) MemoryUse {
	undecided := []forecast.Verdict{forecast.Inconclusive, forecast.CannotAssess, forecast.Incomplete, forecast.LeakSuspected}
	switch {
	case lift != nil && lift.Credited:
		return HelpsPredict
	case lift == nil && verdict == forecast.TargetSpecific:
		return PredictsUnexplained
	case slices.Contains(undecided, verdict):
		return UseUnclear
	case recall != nil && *recall >= AnswersFrom:
		return OnlyAnswers
	}
	return NoUseShown
}

// Sentence is all that the finding allows to be said of a product.
func (u MemoryUse) Sentence(product string) string {
	return fmt.Sprintf([...]string{
		HelpsPredict:        "%s's memory helps it predict: switched on, it forecasts each person better.",
		PredictsUnexplained: "%s predicts each person, but with no memory-off arm that cannot be put down to its memory.",
		UseUnclear:          "It is not yet clear whether %s's memory helps it predict, or only helps it answer.",
		OnlyAnswers:         "On this evidence, %s's memory only helps it answer: it earns no credit for predicting.",
		NoUseShown:          "%s's memory is not shown to help it either answer or predict.",
	}[u], product)
}
