package forecast

import (
	"math/rand/v2"
	"testing"
)

func TestSplitRecoversPlantedVariance(t *testing.T) {
	random, groups := rand.New(rand.NewPCG(1, 2)), make([][]figures, 4000)
	p := Pilot{Targets: len(groups)}
	for g := range groups {
		own := 0.5 * random.NormFloat64()
		for range 10 + 20*(g%2) {
			groups[g] = append(groups[g], figures{own + 2*random.NormFloat64(), random.NormFloat64()})
			p.Admitted++
		}
	}
	p.split(groups)
	near(t, "between", p.component(0).Between, 0.5, 0.03)
	near(t, "within", p.component(0).Within, 2, 0.03)
	near(t, "between, with none planted", p.component(1).Between, 0, 0.06)
	near(t, "imbalance", p.imbalance, 1.25, 1e-9)
}

func TestPowerOfAPlainTTest(t *testing.T) {
	// A one-sample t test of half a standard deviation has a power of 0.808 with 34 units.
	p := Pilot{mean: figures{0.5}, between: covariance{{1}}, imbalance: 1, daysPerTask: 1000, s: Defaults()}
	got := p.Power(Design{Targets: 34, Tasks: 1, Effect: 0.5})
	near(t, "power", got.Routine, 0.808, 0.012)
	near(t, "credit with no paired tasks", got.Credited, 0, 0)
}
