package rubric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Method names the formulas of this file, of sample.go and of Stand in a lock's ledger entry.
// A change to any of them needs a new name.
const Method = "wilson-holm-2"

// Significance is what an adjusted p-value must be under, and one less the level of every interval.
const Significance = 0.05

// priorAccounts is how many accounts' worth of evidence the assumed spread counts for.
// Without it, two accounts that happen to agree would give an interval of no width.
const priorAccounts = 4

// The least variance between accounts: true chances 10 points apart, and the luck of cells that are all or nothing.
const leastTrueVariance, cellVariance = 0.01, 0.24

// AssumedSD is the spread that the formulas assume: sd, or more where accounts have so few cells that luck alone would exceed it.
func AssumedSD(sd, cells float64) float64 {
	return max(sd, math.Sqrt(leastTrueVariance+cellVariance/cells))
}

// Sum is one account's points out of the most possible. A sample's correction can take Points beyond either end.
type Sum struct {
	Points, MaxPoints float64
	sample            sampled
}

func total(sums []Sum) (whole Sum) {
	for _, sum := range sums {
		whole.Points += sum.Points
		whole.MaxPoints += sum.MaxPoints
		whole.sample.cells += sum.sample.cells
		whole.sample.settled += sum.sample.settled
	}
	return whole
}

func (s Sum) possiblePoints() float64 { return cut(s.Points, 0, s.MaxPoints) }

func cut(value, lowest, highest float64) float64 { return min(max(value, lowest), highest) }

// pooled is what the formulas need of the accounts that have a valid cell.
type pooled struct {
	// cells is the mean number in an account.
	accounts, cells float64
	share           float64
	// squares adds up each account's squared distance from the share.
	squares float64
	// sampling is the variance that a sampled review adds to one account's share.
	sampling float64
}

func pool(sums []Sum) (p pooled) {
	for _, sum := range sums {
		if sum.MaxPoints > 0 {
			p.accounts++
		}
	}
	if p.accounts == 0 {
		return p
	}
	whole := total(sums)
	typicalMax := whole.MaxPoints / p.accounts
	p.share, p.cells = whole.Points/whole.MaxPoints, typicalMax/MaxPoints
	p.sampling = samplingVariance(sums, p.accounts, typicalMax)
	for _, sum := range sums {
		distance := (sum.Points - p.share*sum.MaxPoints) / typicalMax
		p.squares += distance * distance
	}
	return p
}

func (p pooled) df() float64 { return priorAccounts + p.accounts - 1 }

// between is the squares less what sampling explains, which is counted apart.
func (p pooled) between() float64 { return max(0, p.squares-(p.accounts-1)*p.sampling) }

func (p pooled) assumedVariance(sd float64) float64 {
	assumed := AssumedSD(sd, p.cells)
	return assumed * assumed
}

// estimate takes each account's share to be made of so many scores. ok is false under two accounts.
func (p pooled) estimate(scores, sd float64) (e Estimate, ok bool) {
	if p.accounts < 2 {
		return Estimate{Share: p.share}, false
	}
	betweenAccounts := (priorAccounts*scores*p.assumedVariance(sd) + p.between()) / p.df()
	return Estimate{p.share, (betweenAccounts + p.sampling) / p.accounts, p.df()}, true
}

// difference estimates accounts' differences between two scores.
func (p pooled) difference(sd float64) (e Estimate, ok bool) {
	p.share = cut(p.share, -1, 1)
	return p.estimate(2, sd)
}

func criticalT(df float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(1 - Significance/2)
}

// ScoreInterval is the 95% interval of a memory score, in percent: Wilson's, on the variance
// between accounts. sd is the assumed spread, as a share. It is nil under two accounts.
func ScoreInterval(sums []Sum, sd float64) *Range { return pool(sums).interval(sd) }

func (p pooled) interval(sd float64) *Range {
	if p.accounts < 2 {
		return nil
	}
	share := cut(p.share, 0, 1)
	// A share of one half has the largest variance, a quarter; sd is stated for that share.
	dispersion, binomial := 4*p.assumedVariance(sd), share*(1-share)
	if binomial > 0 {
		dispersion = (priorAccounts*dispersion + p.between()/binomial) / p.df()
	}
	t := criticalT(p.df())
	c := t * t * dispersion / p.accounts
	centre, half := share+c/2, math.Sqrt(c*binomial+c*c/4+(1+c)*t*t*p.sampling/p.accounts)
	// Rounding must not leave a score of 0 or 100 outside its own interval.
	low, high := cut((centre-half)/(1+c), 0, share), cut((centre+half)/(1+c), share, 1)
	// A few accounts can all miss a failure that loses everything, so the lower end allows for one more that scores 0.
	return &Range{100 * low * p.accounts / (p.accounts + 1), 100 * high}
}

// Estimate is a share, or a difference of shares, with its variance and degrees of freedom.
type Estimate struct{ Share, Variance, DF float64 }

// Paired estimates a less b, which hold the same cells of the same personas. ok is false under two personas.
func Paired(a, b []Sum, sd float64) (e Estimate, ok bool) {
	differences := make([]Sum, len(a))
	for i := range a {
		differences[i] = Sum{Points: a[i].Points - b[i].Points, MaxPoints: a[i].MaxPoints}
	}
	p := pool(differences)
	p.sampling = pool(a).sampling + pool(b).sampling
	return p.difference(sd)
}

// Side estimates one score, to be set against one from other personas. ok is false under two accounts.
func Side(sums []Sum, sd float64) (e Estimate, ok bool) {
	p := pool(sums)
	p.share = cut(p.share, 0, 1)
	return p.estimate(1, sd)
}

// Less is the difference of two sides that share no persona.
func (e Estimate) Less(other Estimate) Estimate {
	return Estimate{e.Share - other.Share, e.Variance + other.Variance, min(e.DF, other.DF)}
}

// Interval is a difference's 95% interval, in percentage points.
func (e Estimate) Interval() Range {
	half := criticalT(e.DF) * math.Sqrt(e.Variance)
	return Range{100 * max(e.Share-half, -1), 100 * min(e.Share+half, 1)}
}

// P is the two-sided p-value of a difference.
func (e Estimate) P() float64 {
	return 2 * distuv.StudentsT{Sigma: 1, Nu: e.DF}.CDF(-math.Abs(e.Share)/math.Sqrt(e.Variance))
}

// Holm adjusts p-values, so that the chance of any false finding among them all stays at the level of one.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, highest := make([]float64, len(p)), 0.0
	for place, i := range order {
		highest = max(highest, min(float64(len(p)-place)*p[i], 1))
		adjusted[i] = highest
	}
	return adjusted
}

// Spread is how far accounts were seen to differ. The zero Spread has seen nothing.
type Spread struct {
	// sampling is the squares that a sampled review explains, which are not among squares.
	squares, sampling, df float64
}

// SpreadOf measures the accounts of one product.
func SpreadOf(sums []Sum) Spread {
	p := pool(sums)
	df := max(p.accounts-1, 0)
	return Spread{p.between(), df * p.sampling, df}
}

// Plus pools the spreads of two products.
func (s Spread) Plus(other Spread) Spread {
	return Spread{s.squares + other.squares, s.sampling + other.sampling, s.df + other.df}
}

// SD is the standard deviation of accounts' shares, on the scale of the assumed one. It is nil under two accounts.
func (s Spread) SD() *float64 {
	if s.df == 0 {
		return nil
	}
	return new(math.Sqrt(s.squares / s.df))
}

// FarAbove reports whether accounts vary much more than assumed: by half as much
// again, and by more than chance gives so few accounts.
func (s Spread) FarAbove(sd float64) bool {
	if s.df == 0 || *s.SD() <= 1.5*sd {
		return false
	}
	return distuv.ChiSquared{K: s.df}.Survival((s.squares+s.sampling)/(sd*sd+s.sampling/s.df)) < Significance
}
