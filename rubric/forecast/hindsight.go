package forecast

import (
	"fmt"
	"math"
)

// sameScore is the gap, in bits, under which two log scores differ only by
// rounding. Without it, the best constant itself could clear 0 by a hair.
const sameScore = 1e-6

// hindsightFrom is the fewest scored tasks in a stratum for hindsight. With fewer, the best constant all but knows each outcome.
const hindsightFrom = 20

// skillVsHindsight sets the system against the best constant forecast of each
// stratum. R1 starts untrained in every stratum, so where strata are many and
// small a constant beats it; no constant beats this reference.
func (s *sheet) skillVsHindsight() *Estimate {
	best := make([][]float64, len(s.rows))
	for stratum, rows := range s.rows {
		if len(rows) >= hindsightFrom {
			best[stratum] = s.bestConstant(rows)
		}
	}
	var skill tally
	for i := range int32(len(s.slots)) {
		sl := &s.slots[i]
		if !s.scores(s.view, i) || best[sl.stratum] == nil {
			continue
		}
		gain := logScore(s.view.row(i, s.answers(sl)), int(sl.outcome), s.s.Floor) - best[sl.stratum][sl.outcome]
		if math.Abs(gain) < sameScore {
			gain = 0
		}
		skill.add(sl, gain)
	}
	return skill.estimate()
}

// bestConstant gives the log score, for each answer, of forecasting the answers' shares among one stratum's rows.
func (f *frame) bestConstant(rows []int32) []float64 {
	shares := make([]float64, f.answers(&f.slots[rows[0]]))
	for _, i := range rows {
		shares[f.slots[i].outcome]++
	}
	for a := range shares {
		shares[a] /= float64(len(rows))
	}
	scores := floored(nil, shares, f.s.Floor)
	for a, p := range scores {
		scores[a] = log2(p)
	}
	return scores
}

// BeatsCrowd says whether the system clearly beats both R1 and the best constant forecast.
func (r *SystemResult) BeatsCrowd() bool {
	return r.SkillVsR1.AboveZero() && r.SkillVsHindsight.AboveZero()
}

// heldToHindsight withdraws the crowd check's yes from a gain that a constant forecast could have made.
func heldToHindsight(crowd Check, r *SystemResult, s Settings) Check {
	if crowd.Status != Pass || r.BeatsCrowd() {
		return crowd
	}
	crowd.Status, crowd.Detail = Undecided, "Too close to call"
	if r.SkillVsHindsight == nil {
		crowd.Detail = fmt.Sprintf("Not shown: %s bits over R1, but no stratum has the %d tasks that rule out a constant forecast.",
			Signed(r.SkillVsR1.Bits), hindsightFrom)
		return crowd
	}
	if r.SkillVsHindsight.RuledOut(s.SmallestSkill) {
		crowd.Status, crowd.Detail = Fail, "No"
	}
	crowd.Detail += ": " + phrase(r.SkillVsHindsight) + " over the best constant forecast, though " + Signed(r.SkillVsR1.Bits) + " over R1."
	return crowd
}
