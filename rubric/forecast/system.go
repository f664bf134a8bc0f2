package forecast

import "slices"

// mark is one forecast's log score and Brier score.
type mark struct{ log, brier float64 }

// mark scores a resolved slot, and leaves its floored probabilities in p.
func (f *frame) mark(v view, i int32, p *[]float64) mark {
	sl := &f.slots[i]
	*p = floored((*p)[:0], v.row(i, f.answers(sl)), f.s.Floor)
	return mark{log2((*p)[sl.outcome]), brier(*p, int(sl.outcome))}
}

// part accumulates the Scores of some forecasts.
type part struct {
	r1, r2     tally
	log, brier float64
}

func (p *part) add(sl *slot, m mark) {
	p.log += m.log
	p.brier += m.brier
	p.r1.add(sl, m.log-sl.r1)
	if sl.admitted {
		p.r2.add(sl, m.log-sl.r2)
	}
}

func (p *part) scores() Scores { return p.scoresBy((*tally).byPersonAndDay) }

func (p *part) scoresBy(spreadOf func(*tally) spread) Scores {
	n := p.r1.n
	if n == 0 {
		return Scores{}
	}
	return Scores{
		NForecasts: n, NTargets: len(p.r1.people), NR2Admitted: p.r2.n,
		LogScoreBits: new(p.log / float64(n)), Brier: new(p.brier / float64(n)),
		SkillVsR1: p.r1.estimateBy(spreadOf), SkillVsR2: p.r2.estimateBy(spreadOf),
	}
}

// sheet is one system's scoring in progress.
type sheet struct {
	*frame
	system *System
	view   view
	out    SystemResult

	pooled    part
	byStratum []part
	byHorizon []part
	byTier    [MaxTier + 2]part
	byCase    [Transition + 1]part
	// rows lists each stratum's scored slots.
	rows [][]int32
	// horizons holds one stratum for each horizon, in order, and horizonOf each stratum's place there.
	horizons  []*Stratum
	horizonOf []int

	canary                     tally
	unobservedR1, unobservedR2 doubt
}

const stepsPerSystem = 3

func (f *frame) scoreSystem(system *System, test strangerTest, step func()) (SystemResult, standing) {
	s := &sheet{frame: f, system: system, view: f.viewOf(system)}
	s.out = SystemResult{SystemID: system.ID, ArmOf: system.ArmOf, Stranger: system.Stranger, NStrangerMissed: test.missed}
	s.listHorizons()
	s.accumulate()
	s.summarize()
	standing := s.countAbsences()
	step()
	s.scoreStrata()
	step()
	s.out.Permutation, s.out.Transplant = f.gates(s.view, f.r2)
	s.out.SkillVsR3, s.out.SkillVsR3IfMissingFloored = f.skillOverR3(system, test, standing.dropped)
	decide(&s.out, system.Live, f.s)
	step()
	return s.out, standing
}

func (s *sheet) listHorizons() {
	s.horizonOf = make([]int, len(s.d.Strata))
	for _, i := range sortedIndices(s.d.Strata, compareHorizons) {
		if n := len(s.horizons); n == 0 || s.horizons[n-1].Horizon != s.d.Strata[i].Horizon {
			s.horizons = append(s.horizons, &s.d.Strata[i])
		}
		s.horizonOf[i] = len(s.horizons) - 1
	}
}

func (s *sheet) accumulate() {
	s.byStratum, s.byHorizon = make([]part, len(s.d.Strata)), make([]part, len(s.horizons))
	s.rows = make([][]int32, len(s.d.Strata))
	tiers := make([]Tier, len(s.slots))
	for i, forecast := range s.system.Forecasts {
		tiers[s.place[forecast.Task]] = forecast.Tier
		if i == 0 || forecast.Sealing < s.out.Sealing {
			s.out.Sealing = forecast.Sealing
		}
	}
	var p []float64
	for i := range int32(len(s.slots)) {
		sl := &s.slots[i]
		switch {
		case !s.view.has(i):
		case sl.outcome == Unresolved:
			s.out.NUnresolved++
		case sl.outcome == Unobserved:
			s.out.NUnobserved++
			if !sl.canary {
				s.unobservedR1.add(s.frame, s.view, s.r1, i)
				if sl.admitted {
					s.unobservedR2.add(s.frame, s.view, s.r2, i)
				}
			}
		case sl.canary:
			s.canary.add(sl, s.mark(s.view, i, &p).log+log2(float64(s.answers(sl))))
		default:
			m := s.mark(s.view, i, &p)
			s.pooled.add(sl, m)
			s.byStratum[sl.stratum].add(sl, m)
			s.byHorizon[s.horizonOf[sl.stratum]].add(sl, m)
			s.byTier[tiers[i]-NoTier].add(sl, m)
			if sl.label != Unlabelled {
				s.byCase[sl.label].add(sl, m)
			}
			s.rows[sl.stratum] = append(s.rows[sl.stratum], i)
		}
	}
}

func (s *sheet) slicesOf(parts []part, name func(i int) string) []Slice {
	out := []Slice{}
	for i := range parts {
		if parts[i].r1.n > 0 {
			out = append(out, Slice{name(i), parts[i].scores()})
		}
	}
	return out
}

func (s *sheet) summarize() {
	s.out.Scores = s.pooled.scores()
	s.out.SkillVsHindsight = s.skillVsHindsight()
	s.out.Tiers = s.slicesOf(s.byTier[:], func(i int) string { return (Tier(i) + NoTier).String() })
	s.out.Horizons = s.slicesOf(s.byHorizon, func(i int) string { return s.horizons[i].Horizon })
	s.out.Cases = s.slicesOf(s.byCase[:], func(i int) string { return Case(i).String() })
	// Canaries often fall on one day, and their outcomes are drawn apart, so days share nothing.
	s.out.NCanary, s.out.Canary = s.canary.n, s.canary.estimateBy((*tally).byPerson)
	s.out.UnobservedR1, s.out.UnobservedR2 = s.unobservedR1.span(&s.pooled.r1), s.unobservedR2.span(&s.pooled.r2)
}

func (s *sheet) scoreStrata() {
	s.out.Strata = []StratumScores{}
	var pooled calibrationSums
	var marks []Status
	for _, i := range s.strata {
		if len(s.rows[i]) == 0 {
			continue
		}
		stratum := &s.d.Strata[i]
		calibration, sums := s.calibrate(s.view, s.rows[i], stratum.Answers)
		pooled.merge(sums)
		marks = append(marks, calibration.Status)
		s.out.Strata = append(s.out.Strata, StratumScores{
			TaskType: stratum.Type, Answers: slices.Clone(stratum.Answers), Horizon: stratum.Horizon,
			Scores: s.byStratum[i].scores(), Calibration: calibration,
		})
	}
	s.out.Calibration = pooled.report(worst(marks))
	if len(s.out.Strata) == 1 {
		s.out.Calibration.Answers = s.out.Strata[0].Calibration.Answers
	}
}
