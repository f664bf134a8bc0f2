package forecast

import "math"

// pairing is what the wrong-person gates find for one task, in bits over the reference.
type pairing struct {
	skill, permuted, transplanted float64
}

// pair matches the admitted tasks that both the system and the reference forecast, and counts them.
func (f *frame) pair(system, reference view) (m *matcher, eligible int) {
	m = &matcher{f: f, system: system, reference: reference}
	m.found, m.matched = make([]pairing, len(f.slots)), make([]bool, len(f.slots))
	var rows []int32
	for _, cell := range f.cells {
		rows = rows[:0]
		for _, i := range cell {
			if f.slots[i].admitted && system.has(i) && reference.has(i) {
				rows = append(rows, i)
			}
		}
		eligible += len(rows)
		if len(rows) > 0 && f.slots[rows[0]].target != f.slots[rows[len(rows)-1]].target {
			m.match(rows)
		}
	}
	return m, eligible
}

// gates runs the permutation gate and the lift transplant.
func (f *frame) gates(system, reference view) (permutation, transplant Gate) {
	m, eligible := f.pair(system, reference)
	var skill, permutationLoss, transplantLoss tally
	for i, p := range m.found {
		if m.matched[i] {
			sl := &f.slots[i]
			skill.add(sl, p.skill)
			permutationLoss.add(sl, p.skill-p.permuted)
			transplantLoss.add(sl, p.skill-p.transplanted)
		}
	}
	return judgeGate(&skill, &permutationLoss, eligible, f.s.PermutationMargin),
		judgeGate(&skill, &transplantLoss, eligible, f.s.TransplantMargin)
}

func judgeGate(skill, loss *tally, eligible int, margin float64) Gate {
	g := Gate{Status: NotAssessable, NMatched: skill.n, NUnmatched: eligible - skill.n}
	lost := loss.estimate()
	if lost == nil || lost.Lo == nil {
		return g
	}
	truth := skill.mean()
	g.Loss = lost
	g.TrueBits, g.PermutedBits = new(truth), new(truth-g.Loss.Bits)
	if truth > 0 {
		g.LossShare = new(g.Loss.Bits / truth)
	}
	switch {
	case g.Loss.above(margin):
		g.Status = Collapses
	case *g.PermutedBits > truth/2:
		g.Status = Survives
	default:
		g.Status = Undecided
	}
	return g
}

type matcher struct {
	f                 *frame
	system, reference view
	found             []pairing
	matched           []bool
	// logP, lift and base have a row for each task of the cell: ln p, ln(p/reference) and the reference.
	logP, lift, base []float64
	outcomes         []int
	all, own         cellSums
}

// cellSums are all that a task needs of its partners. The cell's sums less its
// own target's give them exactly, without visiting each pair.
type cellSums struct {
	counts, lift []float64
	// score is the reference's summed log score, in nats.
	score float64
}

func (m *matcher) add(s *cellSums, from, to, k int) {
	s.counts, s.lift = append(s.counts[:0], make([]float64, k)...), append(s.lift[:0], make([]float64, k)...)
	s.score = 0
	for row := from; row < to; row++ {
		y := m.outcomes[row]
		s.counts[y]++
		s.score += m.logP[row*k+y] - m.lift[row*k+y]
		for a, v := range m.lift[row*k:][:k] {
			s.lift[a] += v
		}
	}
}

// match pairs the tasks of one cell, which holds at least two targets.
func (m *matcher) match(rows []int32) {
	slots, floor := m.f.slots, m.f.s.Floor
	k := m.f.answers(&slots[rows[0]])
	m.logP, m.lift, m.base, m.outcomes = m.logP[:0], m.lift[:0], m.base[:0], m.outcomes[:0]
	for _, i := range rows {
		m.logP = floored(m.logP, m.system.row(i, k), floor)
		m.base = floored(m.base, m.reference.row(i, k), floor)
		m.outcomes = append(m.outcomes, int(slots[i].outcome))
	}
	for i, p := range m.logP {
		m.lift = append(m.lift, math.Log(p/m.base[i]))
		m.logP[i] = math.Log(p)
	}
	m.add(&m.all, 0, len(rows), k)
	tilt := make([]float64, k)
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && slots[rows[to]].target == slots[rows[from]].target {
			to++
		}
		m.add(&m.own, from, to, k)
		others := float64(len(rows) - (to - from))
		for a := range tilt {
			tilt[a] = math.Exp((m.all.lift[a] - m.own.lift[a]) / others)
		}
		for row := from; row < to; row++ {
			y, swapped, total := m.outcomes[row], m.own.score-m.all.score, 0.0
			for a := range tilt {
				swapped += (m.all.counts[a] - m.own.counts[a]) * m.logP[row*k+a]
				total += m.base[row*k+a] * tilt[a]
			}
			m.matched[rows[row]] = true
			m.found[rows[row]] = pairing{m.lift[row*k+y] * math.Log2E, swapped / others * math.Log2E, log2(tilt[y] / total)}
		}
	}
}
