package experiments

import (
	"fmt"
	"slices"
	"strings"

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
	// NotTested is set where both arms were sent the same, or a layer gave nothing. There is then no difference, and Reason says why.
	NotTested bool `json:"not_tested"`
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
	if board.SentSame(on.ID, off.ID) {
		c.markNotTested(c.whyNotTested())
	} else if len(c.Factors) > 1 {
		c.Credited, c.Gated = false, false
		c.Reason = fmt.Sprintf("These arms differ in more than one factor (%s), so the difference cannot be put down to any one of them. "+
			"Compare arms that differ in just one.", words.List(c.Factors))
	}
	c.heedLayer(board.Layers[on.ID])
	return c
}

// notTested stands where a figure would.
const notTested = "not tested"

var nothingToChange = map[plan.Factor]string{
	plan.MemoryFactor:      "there was no memory to show",
	plan.SelfReportFactor:  "no evidence that they could be shown is marked as self-report",
	plan.TierFactor:        "there was no evidence above the lower tier for them to be shown",
	plan.HistoryFactor:     "there was too little of the past for that to change it",
	plan.WithheldFactor:    "there was no such memory to withhold",
	plan.KeepFactor:        "there was nothing for the policy to forget",
	plan.DroppedFactor:     "no evidence came to be dropped",
	plan.MisassignedFactor: "no evidence came to be swapped",
}

func (c *Contrast) markNotTested(reason string) {
	c.NotTested, c.Gated = true, false
	c.Comparison = forecast.Comparison{NTasks: c.NTasks, NTargets: c.NTargets, Transplant: forecast.Gate{Status: forecast.NotAssessable}, Reason: reason}
}

func (c *Contrast) whyNotTested() string {
	var causes []string
	for _, factor := range c.Factors {
		causes = append(causes, nothingToChange[factor])
	}
	return fmt.Sprintf("Not tested: %s was sent just what %s was sent, since %s.", c.Off, c.On, strings.Join(causes, ", and "))
}

func isPrimary(board *scoreboard.Scoreboard, on, off arm) bool {
	return slices.Equal(board.Plan.Primary, []string{on.ID, off.ID})
}

func differsOnlyIn(a, b arm, factor plan.Factor) bool {
	return slices.Equal(a.Differences(b.Factors), []plan.Factor{factor})
}

// planned gives every comparison that the lock implies: the primary one, and each pair of arms one step apart.
func planned(board *scoreboard.Scoreboard, arms []arm) (contrasts []*Contrast) {
	var systems []plan.System
	for _, a := range arms {
		systems = append(systems, a.System)
	}
	for _, on := range arms {
		for _, off := range arms {
			if on.OneStepAbove(off.System, systems) || isPrimary(board, on, off) {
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
