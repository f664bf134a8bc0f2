package experiments

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Contrast is one arm less another. Its JSON fields are a published interface.
type Contrast struct {
	On  string `json:"on"`
	Off string `json:"off"`
	// Factors is what differs between the arms, and nil for plain files, which do not say.
	Factors []plan.Factor `json:"factors"`
	forecast.Comparison
	// Primary is the comparison that the lock named; the others are Holm-adjusted together.
	Primary   bool     `json:"primary"`
	PAdjusted *float64 `json:"p_adjusted"`
	// Gated is false for a figure that is only descriptive.
	Gated bool `json:"gated"`
	// Layer is set where the arms differ in their memories, and the first one's layer was not put to the test.
	Layer scoreboard.LayerPart `json:"layer_not_tested,omitempty"`

	on, off arm
}

// arm is a system with its result.
type arm struct {
	plan.System
	result *forecast.SystemResult
}

// armsOf gives the plan's systems that have scored forecasts, in the plan's order.
func armsOf(board *scoreboard.Scoreboard) (arms []arm) {
	for _, system := range board.Plan.Systems {
		if result, err := board.System(system.ID); err == nil && result.NForecasts > 0 {
			arms = append(arms, arm{system, result})
		}
	}
	return arms
}

func contrastOf(board *scoreboard.Scoreboard, on, off arm) *Contrast {
	c := &Contrast{On: on.ID, Off: off.ID, on: on, off: off, Comparison: board.Scored.Compare(on.ID, off.ID)}
	c.Gated = experiment.Gated(on.result) != nil
	if board.Plan == nil {
		return c
	}
	c.Factors = on.Differences(off.Factors)
	c.Primary = isPrimary(board, on, off)
	if len(c.Factors) > 1 {
		c.Credited, c.Gated = false, false
		c.Reason = fmt.Sprintf("These arms differ in more than one factor (%s), so the difference cannot be put down to any one of them. "+
			"Compare arms that differ in just one.", words.List(c.Factors))
	}
	c.heedLayer(board.Layers[on.ID])
	return c
}

func isPrimary(board *scoreboard.Scoreboard, on, off arm) bool {
	return slices.Equal(board.Plan.Primary, []string{on.ID, off.ID})
}

// richer reports whether on has what off lacks, in the one factor in which they differ.
func richer(on, off plan.Factors, factor plan.Factor) bool {
	switch factor {
	case plan.MemoryFactor:
		return on.Memory == plan.On
	case plan.SelfReportFactor:
		return on.SelfReport
	case plan.HistoryFactor:
		return on.History == plan.FullHistory
	case plan.WithheldFactor:
		return on.Withheld == "" && on.WithheldRank == 0
	case plan.KeepFactor:
		return on.Keep == ""
	case plan.DroppedFactor:
		return on.Dropped == 0
	case plan.MisassignedFactor:
		return on.Misassigned == 0
	case plan.TierFactor:
		return on.Tier.Level() > off.Tier.Level()
	}
	return false
}

func differsOnlyIn(a, b arm, factor plan.Factor) bool {
	return slices.Equal(a.Differences(b.Factors), []plan.Factor{factor})
}

// related is false for the arms of two systems that each have arms of their own:
// the same declared factors do not make them the same program.
func related(a, b arm) bool {
	return a.ArmOf == b.ArmOf || a.ArmOf == b.ID || b.ArmOf == a.ID
}

// oneStepAbove reports whether on is richer than off in just one factor. Tiers are taken a step at a time.
func oneStepAbove(on, off arm, arms []arm) bool {
	factors := on.Differences(off.Factors)
	if len(factors) != 1 || !related(on, off) || !richer(on.Factors, off.Factors, factors[0]) {
		return false
	}
	return !slices.ContainsFunc(arms, func(a arm) bool {
		between := off.Tier.Level() < a.Tier.Level() && a.Tier.Level() < on.Tier.Level()
		return between && related(on, a) && differsOnlyIn(on, a, plan.TierFactor)
	})
}

// planned gives every comparison that the lock implies: the primary one, and each pair of arms one step apart.
func planned(board *scoreboard.Scoreboard, arms []arm) (contrasts []*Contrast) {
	for _, on := range arms {
		for _, off := range arms {
			if oneStepAbove(on, off, arms) || isPrimary(board, on, off) {
				contrasts = append(contrasts, contrastOf(board, on, off))
			}
		}
	}
	return contrasts
}

func adjust(contrasts []*Contrast) {
	family := slices.DeleteFunc(slices.Clone(contrasts), func(c *Contrast) bool { return c.Primary || c.P == nil })
	p := make([]float64, len(family))
	for i, c := range family {
		p[i] = *c.P
	}
	for i, adjusted := range rubric.Holm(p) {
		c := family[i]
		c.PAdjusted = &adjusted
		if c.Credited && !c.clear() {
			c.Credited = false
			c.Reason = fmt.Sprintf("The lift is not clear once all %d secondary comparisons are allowed for. "+
				"Name it as primary in a new study.", len(family))
		}
	}
}

func (c *Contrast) clear() bool { return experiment.Clear(c.Difference, c.PAdjusted) }

// Compare sets one system against another. In a study it is adjusted along with
// the planned comparisons, so it agrees with the report.
func Compare(board *scoreboard.Scoreboard, onID, offID string) (*Contrast, error) {
	if onID == offID {
		return nil, refuse.Because("%s cannot be compared with itself", onID).Hint("name two different systems")
	}
	var pair [2]arm
	for i, id := range []string{onID, offID} {
		result, err := board.System(id)
		if err != nil {
			return nil, err
		}
		pair[i] = arm{plan.System{ID: id}, result}
		if board.Plan != nil {
			pair[i].System = board.Plan.Systems[slices.IndexFunc(board.Plan.Systems, func(s plan.System) bool { return s.ID == id })]
		}
	}
	if board.Plan == nil {
		return contrastOf(board, pair[0], pair[1]), nil
	}
	contrasts := planned(board, armsOf(board))
	at := slices.IndexFunc(contrasts, func(c *Contrast) bool { return c.On == onID && c.Off == offID })
	if at < 0 {
		at = len(contrasts)
		contrasts = append(contrasts, contrastOf(board, pair[0], pair[1]))
	}
	adjust(contrasts)
	return contrasts[at], nil
}
