package forecast

import (
	"math"
	"slices"
)

const (
	binCount = 10
	// minEvents of each kind are needed for a logistic fit to mean anything.
	minEvents = 10
	// minForECE is the size below which ECE is mostly noise.
	minForECE = 200
)

// histogram sums probabilities and hits in ten bins.
type histogram [binCount]struct{ n, p, hits float64 }

func (h *histogram) add(p, hit float64) {
	// The nudge keeps a probability on an edge from slipping below it when rescaled.
	bin := &h[min(int(p*binCount+1e-12), binCount-1)]
	bin.n++
	bin.p += p
	bin.hits += hit
}

// calibrationSums holds totals over forecasts, so that pooling strata weights them by size.
type calibrationSums struct {
	top                                          histogram
	n, gap, reliability, resolution, uncertainty float64
}

func (c *calibrationSums) merge(o *calibrationSums) {
	for i, bin := range o.top {
		c.top[i].n += bin.n
		c.top[i].p += bin.p
		c.top[i].hits += bin.hits
	}
	c.n += o.n
	c.gap += o.gap
	c.reliability += o.reliability
	c.resolution += o.resolution
	c.uncertainty += o.uncertainty
}

// decompose adds one answer's share of Murphy's decomposition of the Brier score.
func (c *calibrationSums) decompose(h *histogram, events float64) {
	rate := events / c.n
	c.uncertainty += events * (1 - rate)
	for _, bin := range h {
		if bin.n > 0 {
			off, apart := bin.p-bin.hits, bin.hits-bin.n*rate
			c.reliability += off * off / bin.n
			c.resolution += apart * apart / bin.n
		}
	}
}

func (c *calibrationSums) report(status Status) Calibration {
	out := Calibration{Status: status, Bins: []Bin{}}
	if c.n == 0 {
		return out
	}
	out.ECE, out.Reliability = new(c.gap/c.n), new(c.reliability/c.n)
	out.Resolution, out.Uncertainty = new(c.resolution/c.n), new(c.uncertainty/c.n)
	for i, bin := range c.top {
		if bin.n > 0 {
			out.Bins = append(out.Bins, Bin{
				From: float64(i) / binCount, To: float64(i+1) / binCount,
				N: int(bin.n), Confidence: bin.p / bin.n, Accuracy: bin.hits / bin.n,
			})
		}
	}
	return out
}

// calibrate judges a system's resolved forecasts in one stratum.
func (f *frame) calibrate(system view, rows []int32, answers []string) (Calibration, *calibrationSums) {
	n, k := len(rows), len(answers)
	sums := &calibrationSums{n: float64(n)}
	t := trials{odds: make([]float64, n), z: make([]float64, n), y: make([]float64, n)}
	totals, outcomes := make([]float64, n), make([]int16, n)
	for row, i := range rows {
		p, top := system.row(i, k), 0
		for a := range p {
			if p[a] > p[top] {
				top = a
			}
		}
		totals[row], outcomes[row] = flooredSum(p, f.s.Floor), f.slots[i].outcome
		sums.top.add(atLeast(p[top], f.s.Floor)/totals[row], indicator(top == int(outcomes[row])))
		if row == n-1 || f.slots[rows[row+1]].target != f.slots[i].target {
			t.ends = append(t.ends, row+1)
		}
	}
	for _, bin := range sums.top {
		sums.gap += math.Abs(bin.p - bin.hits)
	}

	fits, marks := make(map[string]AnswerCalibration, k), make([]Status, k)
	for a, answer := range answers {
		var h histogram
		for row, i := range rows {
			p := atLeast(system.p[int(system.at[i])+a], f.s.Floor) / totals[row]
			t.odds[row], t.y[row] = p/atLeast(1-p, 1e-16), indicator(int(outcomes[row]) == a)
			h.add(p, t.y[row])
		}
		fit := t.judge(f.s)
		sums.decompose(&h, float64(fit.Events))
		fits[answer], marks[a] = fit, fit.Status
	}
	status := worst(marks)
	if ece := sums.gap / sums.n; n >= minForECE {
		if ece > f.s.ECEWarn+tie {
			status = Fail
		} else if ece > f.s.ECEPass+tie && status == Pass {
			status = Warn
		}
	}
	out := sums.report(status)
	out.Answers = fits
	return out, sums
}

func (t *trials) judge(s Settings) AnswerCalibration {
	c := AnswerCalibration{Status: NotAssessable, Events: int(sum(t.y))}
	if min(c.Events, len(t.y)-c.Events) < minEvents {
		return c
	}
	for i, odds := range t.odds {
		t.z[i] = math.Log(odds)
	}
	intercept := t.intercept()
	c.Intercept = new(intercept.value)
	c.InterceptLo, c.InterceptHi = intercept.interval(len(t.ends))
	slopeMark := Warn
	if slope, ok := t.slope(intercept.value); ok {
		c.Slope = new(slope.value)
		c.SlopeLo, c.SlopeHi = slope.interval(len(t.ends))
		slopeMark = band(slope.value, c.SlopeLo, c.SlopeHi, s.SlopeLow, s.SlopeHigh)
	}
	c.Status = worst([]Status{band(intercept.value, c.InterceptLo, c.InterceptHi, -s.InterceptBand, s.InterceptBand), slopeMark})
	return c
}

func (c coefficient) interval(targets int) (lo, hi *float64) {
	if targets < 2 {
		return nil, nil
	}
	half := studentT(targets) * c.se
	return new(c.value - half), new(c.value + half)
}

// band fails only what chance cannot explain, so that a small study is not failed for being small.
func band(value float64, lo, hi *float64, from, to float64) Status {
	switch {
	case value >= from && value <= to:
		return Pass
	case lo != nil && (*hi < from || *lo > to):
		return Fail
	}
	return Warn
}

// worst combines marks. One that is not assessable holds the rest to Warn at best.
func worst(marks []Status) Status {
	switch {
	case slices.Contains(marks, Fail):
		return Fail
	case !slices.ContainsFunc(marks, func(m Status) bool { return m != NotAssessable }):
		return NotAssessable
	case slices.Contains(marks, Warn) || slices.Contains(marks, NotAssessable):
		return Warn
	}
	return Pass
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
