package forecast

import "math"

// The figures whose intervals the verdict tests. They share their tasks, and so their luck.
const (
	overRoutine = iota
	overCrowd
	lossPermuted
	lossTransplanted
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

	mean            figures
	between, within covariance
	// imbalance is 1 + cv² of the targets' task counts: uneven counts average over fewer people.
	imbalance float64
	// partners is the harmonic mean of the tasks that a matched task is paired with.
	partners float64
	// handicap was measured among the enrolled targets, whichever system forecast them.
	handicap    handicap
	enrolled    int
	calibration calibrationModel
	canaries    bool
	s           Settings
}

// Pilot splits a system's variance. ok is false unless two targets have
// admitted tasks and one has several, without which the two parts cannot be told apart.
func (s *Scored) Pilot(system string) (p *Pilot, ok bool) {
	v, ok := s.view(system)
	r := s.system(system)
	if !ok || r.NR2Admitted == 0 {
		return nil, false
	}
	p = &Pilot{
		Targets: r.NTargets, Admitted: r.NR2Admitted, s: s.frame.s,
		calibration: calibrationOf(r), canaries: r.Canary != nil && r.Canary.Lo != nil,
	}
	p.mean[overRoutine], p.mean[overCrowd] = r.SkillVsR2.Bits, r.SkillVsR1.Bits
	paired := r.Transplant.Loss != nil
	if paired {
		p.mean[lossPermuted], p.mean[lossTransplanted] = r.Permutation.Loss.Bits, r.Transplant.Loss.Bits
	}
	groups := s.frame.deviations(v, p.mean, r.Transplant)
	if len(groups) < 2 || len(groups) == p.Admitted {
		return nil, false
	}
	p.handicap, p.enrolled = s.frame.measureHandicap(), len(s.frame.targets)
	p.split(groups)
	p.Routine = p.component(overRoutine)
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

// deviations gives each admitted task's pull on the figures, by target. Only
// matched tasks move a gate, and each the more, the fewer of them there are.
func (f *frame) deviations(system view, mean figures, gate Gate) (groups [][]figures) {
	m, eligible := f.pair(system, f.r2)
	var p []float64
	last := int32(-1)
	for i := range int32(len(f.slots)) {
		sl := &f.slots[i]
		if !sl.admitted || !f.scores(system, i) {
			continue
		}
		log := f.mark(system, i, &p).log
		x := figures{overRoutine: log - sl.r2 - mean[overRoutine], overCrowd: log - sl.r1 - mean[overCrowd]}
		if found := m.found[i]; m.matched[i] {
			weight := float64(eligible) / float64(gate.NMatched)
			x[lossPermuted] = weight * (found.skill - found.permuted - mean[lossPermuted])
			x[lossTransplanted] = weight * (found.skill - found.transplanted - mean[lossTransplanted])
		}
		if sl.target != last {
			groups, last = append(groups, nil), sl.target
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], x)
	}
	return groups
}

// crowdSkills gives the skill over R1 of every scored task, by target.
func (f *frame) crowdSkills(system view) (groups [][]figures) {
	var p []float64
	last := int32(-1)
	for i := range int32(len(f.slots)) {
		if sl := &f.slots[i]; f.scores(system, i) {
			if sl.target != last {
				groups, last = append(groups, nil), sl.target
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], figures{overCrowd: f.mark(system, i, &p).log - sl.r1})
		}
	}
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
