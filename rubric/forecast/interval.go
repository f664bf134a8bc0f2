package forecast

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/distuv"
)

// tally sums values by unit: a target, or a day within one target. Values of
// one unit are correlated, so whole units are resampled. They must arrive unit by unit.
type tally struct {
	units []unit
	last  int32
	n     int
}

type unit struct{ sum, n float64 }

func (t *tally) add(key int32, value float64) {
	if t.n == 0 || key != t.last {
		t.units, t.last = append(t.units, unit{}), key
	}
	u := &t.units[len(t.units)-1]
	u.sum += value
	u.n++
	t.n++
}

func (t *tally) total() float64 {
	total := 0.0
	for _, u := range t.units {
		total += u.sum
	}
	return total
}

// estimate is the mean with its interval, and nil if there are no values.
func (t *tally) estimate(s Settings) *Estimate {
	if t.n == 0 {
		return nil
	}
	e := &Estimate{Bits: t.total() / float64(t.n)}
	if n := len(t.units); n >= 2 && s.Resamples >= 2 {
		// The bootstrap understates the spread of few units; both factors correct for that.
		half := studentT(n) * math.Sqrt(float64(n)/float64(n-1)) * t.spread(e.Bits, s)
		e.Lo, e.Hi = new(e.Bits-half), new(e.Bits+half)
	}
	return e
}

// spread is the standard deviation of the resampled mean. Each call starts from
// the seed, so all figures over the same units share their resamples.
func (t *tally) spread(mean float64, s Settings) float64 {
	units, random := t.units, splitMix(s.Seed)
	n := uint64(len(units))
	var shift, squares float64
	for range s.Resamples {
		var sumA, sumB, nA, nB float64
		for range n / 2 {
			// The remainder of one draw is uniform enough for a second.
			a, rest := bits.Mul64(random.next(), n)
			b, _ := bits.Mul64(rest, n)
			sumA, nA = sumA+units[a].sum, nA+units[a].n
			sumB, nB = sumB+units[b].sum, nB+units[b].n
		}
		if n%2 == 1 {
			a, _ := bits.Mul64(random.next(), n)
			sumA, nA = sumA+units[a].sum, nA+units[a].n
		}
		gap := (sumA+sumB)/(nA+nB) - mean
		shift += gap
		squares += gap * gap
	}
	resamples := float64(s.Resamples)
	return math.Sqrt(max(0, squares-shift*shift/resamples) / (resamples - 1))
}

// splitMix is the SplitMix64 generator: cheap enough that drawing a resample
// again costs no more than reading a stored one.
type splitMix uint64

func (s *splitMix) next() uint64 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// studentT is the two-sided 95% critical value for a number of units.
func studentT(units int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(units - 1)}.Quantile(0.975)
}

// pValue inverts the interval, so that it is under 0.05 just when the interval leaves out 0.
func (e *Estimate) pValue(units int) *float64 {
	switch {
	case e == nil || e.Lo == nil:
		return nil
	case e.Bits == 0:
		return new(1.0)
	case *e.Hi == e.Bits:
		return new(0.0)
	}
	t := math.Abs(e.Bits) / (*e.Hi - e.Bits) * studentT(units)
	return new(2 * distuv.StudentsT{Sigma: 1, Nu: float64(units - 1)}.Survival(t))
}

// AboveZero says whether there is an interval, and all of it lies above 0.
func (e *Estimate) AboveZero() bool { return e != nil && e.Lo != nil && *e.Lo > 0 }

// RuledOut says that the gain may be nothing, and cannot be large enough to matter.
func (e *Estimate) RuledOut(smallest float64) bool {
	return e != nil && e.Lo != nil && *e.Lo <= 0 && *e.Hi < smallest
}
