package forecast

import "math"

// trials is one answer against the rest, with each target's forecasts together.
type trials struct {
	// odds is p/(1−p), z its logarithm, and y 1 where the answer came true.
	odds, z, y []float64
	// ends is where each target's forecasts end.
	ends []int
}

// coefficient is a fitted value with its standard error.
type coefficient struct{ value, se float64 }

const (
	maxIterations = 200
	// Newton's error after a step is about the step's square.
	lastStep = 1e-5
)

// standardError takes the larger variance, as the clustered one is unreliable with few targets.
func (t *trials) standardError(model, clustered float64) float64 {
	if n := float64(len(t.ends)); n > 1 {
		model = max(model, clustered*n/(n-1))
	}
	return math.Sqrt(model)
}

// intercept fits logit P(y) = a + z by Newton's method within a shrinking
// bracket. The offset only scales the odds, so a pass needs one exponential.
func (t *trials) intercept() coefficient {
	a, low, high := 0.0, -100.0, 100.0
	var information, meat float64
	for range maxIterations {
		scale, score, from := math.Exp(a), 0.0, 0
		information, meat = 0, 0
		for _, to := range t.ends {
			own := 0.0
			for i := from; i < to; i++ {
				miss := 1 / (1 + scale*t.odds[i])
				own += t.y[i] - (1 - miss)
				information += miss * (1 - miss)
			}
			score, meat, from = score+own, meat+own*own, to
		}
		step := score / information
		if math.Abs(step) < lastStep {
			a += step
			break
		}
		if score > 0 {
			low = a
		} else {
			high = a
		}
		a += max(-4, min(4, step))
		if !(a > low && a < high) {
			a = (low + high) / 2
		}
	}
	information = max(information, 1e-100)
	return coefficient{a, t.standardError(1/information, meat/(information*information))}
}

// overlap says whether a slope exists: it does not if z is constant, or separates events from the rest.
func (t *trials) overlap() bool {
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for i, z := range t.z {
		y := int(t.y[i])
		if z < low[y] {
			low[y] = z
		}
		if z > high[y] {
			high[y] = z
		}
	}
	return low[0]+tie < high[1] && low[1]+tie < high[0]
}

// surface is the log likelihood at a point, with its gradient g, information h
// and the targets' summed outer products of gradients m.
type surface struct {
	likelihood, ga, gb, haa, hab, hbb, maa, mab, mbb float64
}

func (t *trials) surfaceAt(a, b float64) surface {
	var s surface
	scale, product, from := math.Exp(a), 1.0, 0
	for _, to := range t.ends {
		var ga, gb float64
		for i := from; i < to; i++ {
			z, y, odds := t.z[i], t.y[i], scale*t.odds[i]
			if b != 1 {
				eta := a + b*z
				if math.Abs(eta) > 300 {
					eta = math.Copysign(300, eta)
				}
				odds = math.Exp(eta)
			}
			miss := 1 / (1 + odds)
			hit := odds * miss
			// Multiplying the likelihoods spares a logarithm for each forecast.
			product *= y*hit + (1-y)*miss
			if product < 1e-100 {
				s.likelihood, product = s.likelihood+math.Log(product), 1
			}
			weight := hit * miss
			ga, gb = ga+(y-hit), gb+(y-hit)*z
			s.haa, s.hab, s.hbb = s.haa+weight, s.hab+weight*z, s.hbb+weight*z*z
		}
		s.ga, s.gb, from = s.ga+ga, s.gb+gb, to
		s.maa, s.mab, s.mbb = s.maa+ga*ga, s.mab+ga*gb, s.mbb+gb*gb
	}
	s.likelihood += math.Log(product)
	return s
}

// slope fits logit P(y) = a + b·z from (a, 1), halving any step that lowers the likelihood.
func (t *trials) slope(a float64) (coefficient, bool) {
	if !t.overlap() {
		return coefficient{}, false
	}
	b := 1.0
	s := t.surfaceAt(a, b)
	for range maxIterations {
		det := s.haa*s.hbb - s.hab*s.hab
		if !(det > 1e-13*s.haa*s.hbb) {
			break
		}
		// (u, v) is the slope's row of the inverse information.
		u, v := -s.hab/det, s.haa/det
		da, db := (s.hbb*s.ga-s.hab*s.gb)/det, u*s.ga+v*s.gb
		if max(math.Abs(da), math.Abs(db)) < lastStep {
			return coefficient{b + db, t.standardError(v, u*u*s.maa+2*u*v*s.mab+v*v*s.mbb)}, true
		}
		next := t.surfaceAt(a+da, b+db)
		for halvings := 0; !(next.likelihood >= s.likelihood*(1+1e-12)); halvings++ {
			if halvings == 60 {
				return coefficient{}, false
			}
			da, db = da/2, db/2
			next = t.surfaceAt(a+da, b+db)
		}
		a, b, s = a+da, b+db, next
	}
	return coefficient{}, false
}
