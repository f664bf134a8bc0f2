package rubric

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Method names the formulas of this file and of Stand in a lock's ledger entry.
// A change to any of them needs a new name.
const Method = "wilson-holm-1"

// Significance is what an adjusted p-value must be under, and one less the level of every interval.
const Significance = 0.05

// priorAccounts is how many accounts' worth of evidence the assumed spread counts for.
// Without it, two accounts that happen to agree would give an interval of no width.
const priorAccounts = 4

// Sum is one account's points out of the most possible. For two products,
// Points is the first's less the second's, on the cells valid for both.
type Sum struct{ Points, MaxPoints float64 }

// pooled is what the formulas need of the accounts that have a valid cell.
type pooled struct {
	accounts float64
	share    float64
	// squares adds up each account's squared distance from the share.
	squares float64
}

func pool(sums []Sum) (p pooled) {
	var total Sum
	for _, sum := range sums {
		if sum.MaxPoints > 0 {
			p.accounts++
			total.Points += sum.Points
			total.MaxPoints += sum.MaxPoints
		}
	}
	if p.accounts == 0 {
		return p
	}
	p.share = total.Points / total.MaxPoints
	typicalMax := total.MaxPoints / p.accounts
	for _, sum := range sums {
		distance := (sum.Points - p.share*sum.MaxPoints) / typicalMax
		p.squares += distance * distance
	}
	return p
}

func (p pooled) df() float64 { return priorAccounts + p.accounts - 1 }

// estimate assumes a variance between accounts for the prior. ok is false under two accounts.
func (p pooled) estimate(assumed float64) (e Estimate, ok bool) {
	if p.accounts < 2 {
		return Estimate{Share: p.share}, false
	}
	return Estimate{p.share, (priorAccounts*assumed + p.squares) / p.df() / p.accounts, p.df()}, true
}

func criticalT(df float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(1 - Significance/2)
}

// ScoreInterval is the 95% interval of a memory score, in percent: Wilson's, on the variance
// between accounts. sd is the assumed spread, as a share. It is nil under two accounts.
func ScoreInterval(sums []Sum, sd float64) *Range {
	p := pool(sums)
	if p.accounts < 2 {
		return nil
	}
	// A share of one half has the largest variance, a quarter; sd is stated for that share.
	dispersion, binomial := 4*sd*sd, p.share*(1-p.share)
	if binomial > 0 {
		dispersion = (priorAccounts*dispersion + p.squares/binomial) / p.df()
	}
	t := criticalT(p.df())
	c := t * t * dispersion / p.accounts
	centre, half := p.share+c/2, math.Sqrt(c*binomial+c*c/4)
	// Rounding must not leave a score of 0 or 100 outside its own interval.
	return &Range{100 * min(max((centre-half)/(1+c), 0), p.share), 100 * max(min((centre+half)/(1+c), 1), p.share)}
}

// Estimate is a share, or a difference of shares, with its variance and degrees of freedom.
type Estimate struct{ Share, Variance, DF float64 }

// Paired estimates the difference of two products that met the same personas. ok is false under two personas.
func Paired(differences []Sum, sd float64) (e Estimate, ok bool) {
	return pool(differences).estimate(2 * sd * sd)
}

// Side estimates one score, to be set against one from other personas. ok is false under two accounts.
func Side(sums []Sum, sd float64) (e Estimate, ok bool) { return pool(sums).estimate(sd * sd) }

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
type Spread struct{ squares, df float64 }

// SpreadOf measures the accounts of one product.
func SpreadOf(sums []Sum) Spread {
	p := pool(sums)
	return Spread{p.squares, max(p.accounts-1, 0)}
}

// Plus pools the spreads of two products.
func (s Spread) Plus(other Spread) Spread { return Spread{s.squares + other.squares, s.df + other.df} }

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
	return s.df > 0 && *s.SD() > 1.5*sd && distuv.ChiSquared{K: s.df}.Survival(s.squares/(sd*sd)) < Significance
}
