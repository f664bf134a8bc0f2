package forecast

import (
	"fmt"
	"math"
	"slices"
)

// maxMissing is the share of its tasks that a ranked system may miss.
const maxMissing = 0.05

// standing is what ranks a system: its summed skill, over the tasks it scored
// or declined. Declining gains nothing, so choosing easy tasks does not pay.
type standing struct {
	r1, r2 unit
	// due counts the resolved tasks that the system scored, declined or missed.
	due int
	// dropped are the slots of the admitted tasks that it may have left out once it knew their outcomes.
	dropped []int32
}

// countAbsences finds the resolved tasks that the system should have forecast and did not.
func (s *sheet) countAbsences() standing {
	st := standing{
		r1:  unit{sum: s.pooled.r1.total(), n: float64(s.pooled.r1.n)},
		r2:  unit{sum: s.pooled.r2.total(), n: float64(s.pooled.r2.n)},
		due: s.pooled.r1.n,
	}
	abstained := make([]bool, len(s.slots))
	for _, task := range s.system.Abstained {
		abstained[s.place[task]] = true
	}
	// An outcome of history may lie in several strata, but is missed only once.
	counted := make([]bool, len(s.d.History))
	var first *slot // the system's earliest forecast for this target and stratum
	for i := range int32(len(s.slots)) {
		sl := &s.slots[i]
		if first != nil && !first.sameRun(sl) {
			first = nil
		}
		if s.view.has(i) && first == nil {
			first = sl
		}
		if s.view.has(i) || sl.canary {
			continue
		}
		if abstained[i] {
			s.out.NAbstained++
		} else if s.system.Live && sl.item >= 0 && sl.outcome >= 0 {
			s.out.NSkipped++
		}
		expected := abstained[i] || sl.asked || first != nil && first.t < sl.t
		if sl.outcome < 0 || !expected {
			continue
		}
		if sl.item < 0 {
			// A live study's history was never put to any system.
			history := s.b.Past[^sl.item].History
			if s.system.Live || counted[history] {
				continue
			}
			counted[history] = true
		}
		st.due++
		if !abstained[i] {
			s.out.NMissing++
		}
		if abstained[i] || s.system.Live {
			st.r1.n++
			st.r2.n += indicator(sl.admitted)
		} else if sl.admitted {
			st.dropped = append(st.dropped, i)
		}
	}
	if len(st.dropped) > 0 {
		s.out.SkillIfMissingFloored = s.skillWithFloored(st.dropped)
	}
	return st
}

// skillWithFloored assumes the worst of forecasts that may have been dropped for being bad.
func (s *sheet) skillWithFloored(dropped []int32) *Estimate {
	var skill tally
	var p []float64
	for i := range int32(len(s.slots)) {
		sl := &s.slots[i]
		if len(dropped) > 0 && dropped[0] == i {
			skill.add(sl, log2(s.s.Floor)-sl.r2)
			dropped = dropped[1:]
		} else if sl.admitted && s.scores(s.view, i) {
			skill.add(sl, s.mark(s.view, i, &p).log-sl.r2)
		}
	}
	return skill.estimate()
}

// doubt sums the worst and best skill that unobserved tasks could have had.
type doubt struct {
	Span
	n int
}

func (d *doubt) add(f *frame, system, reference view, i int32) {
	k := f.answers(&f.slots[i])
	ratios := floored(nil, system.row(i, k), f.s.Floor)
	for a, base := range floored(nil, reference.row(i, k), f.s.Floor) {
		ratios[a] /= base
	}
	d.Worst += log2(slices.Min(ratios))
	d.Best += log2(slices.Max(ratios))
	d.n++
}

func (d *doubt) span(observed *tally) *Span {
	if d.n == 0 {
		return nil
	}
	total, n := observed.total(), float64(observed.n+d.n)
	return &Span{Worst: (total + d.Worst) / n, Best: (total + d.Best) / n}
}

// rank orders systems by skill over R2, or over R1 if none has admitted tasks. Equals share a rank.
// Arms have none: one that was damaged on purpose could lead by luck.
func rank(results []SystemResult, standings []standing) {
	overR2 := slices.ContainsFunc(results, func(r SystemResult) bool { return r.ArmOf == "" && r.NR2Admitted > 0 })
	skills := make([]float64, len(results))
	for i := range results {
		r, st := &results[i], standings[i]
		skill := st.r1
		if overR2 {
			skill = st.r2
		}
		skills[i] = math.Inf(-1)
		switch {
		case r.ArmOf != "":
			r.Unranked = "It is an arm of " + r.ArmOf + ", and only systems are ranked."
		case r.Verdict == LeakSuspected:
			r.Unranked = "A leak is suspected, so its skill may come from seeing outcomes early."
		case float64(r.NMissing) > maxMissing*float64(st.due):
			r.Unranked = fmt.Sprintf("It missed %d of %s, which is over %g%%.", r.NMissing, count(st.due, "task"), 100*maxMissing)
		case st.r1.n == 0:
			r.Unranked = "None of its forecasts has an outcome yet."
		case skill.n == 0:
			r.Unranked = "None of its tasks has enough history to test skill over routine."
		default:
			skills[i] = skill.sum / skill.n
		}
	}
	for i := range results {
		if results[i].Unranked != "" {
			continue
		}
		place := 1
		for _, other := range skills {
			if other > skills[i] {
				place++
			}
		}
		results[i].Rank = &place
	}
}
