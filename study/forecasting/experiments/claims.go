package experiments

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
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
				claim.Transfer = append(
					claim.Transfer,
					forecast.Slice{Name: stratum.TaskType + ", " + stratum.Horizon, Scores: stratum.Scores},
				)
			}
		}
		claims = append(claims, claim)
	}
	return claims
}

func (x *Experiments) order(a arm) experiment.Order {
	for _, c := range x.along(plan.HistoryFactor) {
		if c.On == a.ID && c.off.History == plan.ShuffledHistory {
			if c.clear() {
				return experiment.OrderMatters
			}
			return experiment.OrderIrrelevant
		}
	}
	return experiment.OrderUntested
}

// Recall sets a product's audit score beside its system's forecast skill. They
// measure different things, and are never merged.
type Recall struct {
	Product string       `json:"product"`
	Recall  rubric.Tally `json:"recall"`
	Skill
	Sentence string `json:"sentence"`
}

func (x *Experiments) besideRecall(recall *report.Report) []Recall {
	rows := []Recall{}
	if recall == nil {
		return rows
	}
	for _, a := range x.arms {
		if at := slices.IndexFunc(recall.Products, func(p report.Product) bool { return p.ID == a.Product }); at >= 0 {
			product := recall.Products[at]
			rows = append(rows, Recall{product.ID, product.Tally, a.skill(), x.recallSentence(product, a)})
		}
	}
	return rows
}

func (x *Experiments) recallSentence(product report.Product, a arm) string {
	var lift *Contrast
	if at := slices.IndexFunc(x.Memory, func(c *Contrast) bool { return c.On == a.ID }); at >= 0 {
		lift = x.Memory[at]
	}
	// Half the points is the mark "partial" on average.
	answers := product.Percent != nil && *product.Percent >= 50
	switch verdict := a.result.Verdict; {
	case lift != nil && lift.Credited:
		return fmt.Sprintf("%s's memory helps it predict: switched on, it forecasts each person better.", product.Name)
	case lift == nil && verdict == forecast.TargetSpecific:
		return fmt.Sprintf("%s predicts each person, but with no memory-off arm that cannot be put down to its memory.", product.Name)
	case verdict == forecast.Inconclusive || verdict == forecast.CannotAssess || verdict == forecast.Incomplete || verdict == forecast.LeakSuspected:
		return fmt.Sprintf("It is not yet clear whether %s's memory helps it predict, or only helps it answer.", product.Name)
	case answers:
		return fmt.Sprintf("On this evidence, %s's memory only helps it answer: it earns no credit for predicting.", product.Name)
	}
	return fmt.Sprintf("%s's memory is not shown to help it either answer or predict.", product.Name)
}
