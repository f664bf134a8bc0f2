package experiments

import (
	"fmt"

	"memaudit/rubric/experiment"
)

// ClimbWithoutHindsight puts the ladder back to the first release's rule, where beating R1 was
// enough, so that its bundles can be checked. It says where today's rule gives something else.
func (x *Experiments) ClimbWithoutHindsight() (notes []string) {
	for i, a := range x.arms {
		if !a.result.SkillVsR1.AboveZero() || a.result.BeatsCrowd() {
			continue
		}
		then, claim := *a.result, &x.Ladder[i]
		then.SkillVsHindsight = then.SkillVsR1
		today := claim.Rung
		claim.Rung, claim.StoppedBy = experiment.Climb(&then, x.order(a))
		claim.Claim = claim.Rung.Claim()
		notes = append(notes, fmt.Sprintf("by the rules of this bundle's release, %s beats the crowd and is on rung %d; "+
			"today it is on rung %d, and does not beat the crowd, since it does not clearly beat a constant forecast",
			a.ID, claim.Rung, today))
	}
	return notes
}
