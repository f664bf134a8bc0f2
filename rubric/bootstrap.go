package rubric

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

const (
	// Cells of one run share an account, so whole runs are resampled as soon
	// as there are enough of them to say anything.
	fewestRunsToResample = 5
	runResamples         = 2000
	tailShare            = 0.025
)

// Unit is what a bootstrap resampled.
type Unit string

// The two resampling units.
const (
	OverCells Unit = "cells"
	OverRuns  Unit = "runs"
)

// Interval is a 95% percentile bootstrap interval.
type Interval struct {
	Range
	Over Unit `json:"over"`
}

// sample holds whole numbers from -MaxPoints to MaxPoints, by value and by run.
type sample struct {
	counts [2*MaxPoints + 1]int
	runs   []runTotal
	all    runTotal
}

type runTotal struct{ sum, cells int }

func (s *sample) add(run, value int) {
	for len(s.runs) <= run {
		s.runs = append(s.runs, runTotal{})
	}
	s.counts[value+MaxPoints]++
	s.runs[run].sum += value
	s.runs[run].cells++
	s.all.sum += value
	s.all.cells++
}

func (s *sample) interval() *Interval {
	if s.all.cells < 2 {
		return nil
	}
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(r runTotal) bool { return r.cells == 0 })
	if len(runs) >= fewestRunsToResample {
		return &Interval{resampleRuns(runs), OverRuns}
	}
	return &Interval{s.resampleCells(), OverCells}
}

func resampleRuns(runs []runTotal) Range {
	random := rand.New(rand.NewPCG(1, 1))
	scores := make([]float64, runResamples)
	for i := range scores {
		var total runTotal
		for range runs {
			drawn := runs[random.IntN(len(runs))]
			total.sum += drawn.sum
			total.cells += drawn.cells
		}
		scores[i] = percent(total.sum, total.cells)
	}
	slices.Sort(scores)
	const tail = runResamples * tailShare
	return Range{scores[tail-1], scores[runResamples-tail]}
}

// resampleCells gives the limit of infinitely many resamples. A resample's sum
// is the n-fold convolution of the observed values, which is the n-th power of
// their Fourier transform: no random error, and no cost per cell.
func (s *sample) resampleCells() Range {
	n := s.all.cells
	// By Hoeffding's bound, sums outside this window have probability under 1e-7,
	// even for differences, which span twice the range of marks.
	const span = 2 * MaxPoints
	window := 16
	for float64(window) < 6*span*math.Sqrt(float64(n)) {
		window *= 2
	}
	wrap := func(sum int) int { return (sum%window + window) % window }
	shares := make([]complex128, window)
	for i, count := range s.counts {
		shares[wrap(i-MaxPoints)] = complex(float64(count)/float64(n), 0)
	}
	fourier.CoefficientsRadix2(shares)
	for i, coefficient := range shares {
		shares[i] = power(coefficient, n)
	}
	fourier.SequenceRadix2(shares)

	quantile := func(from, step int) int {
		passed := 0.0
		for sum := from; ; sum += step {
			passed += real(shares[wrap(sum)]) / float64(window)
			if passed >= tailShare-1e-9 {
				return sum
			}
		}
	}
	lowest := s.all.sum - window/2
	return Range{percent(quantile(lowest, 1), n), percent(quantile(lowest+window-1, -1), n)}
}

func power(base complex128, exponent int) complex128 {
	result := complex(1, 0)
	for ; exponent > 0; exponent /= 2 {
		// Stopping early keeps the arithmetic out of slow subnormal numbers.
		if math.Abs(real(base))+math.Abs(imag(base)) < 1e-20 {
			return 0
		}
		if exponent%2 == 1 {
			result *= base
		}
		base *= base
	}
	return result
}
