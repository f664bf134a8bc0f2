package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// The figures whose intervals the verdict tests. They share their tasks, and so their luck.
const (
	overRoutine = iota
	overCrowd
	lossPermuted
	lossTransplanted
	overStranger
	figureCount
)

type figures [figureCount]float64

// Component is a figure's mean in bits, with its standard deviations between targets and between one target's tasks.
type Component struct {
	Bits    float64 `json:"bits"`
	Between float64 `json:"sd_between_targets"`
	Within  float64 `json:"sd_within_target"`
}

// Pilot is what one system's scored forecasts say about a study yet to be run.
type Pilot struct {
	// Targets includes those with no admitted task, as a study would enrol such people too.
	Targets  int       `json:"n_targets"`
	Admitted int       `json:"n_r2_admitted"`
	Routine  Component `json:"skill_vs_r2"`
	Crowd    Component `json:"skill_vs_r1"`
	// Permutation and Transplant are the gates' losses, and nil if the pilot paired no tasks.
	Permutation *Component `json:"permutation_loss"`
	Transplant  *Component `json:"transplant_loss"`
	// Stranger is the skill over R3, and nil if the pilot has none.
	Stranger *Component `json:"skill_vs_r3"`
	Canaries bool       `json:"has_canaries"`

	mean            figures
	between, within covariance
	// imbalance is 1 + cv² of the targets' task counts: uneven counts average over fewer people.
	imbalance float64
	// byDay is the variance of what one day's tasks share, and daysPerTask the effective days for each task of a target.
	byDay       figures
	daysPerTask float64
	// r3Weights counts the weights that R3 fitted to r3Tasks tasks.
	r3Weights, r3Tasks float64
	// partners is the harmonic mean of the tasks that a matched task is paired with.
	partners float64
	// handicap was measured among the enrolled targets, whichever system forecast them.
	handicap    handicap
	enrolled    int
	calibration calibrationModel
	s           Settings
}

// Pilot splits a system's variance. ok is false unless admitted tasks cover two targets and
// two days and one target has several, without which the parts cannot be told apart.
func (s *Scored) Pilot(system string) (p *Pilot, ok bool) {
	v, ok := s.view(system)
	r := s.system(system)
	if !ok || r.NR2Admitted == 0 {
		return nil, false
	}
	p = &Pilot{
		Targets: r.NTargets, Admitted: r.NR2Admitted, s: s.frame.s,
		calibration: calibrationOf(r), Canaries: r.Canary != nil && r.Canary.Lo != nil,
	}
	p.mean[overRoutine], p.mean[overCrowd] = r.SkillVsR2.Bits, r.SkillVsR1.Bits
	paired := r.Transplant.Loss != nil
	if paired {
		p.mean[lossPermuted], p.mean[lossTransplanted] = r.Permutation.Loss.Bits, r.Transplant.Loss.Bits
	}
	var gains []float64
	if fit := s.tests[s.row(system)].r3; fit != nil {
		gains = s.frame.gainsOverR3(findSystem(s.frame.d, system), fit)
		p.mean[overStranger], p.r3Weights, p.r3Tasks = r.SkillVsR3.Bits, float64(fit.weights), float64(p.Admitted)
	}
	groups, tallies := s.frame.deviations(v, p.mean, r.Transplant, gains)
	if r.SkillVsR2.Lo == nil || len(groups) == p.Admitted {
		return nil, false
	}
	p.handicap, p.enrolled = s.frame.measureHandicap(), len(s.frame.targets)
	p.split(groups)
	p.splitDays(tallies)
	p.Routine = p.component(overRoutine)
	if gains != nil {
		p.Stranger = new(p.component(overStranger))
	}
	p.splitCrowd(s.frame.crowdSkills(v), r.NForecasts)
	if paired {
		p.partners = s.frame.partners(v)
		p.Permutation, p.Transplant = new(p.component(lossPermuted)), new(p.component(lossTransplanted))
	}
	return p, true
}

// TasksPerTarget is the pilot's mean number of admitted tasks.
func (p *Pilot) TasksPerTarget() float64 { return float64(p.Admitted) / float64(p.Targets) }

func (p *Pilot) component(figure int) Component {
	return Component{p.mean[figure], math.Sqrt(p.between[figure][figure]), math.Sqrt(p.within[figure][figure])}
}

// byTarget gives the figures of a system's scored slots, from their log scores. A slot for which of says false is left out.
func (f *frame) byTarget(system view, of func(i int32, log float64) (figures, bool)) (groups [][]figures, tallies *figureTallies) {
	tallies = new(figureTallies)
	var p []float64
	last := int32(-1)
	for i := range int32(len(f.slots)) {
		if !f.scores(system, i) {
			continue
		}
		x, counts := of(i, f.mark(system, i, &p).log)
		if !counts {
			continue
		}
		if f.slots[i].target != last {
			groups, last = append(groups, nil), f.slots[i].target
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], x)
		for a := range x {
			tallies[a].add(&f.slots[i], x[a])
		}
	}
	return groups, tallies
}

type figureTallies [figureCount]tally

// splitDays measures the luck that one day's tasks share. More people do not average it away, and more days do.
func (p *Pilot) splitDays(tallies *figureTallies) {
	for a := range tallies {
		shared := tallies[a].sharedByDay()
		p.byDay[a], p.daysPerTask = shared.variance*shared.units, shared.units/p.TasksPerTarget()
	}
}

// deviations gives each admitted task's pull on the figures, by target. Only
// matched tasks move a gate, and each the more, the fewer of them there are.
func (f *frame) deviations(system view, mean figures, gate Gate, overR3 []float64) ([][]figures, *figureTallies) {
	m, eligible := f.pair(system, f.r2)
	return f.byTarget(system, func(i int32, log float64) (figures, bool) {
		sl := &f.slots[i]
		x := figures{overRoutine: log - sl.r2 - mean[overRoutine], overCrowd: log - sl.r1 - mean[overCrowd]}
		if overR3 != nil {
			x[overStranger] = overR3[i] - mean[overStranger]
		}
		if found := m.found[i]; m.matched[i] {
			weight := float64(eligible) / float64(gate.NMatched)
			x[lossPermuted] = weight * (found.skill - found.permuted - mean[lossPermuted])
			x[lossTransplanted] = weight * (found.skill - found.transplanted - mean[lossTransplanted])
		}
		return x, sl.admitted
	})
}

// crowdSkills gives the skill over R1 of every scored task, by target.
func (f *frame) crowdSkills(system view) [][]figures {
	groups, _ := f.byTarget(system, func(i int32, log float64) (figures, bool) { return figures{overCrowd: log - f.slots[i].r1}, true })
	return groups
}

// splitCrowd measures skill over R1 on all tasks, as the verdict does, and
// keeps from the admitted ones only its correlation with the other figures.
func (p *Pilot) splitCrowd(groups [][]figures, tasks int) {
	all := Pilot{Targets: p.Targets, Admitted: tasks, mean: p.mean}
	all.split(groups)
	p.Crowd = all.component(overCrowd)
	p.between.rescale(overCrowd, all.between[overCrowd][overCrowd]*all.imbalance/p.imbalance)
	p.within.rescale(overCrowd, all.within[overCrowd][overCrowd]*float64(p.Admitted)/float64(tasks))
}

func (f *frame) partners(system view) float64 {
	var matched, inverses float64
	own := map[int32]float64{}
	for _, cell := range f.cells {
		clear(own)
		total := 0.0
		for _, i := range cell {
			if f.slots[i].admitted && system.has(i) {
				own[f.slots[i].target]++
				total++
			}
		}
		for _, i := range cell {
			if sl := &f.slots[i]; sl.admitted && system.has(i) && len(own) > 1 {
				matched, inverses = matched+1, inverses+1/(total-own[sl.target])
			}
		}
	}
	return matched / inverses
}

// split is a one-way analysis of variance for groups of unequal size.
func (p *Pilot) split(groups [][]figures) {
	n, k := float64(p.Admitted), float64(len(groups))
	means, squares := make([]figures, len(groups)), 0.0
	var grand figures
	for g, tasks := range groups {
		size := float64(len(tasks))
		squares += size * size
		for _, x := range tasks {
			for a := range x {
				means[g][a] += x[a] / size
				grand[a] += x[a] / n
			}
		}
	}
	typical := (n - squares/n) / (k - 1)
	var between covariance
	for g, tasks := range groups {
		between.add(means[g], grand, float64(len(tasks))/(k-1)/typical)
		for _, x := range tasks {
			p.within.add(x, means[g], 1/(n-k))
		}
	}
	for a := range between {
		for b := range between {
			between[a][b] -= p.within[a][b] / typical
		}
	}
	// Noise can leave a negative variance, which the root drops.
	for _, direction := range between.root() {
		p.between.add(direction, figures{}, 1)
	}
	p.imbalance = squares * float64(p.Targets) / (n * n)
}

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

// handicap is how many bits R2 loses by being fitted to fewer targets than the
// pilot has: entry i is for 2^(i+1) targets. It is empty for a supplied R2.
type handicap []float64

// measureHandicap refits R2 within groups of the pilot's targets, and compares it with R2 fitted to them all.
func (f *frame) measureHandicap() (h handicap) {
	if f.b.Source == Supplied {
		return nil
	}
	whole := Fit(f.d, f.s)
	for size := 2; size < len(f.targets); size *= 2 {
		groups, origins := f.groupsOf(size)
		var lost, tasks float64
		for g := range groups {
			small := Fit(&groups[g], f.s)
			for i, task := range groups[g].Tasks {
				stratum, origin := &f.d.Strata[task.Stratum], origins[g][i]
				if task.Outcome < 0 || !small.Admitted[i] || !whole.Admitted[origin] || stratum.Type == CanaryType {
					continue
				}
				score := func(b *Baselines, at int32) float64 {
					return logScore(b.R2[b.Offset[at]:][:len(stratum.Answers)], int(task.Outcome), f.s.Floor)
				}
				lost, tasks = lost+score(whole, origin)-score(small, int32(i)), tasks+1
			}
		}
		h = append(h, lost/max(1, tasks))
	}
	return h
}

// groupsOf splits the targets into full groups, and gives each group's tasks their indices in the whole.
func (f *frame) groupsOf(size int) (groups []Dataset, origins [][]int32) {
	groupOf := make([]int, len(f.d.Targets))
	for rank, target := range f.targets {
		groupOf[target] = rank / size
	}
	count := len(f.targets) / size
	groups, origins = slices.Repeat([]Dataset{{Targets: f.d.Targets, Strata: f.d.Strata}}, count), make([][]int32, count)
	// In the slots' order, so that the sums do not depend on the order of rows.
	order := make([]int32, len(f.d.Tasks))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return int(f.place[a] - f.place[b]) })
	for _, i := range order {
		if g := groupOf[f.d.Tasks[i].Target]; g < count {
			groups[g].Tasks, origins[g] = append(groups[g].Tasks, f.d.Tasks[i]), append(origins[g], i)
		}
	}
	for _, past := range f.d.History {
		if g := groupOf[past.Target]; g < count {
			groups[g].History = append(groups[g].History, past)
		}
	}
	return groups, origins
}

// Handicap is the skill over R2 that a system gains, for no merit of its own, in
// a study smaller than the pilot. It is interpolated in the logarithm of the size.
func (p *Pilot) Handicap(targets int) float64 {
	if len(p.handicap) == 0 || targets >= p.enrolled {
		return 0
	}
	at := math.Log2(float64(targets)) - 1
	below := int(at)
	next, span := 0.0, math.Log2(float64(p.enrolled))-1-float64(below)
	if below+1 < len(p.handicap) {
		next, span = p.handicap[below+1], 1
	}
	return p.handicap[below] + (next-p.handicap[below])*(at-float64(below))/span
}
