package experiments

import (
	"fmt"
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Claim is a system's rung on the claim ladder.
type Claim struct {
	SystemID string          `json:"system_id"`
	Rung     experiment.Rung `json:"rung"`
	Claim    string          `json:"claim"`
	// StoppedBy is what keeps it from the next rung.
	StoppedBy string           `json:"stopped_by,omitempty"`
	Cases     []forecast.Slice `json:"cases"`
	// Transfer is its skill on the task types held out at the lock: reported, never certified.
	Transfer []forecast.Slice `json:"transfer"`

	isArm bool
}

func (x *Experiments) claims() []Claim {
	claims := []Claim{}
	for _, a := range x.arms {
		claim := Claim{
			SystemID: a.ID,
			Cases:    a.result.Cases,
			Transfer: []forecast.Slice{},
			isArm:    a.ArmOf != "" && a.History != plan.ShuffledHistory,
		}
		claim.Rung, claim.StoppedBy = experiment.Climb(a.result, x.order(a))
		claim.Claim = claim.Rung.Claim()
		for _, stratum := range a.result.Strata {
			if slices.Contains(x.board.Plan.HeldOut, stratum.TaskType) {
				name := stratum.TaskType + ", " + stratum.Horizon
				claim.Transfer = append(claim.Transfer, forecast.Slice{Name: name, Scores: stratum.Scores})
			}
		}
		claims = append(claims, claim)
	}
	return claims
}

func (x *Experiments) order(a arm) experiment.Order {
	for _, c := range x.along(plan.HistoryFactor) {
		if c.On == a.ID && c.off.History == plan.ShuffledHistory {
			if c.NotTested {
				return experiment.OrderUnchanged
			}
			if c.clear() {
				return experiment.OrderMatters
			}
			return experiment.OrderIrrelevant
		}
	}
	return experiment.OrderUntested
}

func (x *Experiments) ladderAnswer() (d document.Document) {
	for _, claim := range x.Ladder {
		if claim.isArm {
			continue
		}
		climbed, left := chart.Bar(float64(claim.Rung)/float64(experiment.Dynamic), int(experiment.Dynamic))
		d.Add(document.Subheading(fmt.Sprintf("%s %s%s rung %d of %d", claim.SystemID, climbed, left, claim.Rung, experiment.Dynamic)))
		if claim.StoppedBy == "" {
			d.Say(document.Good, "%s", claim.Claim)
		} else {
			d.Say(document.Plain, "%s It goes no higher, since %s.", claim.Claim, claim.StoppedBy)
		}
		var split scoreboard.Chart
		for _, slice := range claim.Cases {
			split.Add(slice.Name, slice.SkillVsR2, "n = "+words.Number(slice.NR2Admitted), document.Plain)
		}
		for _, slice := range claim.Transfer {
			split.Add("held out: "+slice.Name, slice.SkillVsR2, "never certified", document.Faint)
		}
		if len(split.Block().Rows) > 0 {
			d.Add(split.Block())
		}
	}
	return d
}
