package forecast

import (
	"math"
	"slices"
	"time"
)

const (
	features      = 7
	priorStrength = 4
	learningRate  = 0.1
	day           = Instant(24 * time.Hour / time.Microsecond)
	// tie keeps rounding error from admitting an R2 that merely equals R1.
	tie = 1e-9
)

// decay halves an outcome's weight after three newer ones.
var decay = math.Cbrt(0.5)

// routine is the state of R1 and R2 in one stratum.
type routine struct {
	k                int
	s                Settings
	crowd, habit     []float64
	total            float64
	weights, squares [features]float64
	people           map[int32]*person
	spare            []*guess
}

// person holds one target's counts of each answer, overall and by context.
type person struct {
	all, recent   []float64
	weekday       [7][]float64
	block         [4][]float64
	part          [2][]float64
	after, series map[int32][]float64
	latest        int32
	outcomes      int
	first         Instant
	// lead is R2's summed log score less R1's.
	lead float64
}

// guess keeps what was known at a task's forecast time until it resolves.
type guess struct {
	person *person
	// counts are the person's counts behind each feature, which the outcome will join.
	counts    [features][]float64
	x, r1, r2 []float64
	t         Instant
	outcome   int
}

func newRoutine(k int, s Settings) *routine {
	return &routine{
		k: k, s: s, crowd: make([]float64, k), habit: make([]float64, k),
		weights: [features]float64{1, 0.3, 0.3, 0, 0, 0, 0.3}, people: map[int32]*person{},
	}
}

func (m *routine) slot(counts *[]float64) []float64 {
	if *counts == nil {
		*counts = make([]float64, m.k)
	}
	return *counts
}

func (m *routine) entry(counts map[int32][]float64, key int32) []float64 {
	c := counts[key]
	if c == nil {
		c = make([]float64, m.k)
		counts[key] = c
	}
	return c
}

// open starts a guess with the counts that match the task's contexts.
func (m *routine) open(task *Task, zone *time.Location) *guess {
	p := m.people[task.Target]
	if p == nil {
		p = &person{after: map[int32][]float64{}, series: map[int32][]float64{}, latest: -1, first: math.MaxInt64}
		m.people[task.Target] = p
	}
	var g *guess
	if last := len(m.spare) - 1; last >= 0 {
		g, m.spare = m.spare[last], m.spare[:last]
	} else {
		room := make([]float64, (features+2)*m.k)
		g = &guess{r1: room[:m.k], r2: room[m.k : 2*m.k], x: room[2*m.k:]}
	}
	local := inZone(task.R, zone)
	weekday, part := local.Weekday(), 0
	if weekday == time.Saturday || weekday == time.Sunday {
		part = 1
	}
	g.person, g.t, g.outcome = p, task.T, int(task.Outcome)
	g.counts = [features][]float64{
		m.slot(&p.all), m.slot(&p.recent), m.entry(p.after, p.latest), m.slot(&p.weekday[weekday]),
		m.slot(&p.block[local.Hour()/6]), m.entry(p.series, task.Series), m.slot(&p.part[part]),
	}
	return g
}

func (m *routine) release(g *guess) { m.spare = append(m.spare, g) }

func (m *routine) predict(task *Task, zone *time.Location) *guess {
	g := m.open(task, zone)
	own := float64(g.person.outcomes)
	for a, count := range g.person.all {
		g.r1[a] = (m.crowd[a] - count + 1) / (m.total - own + float64(m.k))
		m.habit[a] = (count + priorStrength*g.r1[a]) / (own + priorStrength)
		g.x[a] = math.Log(m.habit[a] / g.r1[a])
		g.r2[a] = m.weights[0] * g.x[a]
	}
	for j := 1; j < features; j++ {
		x, total := g.x[j*m.k:][:m.k], sum(g.counts[j])+priorStrength
		for a, count := range g.counts[j] {
			x[a] = math.Log((count + priorStrength*m.habit[a]) / (total * m.habit[a]))
			g.r2[a] += m.weights[j] * x[a]
		}
	}
	top := slices.Max(g.r2)
	for a := range g.r2 {
		g.r2[a] = g.r1[a] * math.Exp(g.r2[a]-top)
	}
	total := sum(g.r2)
	for a := range g.r2 {
		g.r2[a] /= total
	}
	return g
}

// learn takes one AdaGrad step on the log score, and then counts the outcome.
func (m *routine) learn(g *guess) {
	p, y := g.person, g.outcome
	for j := range features {
		x, expected := g.x[j*m.k:][:m.k], 0.0
		for a, share := range g.r2 {
			expected += share * x[a]
		}
		gradient := x[y] - expected
		m.squares[j] += gradient * gradient
		m.weights[j] += learningRate * gradient / math.Sqrt(1+m.squares[j])
	}
	for a := range p.recent {
		p.recent[a] *= decay
	}
	for _, counts := range g.counts {
		counts[y]++
	}
	m.crowd[y]++
	m.total++
	p.outcomes++
	p.latest, p.first = int32(y), min(p.first, g.t)
	p.lead += log2(flooredAt(g.r2, y, m.s.Floor) / flooredAt(g.r1, y, m.s.Floor))
	m.release(g)
}

// admits says whether R2 has earned its place: beating a routine that is not yet learnt shows nothing.
func (m *routine) admits(p *person, t Instant) bool {
	return p.lead > tie && m.s.EnoughHistory(p.outcomes, t-p.first)
}

// EnoughHistory is the part of admission that is known without the outcomes: so many of them, over so long.
func (s *Settings) EnoughHistory(outcomes int, span Instant) bool {
	return outcomes >= s.AdmissionOutcomes && span >= Instant(s.AdmissionDays)*day
}

func inZone(i Instant, zone *time.Location) time.Time {
	if zone == nil {
		return i.Time()
	}
	return i.Time().In(zone)
}
