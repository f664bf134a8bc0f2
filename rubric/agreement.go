package rubric

import "math"

// Pair is the two reviewers' first-round marks of one cell.
type Pair [2]Mark

// Opposite reports whether the marks are two points apart.
func (p Pair) Opposite() bool { return p == Pair{Failed, Correct} || p == Pair{Correct, Failed} }

// Agreement says how far two reviewers gave the same marks. A statistic that
// cannot be computed is nil, and Undefined says why.
type Agreement struct {
	Pairs         int      `json:"pairs"`
	Exact         *float64 `json:"exact"`
	NumericPairs  int      `json:"numeric_pairs"`
	Kappa         *float64 `json:"kappa"`
	KappaLinear   *float64 `json:"kappa_linear"`
	KappaSquared  *float64 `json:"kappa_quadratic"`
	AlphaOrdinal  *float64 `json:"alpha_ordinal"`
	Disagreements int      `json:"disagreements"`
	// Table counts pairs: the first reviewer's mark by row, both in the order of Marks.
	Table     [5][5]int `json:"table"`
	Undefined string    `json:"undefined,omitempty"`
}

// numericTable is the corner of the agreement table where both gave a number.
type numericTable struct {
	counts        [3][3]float64
	first, second [3]float64
	n             float64
}

// Agree computes exact agreement over all five marks, and kappa and alpha over
// the pairs of numbers: NA and NE have no place on the ordinal scale.
func Agree(pairs []Pair) Agreement {
	a := Agreement{Pairs: len(pairs)}
	var numeric numericTable
	for _, pair := range pairs {
		row, column := pair[0].index(), pair[1].index()
		a.Table[row][column]++
		if row != column {
			a.Disagreements++
		}
		if pair[0].IsNumber() && pair[1].IsNumber() {
			a.NumericPairs++
			numeric.counts[row][column]++
			numeric.first[row]++
			numeric.second[column]++
			numeric.n++
		}
	}
	if a.Pairs == 0 {
		a.Undefined = "no cell has both first-round marks yet"
		return a
	}
	a.Exact = new(float64(a.Pairs-a.Disagreements) / float64(a.Pairs))
	if a.NumericPairs == 0 {
		a.Undefined = "no cell has a number from both reviewers"
		return a
	}
	a.Kappa = numeric.kappa(func(gap float64) float64 { return min(gap, 1) })
	a.KappaLinear = numeric.kappa(func(gap float64) float64 { return gap })
	a.KappaSquared = numeric.kappa(func(gap float64) float64 { return gap * gap })
	a.AlphaOrdinal = numeric.alpha()
	if a.Kappa == nil {
		a.Undefined = "both reviewers gave one and the same number throughout, so chance alone would agree"
	}
	return a
}

// kappa is Cohen's: one less observed over chance disagreement, each weighted.
func (t *numericTable) kappa(weight func(gap float64) float64) *float64 {
	var observed, chance float64
	for i, row := range t.counts {
		for j, count := range row {
			w := weight(math.Abs(float64(i - j)))
			observed += w * count * t.n
			chance += w * t.first[i] * t.second[j]
		}
	}
	return beyondChance(observed, chance)
}

// alpha is Krippendorff's with the ordinal metric, in which two marks are as
// far apart as the midpoints of their ranks among all marks given.
func (t *numericTable) alpha() *float64 {
	var given, midRank [3]float64
	below := 0.0
	for i := range given {
		given[i] = t.first[i] + t.second[i]
		midRank[i] = below + given[i]/2
		below += given[i]
	}
	var observed, chance float64
	for i, row := range t.counts {
		for j, count := range row {
			distance := (midRank[i] - midRank[j]) * (midRank[i] - midRank[j])
			observed += 2 * count * distance * (2*t.n - 1)
			chance += given[i] * given[j] * distance
		}
	}
	return beyondChance(observed, chance)
}

func beyondChance(observed, chance float64) *float64 {
	if chance == 0 {
		return nil
	}
	return new(1 - observed/chance)
}
