package experiments

import (
	"cmp"
	"fmt"
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// TierLadder is one system at each of its tiers, the lowest first.
type TierLadder struct {
	SystemID string     `json:"system_id"`
	Steps    []TierStep `json:"steps"`
	// Sufficient is the lowest tier that will do, and nil when none passes.
	Sufficient *plan.Tier `json:"minimum_sufficient_tier"`
	// NotTested is set where every tier was sent the same. No tier is then called sufficient.
	NotTested bool `json:"not_tested"`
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
			return a.ID != first.ID && (!first.Related(a.System) || !differsOnlyIn(first, a, plan.TierFactor))
		})
		if placed[first.ID] || len(family) < 2 {
			continue
		}
		slices.SortStableFunc(family, func(a, b arm) int { return cmp.Compare(a.Tier, b.Tier) })
		ladder := TierLadder{SystemID: first.ID}
		var tested []plan.Tier
		var results []*forecast.SystemResult
		for _, a := range family {
			placed[a.ID], ladder.Steps = true, append(ladder.Steps, x.tierStep(a))
			if !x.repeatsTierBelow(a) {
				tested, results = append(tested, a.Tier), append(results, a.result)
			}
		}
		ladder.NotTested = len(tested) < 2
		if at, ok := experiment.Sufficient(results, experiment.TierMargin(x.board.Settings)); ok && !ladder.NotTested {
			ladder.Sufficient = &tested[at]
		}
		ladders = append(ladders, ladder)
	}
	return ladders
}

func (x *Experiments) repeatsTierBelow(a arm) bool {
	return slices.ContainsFunc(x.along(plan.TierFactor), func(c *Contrast) bool { return c.On == a.ID && c.NotTested })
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
			return a.Factors != first.Factors || a.result.SkillVsR2 == nil || x.repeatsTierBelow(a)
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

func (x *Experiments) tierAnswer() (d document.Document) {
	for _, ladder := range x.Tiers {
		var skills, gains, coverage scoreboard.Chart
		var steps []*Contrast
		for _, step := range ladder.Steps {
			addArm(&skills, string(step.Tier), step.Skill, step.Gain)
			steps = append(steps, step.Gain)
			if step.Gain != nil {
				addContrast(&gains, fmt.Sprintf("%s over %s", step.Tier, step.Gain.off.Tier), step.Gain)
			}
			if step.LowCoverage != nil {
				covered, low := step.Covered, step.LowCoverage
				coverage.Add(fmt.Sprintf("%s, %d covered", step.Tier, covered.NTargets), covered.SkillVsR2, "", document.Faint)
				coverage.Add(fmt.Sprintf("%s, %d low", step.Tier, low.NTargets), low.SkillVsR2, "", document.Faint)
			}
		}
		switch {
		case ladder.NotTested:
			d.Say(document.Warning, "Minimum sufficient tier of %s: %s, since every tier was sent the same.", ladder.SystemID, notTested)
		case ladder.Sufficient == nil:
			top := ladder.Steps[len(ladder.Steps)-1]
			d.Say(document.Warning, "Minimum sufficient tier of %s: none passes. The verdict at its top tier is %s.",
				ladder.SystemID, top.Verdict)
		default:
			d.Say(document.Good, "Minimum sufficient tier of %s: %s, the lowest within %g bits of the best gated skill.",
				ladder.SystemID, *ladder.Sufficient, experiment.TierMargin(x.board.Settings))
		}
		d.Add(document.Subheading("Skill over routine"), skills.Block(), document.Subheading("Each step's gain"), gains.Block())
		d.Add(whyNotTested(steps...)...)
		if len(coverage.Block().Rows) > 0 {
			d.Add(document.Subheading("Targets with low coverage, apart (descriptive)"), coverage.Block())
		}
	}
	var selfReport scoreboard.Chart
	for _, c := range x.SelfReport {
		addContrast(&selfReport, c.On, c)
	}
	if len(x.SelfReport) > 0 {
		d.Add(document.Subheading("What self-report adds"), selfReport.Block())
	}
	return append(d, whyNotTested(x.SelfReport...)...)
}

var axisNames = map[experiment.Axis]string{
	experiment.Evidence: "The evidence",
	experiment.Model:    "The model",
	experiment.Neither:  "Neither axis",
}

func (x *Experiments) frontierAnswer() (d document.Document) {
	f := x.Frontier
	if f == nil {
		return whyNotTested(x.along(plan.TierFactor)...)
	}
	titles := []string{"Model"}
	var envelope scoreboard.Chart
	for i, tier := range f.Tiers {
		titles = append(titles, ">"+string(tier))
		addSkill(&envelope, fmt.Sprintf("%s, %s", tier, f.Models[f.Best[i]]), *f.Envelope[i])
	}
	grid := document.NewTable(titles...)
	for i, row := range f.Grid {
		cells := []string{cmp.Or(f.Models[i], "not stated")}
		for _, skill := range row {
			cells = append(cells, gridCell(skill))
		}
		grid.Row(cells...)
	}
	if f.Limit == experiment.Unknown {
		d.Say(document.Warning, "It takes two models and two tiers to say which limits skill.")
	} else {
		d.Say(document.Strong, "%s limits skill: a row of the grid spans %.3f bits on average, and a column %.3f.",
			axisNames[f.Limit], *f.TierSpread, *f.ModelSpread)
	}
	d.Add(document.Subheading("Skill over routine (* gated, else descriptive)"), grid)
	d.Add(document.Subheading("The best at each tier"), envelope.Block())
	return append(d, whyNotTested(x.along(plan.TierFactor)...)...)
}

func gridCell(skill *Skill) string {
	switch {
	case skill == nil:
		return report.Nothing
	case skill.Gated:
		return "*" + forecast.Signed(skill.Skill.Bits)
	}
	return forecast.Signed(skill.Skill.Bits)
}

// TierGrid is one system with its memory on and off at each tier, the lowest first.
type TierGrid struct {
	SystemID string    `json:"system_id"`
	Rows     []TierRow `json:"rows"`
}

// TierRow sets what memory adds at a tier beside what the tier adds to the one below.
type TierRow struct {
	Tier          plan.Tier `json:"tier"`
	Memory        *Contrast `json:"memory_gain"`
	WithMemory    *Contrast `json:"tier_gain_with_memory"`
	WithoutMemory *Contrast `json:"tier_gain_without_memory"`
}

func (x *Experiments) tierGrids() (grids []TierGrid) {
	for _, system := range x.board.Plan.Systems {
		if !system.Arms.MemoryByTier {
			continue
		}
		grid := TierGrid{SystemID: system.ID}
		for _, c := range x.along(plan.MemoryFactor) {
			if c.off.ArmOf == system.ID && cmp.Or(c.on.ArmOf, c.On) == system.ID {
				grid.Rows = append(grid.Rows, TierRow{c.on.Tier, c, x.tierStep(c.on).Gain, x.tierStep(c.off).Gain})
			}
		}
		slices.SortFunc(grid.Rows, func(a, b TierRow) int { return cmp.Compare(a.Tier, b.Tier) })
		if len(grid.Rows) > 0 {
			grids = append(grids, grid)
		}
	}
	return grids
}

// Document charts the worth of memory and the worth of each tier apart.
func (g TierGrid) Document() (d document.Document) {
	var memory, tiers scoreboard.Chart
	addStep := func(c *Contrast) {
		if c != nil {
			addContrast(&tiers, string(c.on.Tier)+" over "+string(c.off.Tier)+", memory "+string(c.on.Memory), c)
		}
	}
	var steps []*Contrast
	for _, row := range g.Rows {
		steps = append(steps, row.WithMemory, row.WithoutMemory)
		addContrast(&memory, "At "+string(row.Tier), row.Memory)
		addStep(row.WithMemory)
		addStep(row.WithoutMemory)
	}
	d.Add(document.Subheading("What memory adds to "+g.SystemID+" at each tier"), memory.Block())
	if len(tiers.Block().Rows) > 0 {
		d.Add(document.Subheading("What each tier adds, with memory and without"), tiers.Block())
	}
	return append(d, whyNotTested(steps...)...)
}
