package rubric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Power is the share of studies in which a gap must be found, to count as one that a design can show.
const Power = 0.8

// Design is an audit before it is run.
type Design struct {
	// Products leaves out the controls.
	Products, Accounts int
	// Cells is the memory cells of one account.
	Cells float64
	// SD is the spread of accounts' scores, and Missing the chance that a cell is NE or pending. Both are shares.
	SD, Missing float64
	// Sample is the memory cells that people mark in each account of a sampled review, and 0 in a full one.
	Sample int
	// MachineWrong is the share of cells that a sampled review's machine is taken to mark wholly wrong.
	MachineWrong float64
}

// Reviewed is how many of an account's memory cells people mark.
func (d Design) Reviewed() float64 {
	if d.Sample == 0 {
		return d.Cells
	}
	return min(float64(d.Sample), d.Cells)
}

// Width is that of the interval of a score of 50%, in percentage points, if accounts differ as assumed
// and no cell is missing. It is nil where there would be no interval.
func (d Design) Width() *float64 {
	if d.Accounts < 2 || d.Cells == 0 {
		return nil
	}
	p := d.typical()
	p.squares = (p.accounts - 1) * (p.assumedVariance(d.SD) + p.sampling)
	interval := p.interval(d.SD)
	return new(interval.Hi - interval.Lo)
}

// typical is a product at 50%, whose sample meets just the errors expected.
func (d Design) typical() pooled {
	account := Sum{Points: d.Cells, MaxPoints: MaxPoints * d.Cells}
	account.sample = sampled{cells: d.Cells, settled: d.Reviewed(), squares: d.Reviewed() * d.MachineWrong * MaxPoints * MaxPoints}
	return pool(slices.Repeat([]Sum{account}, d.Accounts))
}

// Pairs is how many p-values Holm's method adjusts.
func (d Design) Pairs() int { return d.Products * (d.Products - 1) / 2 }

// SmallestGap is the least true difference, in percentage points, at which one product is called ahead of
// another in a Power share of studies. It is nil if no difference would be, as with one account or one product.
func (d Design) SmallestGap() *float64 {
	if d.Pairs() == 0 || d.Accounts < 2 || d.Cells == 0 {
		return nil
	}
	t, scatters := d.criticalT(), d.scatters()
	if d.chance(1, t, scatters) < Power {
		return nil
	}
	low, high := 0.0, 1.0
	for range 20 {
		middle := (low + high) / 2
		if d.chance(middle, t, scatters) < Power {
			low = middle
		} else {
			high = middle
		}
	}
	return new(100 * high)
}

// variance is that of one persona's difference, once every missing cell counts against the leader.
// Marks are taken to be all or nothing, around a score of one half, which is where they vary most.
func (d Design) variance(gap float64) float64 {
	kept, sd := 1-d.Missing, AssumedSD(d.SD, d.Cells)
	sampling := d.MachineWrong * (1/d.Reviewed() - 1/d.Cells)
	return kept*kept*2*(sd*sd+sampling) + d.Missing*kept*(1+gap)/d.Cells
}

// criticalT holds the pair to Holm's first and strictest step, so that the other products' scores cannot matter.
func (d Design) criticalT() float64 {
	df := pooled{accounts: float64(d.Accounts)}.df()
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(1 - Significance/float64(d.Pairs())/2)
}

// scatters are equally likely sums of squares between accounts, for a variance of one.
func (d Design) scatters() []float64 {
	scatters := make([]float64, 64)
	for i := range scatters {
		scatters[i] = distuv.ChiSquared{K: float64(d.Accounts - 1)}.Quantile((float64(i) + 0.5) / float64(len(scatters)))
	}
	return scatters
}

// chance is how often a true gap survives the missing-cells test, which is the harder of the two that a lead must pass.
func (d Design) chance(gap, t float64, scatters []float64) (chance float64) {
	variance, accounts := d.variance(gap), float64(d.Accounts)
	seen := distuv.Normal{Mu: (1-d.Missing)*gap - d.Missing, Sigma: math.Sqrt(variance / accounts)}
	pair := d.typical()
	pair.sampling *= 2 * (1 - d.Missing) * (1 - d.Missing)
	for _, scatter := range scatters {
		pair.squares = variance * scatter
		estimate, _ := pair.difference(d.SD)
		chance += seen.Survival(t * math.Sqrt(estimate.Variance))
	}
	return chance / float64(len(scatters))
}
