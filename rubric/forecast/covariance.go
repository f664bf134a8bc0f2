package forecast

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

type covariance [figureCount]figures

// rescale sets one figure's variance, and keeps its correlations.
func (c *covariance) rescale(figure int, variance float64) {
	if old := c[figure][figure]; old > 0 {
		for a := range c {
			c[a][figure] *= math.Sqrt(variance / old)
			c[figure][a] = c[a][figure]
		}
	}
	c[figure][figure] = variance
}

func (c *covariance) add(x, centre figures, weight float64) {
	for a := range x {
		for b := range x {
			c[a][b] += weight * (x[a] - centre[a]) * (x[b] - centre[b])
		}
	}
}

// root gives independent directions whose outer products sum to c, less its negative part.
func (c *covariance) root() (directions [figureCount]figures) {
	symmetric := mat.NewSymDense(figureCount, nil)
	for a := range c {
		for b := range a + 1 {
			symmetric.SetSym(a, b, c[a][b])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(symmetric, true) {
		panic("forecast: a covariance of floored scores is not finite")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for j, value := range eigen.Values(nil) {
		for a := range directions[j] {
			directions[j][a] = vectors.At(a, j) * math.Sqrt(max(value, 0))
		}
	}
	return directions
}
