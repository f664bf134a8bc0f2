package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// r3Features leaves out the other arm's forecast, which the test of a lift adds.
	r3Features = 6
	// ownWeightsFrom is how many tasks give a stratum weights of its own.
	ownWeightsFrom = 100

	newtonSteps    = 100
	smallestStep   = 1e-8
	toleratedLoss  = 1e-6
	sharedStratum  = -1
	mostR3Features = r3Features + 1
)

// r3 is the best blend, in hindsight, of the routine, the crowd and a stranger arm.
type r3 struct {
	// rows are slots, in order, and scores R3's log score on each.
	rows   []int32
	scores []float64
	// weights counts all that were fitted.
	weights int
}

// fitR3 blends in the other arm too, if there is one.
func (f *frame) fitR3(c *control, rows []int32, other *view) *r3 {
	sizes := make([]int, len(f.d.Strata))
	for _, i := range rows {
		sizes[f.slots[i].stratum]++
	}
	groups := map[int32][]int32{}
	for at, i := range rows {
		stratum := f.slots[i].stratum
		if sizes[stratum] < ownWeightsFrom {
			stratum = sharedStratum
		}
		groups[stratum] = append(groups[stratum], int32(at))
	}
	fit := &r3{rows: rows, scores: make([]float64, len(rows))}
	for _, group := range groups {
		b := f.blendOf(c, other, rows, group)
		w := b.maximise()
		var p []float64
		for task, at := range group {
			p, _ = b.probabilities(p[:0], task, &w)
			fit.scores[at] = logScore(p, len(p)-1, f.s.Floor)
		}
		fit.weights += b.width
	}
	return fit
}

type weights [mostR3Features]float64

// blend holds the features of the tasks that share their weights. A softmax sees only differences, so each
// task keeps a row for each answer that did not happen, less the features of the one that did.
type blend struct {
	width int
	x     []float64
	// starts has where each task's rows start in x, and then the end.
	starts []int
}

func (f *frame) blendOf(c *control, other *view, rows, group []int32) *blend {
	b := &blend{width: r3Features, starts: make([]int, 1, len(group)+1)}
	if other != nil {
		b.width++
	}
	for task, at := range group {
		b.starts = append(b.starts, b.starts[task]+(f.answers(&f.slots[rows[at]])-1)*b.width)
	}
	b.x = make([]float64, 0, b.starts[len(group)])
	var r1, r2, said, arm, usual []float64
	var last *slot
	for _, at := range group {
		i := rows[at]
		sl := &f.slots[i]
		k, y := f.answers(sl), int(sl.outcome)
		if last == nil || !sl.sameRun(last) {
			usual = f.usualForecast(c, i)
		}
		last = sl
		r1, r2 = floored(r1[:0], f.r1.row(i, k), f.s.Floor), floored(r2[:0], f.r2.row(i, k), f.s.Floor)
		said = floored(said[:0], c.view.row(i, k), f.s.Floor)
		if other != nil {
			arm = floored(arm[:0], other.row(i, k), f.s.Floor)
		}
		from := c.track.Offset[sl.item]
		observed, expected := c.track.Observed[from:][:k], c.track.Expected[from:][:k]
		unforecast := max(0, sum(observed)-c.track.Forecasts(sl.item, k))
		o := func(a int) float64 { return observed[a] + priorStrength*r1[a] }
		e := func(a int) float64 { return expected[a] + unforecast*usual[a] + priorStrength*r1[a] }
		for a := range k {
			if a == y {
				continue
			}
			b.x = append(b.x, math.Log(r2[a]/r2[y]), math.Log(r1[a]/r1[y]), math.Log(said[a]/said[y]),
				math.Log(o(a)/o(y)), math.Log(e(a)/e(y)), said[a]-said[y])
			if other != nil {
				b.x = append(b.x, math.Log(arm[a]/arm[y]))
			}
		}
	}
	return b
}

// usualForecast is a control's mean over the resolved tasks of one slot's target and stratum.
func (f *frame) usualForecast(c *control, i int32) []float64 {
	own, k := &f.slots[i], f.answers(&f.slots[i])
	for i > 0 && f.slots[i-1].sameRun(own) {
		i--
	}
	mean, n := make([]float64, k), 0.0
	var p []float64
	for ; int(i) < len(f.slots) && f.slots[i].sameRun(own); i++ {
		if f.scores(c.view, i) {
			p = floored(p[:0], c.view.row(i, k), f.s.Floor)
			addTo(mean, p)
			n++
		}
	}
	for a := range mean {
		mean[a] /= n
	}
	return mean
}

// probabilities appends a task's softmax, with the outcome last, and gives the logarithm of that one.
func (b *blend) probabilities(p []float64, task int, w *weights) (_ []float64, ofOutcome float64) {
	top := 0.0
	for row := range slices.Chunk(b.x[b.starts[task]:b.starts[task+1]], b.width) {
		logit := 0.0
		for j, x := range row {
			logit += w[j] * x
		}
		p, top = append(p, logit), atLeast(logit, top)
	}
	p = append(p, 0)
	total := 0.0
	for a, logit := range p {
		p[a] = math.Exp(logit - top)
		total += p[a]
	}
	for a := range p {
		p[a] /= total
	}
	return p, -top - math.Log(total)
}

// terrain is the penalised likelihood at some weights, with its gradient and the lower half of its information.
type terrain struct {
	height      float64
	gradient    weights
	information [mostR3Features]weights
}

// r2Alone is where the weights start, and what the penalty draws them to.
var r2Alone = weights{1}

func (b *blend) terrainAt(w *weights) (t terrain) {
	for j := range b.width {
		gap := w[j] - r2Alone[j]
		t.height, t.gradient[j], t.information[j][j] = t.height-gap*gap/2, -gap, 1
	}
	var p []float64
	for task := range len(b.starts) - 1 {
		var ofOutcome float64
		p, ofOutcome = b.probabilities(p[:0], task, w)
		t.height += ofOutcome
		var mean weights
		for a, share := range p[:len(p)-1] {
			row := b.x[b.starts[task]+a*b.width:][:b.width]
			for j, x := range row {
				mean[j] += share * x
				for l, other := range row[:j+1] {
					t.information[j][l] += share * x * other
				}
			}
		}
		for j, m := range mean[:b.width] {
			t.gradient[j] -= m
			for l, other := range mean[:j+1] {
				t.information[j][l] -= m * other
			}
		}
	}
	return t
}

// step is Newton's. The penalty keeps the information invertible.
func (t *terrain) step(width int) (step weights) {
	information := mat.NewSymDense(width, nil)
	for j := range width {
		for l := range j + 1 {
			information.SetSym(j, l, t.information[j][l])
		}
	}
	var factors mat.Cholesky
	if factors.Factorize(information) {
		// Its only error warns of a poor condition, and a poor step is halved.
		_ = factors.SolveVecTo(mat.NewVecDense(width, step[:width]), mat.NewVecDense(width, t.gradient[:width]))
	}
	return step
}

func (b *blend) maximise() weights {
	w := r2Alone
	here := b.terrainAt(&w)
	for range newtonSteps {
		step := here.step(b.width)
		for {
			next := w
			addTo(next[:], step[:])
			if !slices.ContainsFunc(step[:], func(s float64) bool { return math.Abs(s) >= smallestStep }) {
				return next
			}
			if there := b.terrainAt(&next); there.height >= here.height-toleratedLoss {
				w, here = next, there
				break
			}
			for j := range step {
				step[j] /= 2
			}
		}
	}
	return w
}
