package forecast

import "math"

// LiftPilot is what two arms' shared tasks say about comparing them in a study yet to be run.
type LiftPilot struct {
	Lift *Estimate
	// model has the second arm in the place of both baselines, and no gates but the transplant and the stranger arm.
	model Pilot
}

// LiftPower is the chance that a lift passes its own tests. Credit also needs the first arm's verdict.
type LiftPower struct {
	Both     float64 `json:"power"`
	Clear    float64 `json:"lift_above_zero"`
	Personal float64 `json:"transplant_collapses"`
	// Stranger is nil, and no part of Both, where the pilot has no figure beyond the stranger arm.
	Stranger *float64 `json:"beyond_stranger"`
}

// LiftPilot splits the variance of a lift. ok is false unless shared tasks cover two targets and two days, and one target has several.
func (s *Scored) LiftPilot(on, off string) (pilot *LiftPilot, ok bool) {
	c := s.Compare(on, off)
	if c.P == nil || c.NTasks == c.NTargets {
		return nil, false
	}
	with, _ := s.view(on)
	without, _ := s.view(off)
	p := Pilot{Targets: c.NTargets, Admitted: c.NTasks, s: s.frame.s}
	p.s.PermutationMargin = math.Inf(-1)
	p.mean[overRoutine], p.mean[overCrowd] = c.Difference.Bits, c.Difference.Bits
	if c.Transplant.Loss != nil {
		p.mean[lossTransplanted] = c.Transplant.Loss.Bits
	}
	var gains []float64
	if c.BeyondStranger != nil {
		system := findSystem(s.frame.d, on)
		fit := s.frame.testBeyond(system, without).r3
		gains = s.frame.gainsOverR3(system, fit)
		p.mean[overStranger], p.r3Weights, p.r3Tasks = c.BeyondStranger.Bits, float64(fit.weights), float64(s.system(on).NR2Admitted)
	}
	groups, tallies := s.frame.liftDeviations(with, without, c, gains, p.r3Tasks)
	p.split(groups)
	p.splitDays(tallies)
	if gains != nil {
		p.Stranger = new(p.component(overStranger))
	}
	if c.Transplant.Loss != nil {
		p.partners, p.Transplant = s.frame.partners(with), new(p.component(lossTransplanted))
	}
	return &LiftPilot{c.Difference, p}, true
}

// liftDeviations is deviations for the tasks that two arms share.
func (f *frame) liftDeviations(with, without view, c Comparison, overR3 []float64, admitted float64) ([][]figures, *figureTallies) {
	m, _ := f.pair(with, without)
	var p []float64
	return f.byTarget(with, func(i int32, log float64) (figures, bool) {
		if !without.has(i) {
			return figures{}, false
		}
		lift := log - f.mark(without, i, &p).log - c.Difference.Bits
		x := figures{overRoutine: lift, overCrowd: lift}
		if c.Transplant.Loss != nil && m.matched[i] {
			weight := float64(c.NTasks) / float64(c.Transplant.NMatched)
			x[lossTransplanted] = weight * (m.found[i].skill - m.found[i].transplanted - c.Transplant.Loss.Bits)
		}
		if overR3 != nil && f.slots[i].admitted {
			x[overStranger] = float64(c.NTasks) / admitted * (overR3[i] - c.BeyondStranger.Bits)
		}
		return x, true
	})
}

// TasksPerTarget is the pilot's mean number of shared tasks.
func (p *LiftPilot) TasksPerTarget() float64 { return p.model.TasksPerTarget() }

// Power simulates studies whose Tasks are shared ones, and whose Effect is the true lift.
func (p *LiftPilot) Power(d Design) LiftPower {
	power := p.model.Power(d)
	return LiftPower{Both: power.Credited, Clear: power.Routine, Personal: power.Transplant, Stranger: power.Stranger}
}
