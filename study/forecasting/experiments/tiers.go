package experiments

import (
	"cmp"
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/plan"
)

// TierLadder is one system at each of its tiers, the lowest first.
type TierLadder struct {
	SystemID string     `json:"system_id"`
	Steps    []TierStep `json:"steps"`
	// Sufficient is the lowest tier that will do, and nil when none passes.
	Sufficient *plan.Tier `json:"minimum_sufficient_tier"`
}

// TierStep is one tier, with its gain over the tier below.
type TierStep struct {
	Tier plan.Tier `json:"tier"`
	Skill
	Gain *Contrast `json:"gain"`
	// Covered and LowCoverage split the targets, where manifests show some with little evidence.
	Covered     *forecast.Scores `json:"covered_targets"`
	LowCoverage *forecast.Scores `json:"low_coverage_targets"`
}

func (x *Experiments) tierLadders() []TierLadder {
	ladders, placed := []TierLadder{}, map[string]bool{}
	for _, first := range x.arms {
		family := slices.DeleteFunc(slices.Clone(x.arms), func(a arm) bool {
			return a.ID != first.ID && (!related(first, a) || !differsOnlyIn(first, a, plan.TierFactor))
		})
		if placed[first.ID] || len(family) < 2 {
			continue
		}
		slices.SortStableFunc(family, func(a, b arm) int { return cmp.Compare(a.Tier, b.Tier) })
		ladder := TierLadder{SystemID: first.ID}
		results := make([]*forecast.SystemResult, len(family))
		for i, a := range family {
			placed[a.ID], results[i] = true, a.result
			ladder.Steps = append(ladder.Steps, x.tierStep(a))
		}
		if at, ok := experiment.Sufficient(results, experiment.TierMargin(x.board.Settings)); ok {
			ladder.Sufficient = &family[at].Tier
		}
		ladders = append(ladders, ladder)
	}
	return ladders
}

func (x *Experiments) tierStep(a arm) TierStep {
	step := TierStep{Tier: a.Tier, Skill: a.skill()}
	steps := x.along(plan.TierFactor)
	if at := slices.IndexFunc(steps, func(c *Contrast) bool { return c.On == a.ID }); at >= 0 {
		step.Gain = steps[at]
	}
	if split := x.board.ByCoverage(a.ID); split != nil {
		step.Covered, step.LowCoverage = &split.Covered, &split.Low
	}
	return step
}

// Frontier is the grid of models and tiers.
type Frontier struct {
	Models []string    `json:"models"`
	Tiers  []plan.Tier `json:"tiers"`
	// Grid is by model and then tier; a gap is null.
	Grid [][]*Skill `json:"grid"`
	// Envelope is the best of each tier.
	Envelope []*Skill `json:"envelope"`
	experiment.Frontier
}

// frontier uses the largest set of arms that differ in nothing but model and tier.
func (x *Experiments) frontier() *Frontier {
	var grid []arm
	for _, first := range x.arms {
		alike := slices.DeleteFunc(slices.Clone(x.arms), func(a arm) bool {
			a.Model, a.Tier = first.Model, first.Tier
			return a.Factors != first.Factors || a.result.SkillVsR2 == nil
		})
		if len(alike) > len(grid) {
			grid = alike
		}
	}
	if len(grid) < 2 {
		return nil
	}
	f := &Frontier{}
	for _, a := range grid {
		f.Models, f.Tiers = append(f.Models, a.Model), append(f.Tiers, a.Tier)
	}
	f.Models, f.Tiers = slices.Compact(slices.Sorted(slices.Values(f.Models))), slices.Compact(slices.Sorted(slices.Values(f.Tiers)))
	bits := make([][]*float64, len(f.Models))
	for model := range f.Models {
		bits[model] = make([]*float64, len(f.Tiers))
		f.Grid = append(f.Grid, make([]*Skill, len(f.Tiers)))
	}
	for _, a := range slices.Backward(grid) {
		model, tier := slices.Index(f.Models, a.Model), slices.Index(f.Tiers, a.Tier)
		f.Grid[model][tier], bits[model][tier] = new(a.skill()), &a.result.SkillVsR2.Bits
	}
	f.Frontier = experiment.FrontierOf(bits)
	for tier, model := range f.Best {
		f.Envelope = append(f.Envelope, f.Grid[model][tier])
	}
	return f
}
