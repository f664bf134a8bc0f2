// Package experiments answers, from a scored study, which memory, sensor or
// model earned a system its skill, and how little evidence would keep it.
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
)

// Experiments holds every answer that the study's arms allow. Its JSON fields
// are a published interface; a question without arms has an empty list.
type Experiments struct {
	Primary    *Contrast    `json:"primary"`
	Memory     []*Contrast  `json:"memory"`
	SelfReport []*Contrast  `json:"self_report"`
	Tiers      []TierLadder `json:"tiers"`
	Memories   []Memory     `json:"memories"`
	PerByte    []PerByte    `json:"skill_per_byte"`
	Efficiency []Efficiency `json:"evidence_efficiency"`
	Pareto     []Option     `json:"pareto"`
	Frontier   *Frontier    `json:"frontier"`
	History    []Variant    `json:"history"`
	Degraded   []Variant    `json:"degraded"`
	Abstention []Abstention `json:"abstention"`
	Reactivity []Reactivity `json:"reactivity"`
	Ladder     []Claim      `json:"ladder"`
	Recall     []Recall     `json:"recall_beside_foresight"`
	// Measured is left out where no system was asked through its driver.
	Measured []scoreboard.MeasuredCost `json:"measured_costs,omitempty"`
	// These two are left out unless the plan has their arms.
	MemoryByTier []TierGrid `json:"memory_by_tier,omitempty"`
	Retention    []Variant  `json:"retention,omitempty"`

	board     *scoreboard.Scoreboard
	arms      []arm
	contrasts []*Contrast
}

// Skill is an arm's skill over routine. It is descriptive unless Gated.
type Skill struct {
	SystemID    string             `json:"system_id"`
	Skill       *forecast.Estimate `json:"skill_vs_r2"`
	Gated       bool               `json:"gated"`
	Verdict     forecast.Verdict   `json:"verdict"`
	Calibration forecast.Status    `json:"calibration"`
	ECE         *float64           `json:"ece"`
}

func (a arm) skill() Skill {
	r := a.result
	return Skill{
		SystemID: a.ID, Skill: r.SkillVsR2, Gated: experiment.Gated(r) != nil,
		Verdict: r.Verdict, Calibration: r.Calibration.Status, ECE: r.Calibration.ECE,
	}
}

// Memory is what one memory adds: the full system less the arm without it.
type Memory struct {
	Memory string `json:"memory"`
	// Rank is 0 for a memory that was not tested.
	Rank int `json:"rank"`
	// Inert is set where any gain that matters is ruled out, and not merely unproven.
	Inert bool `json:"inert"`
	*Contrast
}

// withheldName gives a rank in place of a name where the harness chose the memory, which is private.
func (a arm) withheldName() string {
	if a.WithheldRank > 0 {
		return fmt.Sprintf("most shown no. %d", a.WithheldRank)
	}
	return a.Withheld
}

// Variant is a system beside an arm whose history or evidence is impaired.
type Variant struct {
	Full Skill `json:"full"`
	Arm  Skill `json:"arm"`
	// Loss is the full system less the arm.
	Loss *Contrast `json:"loss"`
}

// Abstention sets a system's skill where it answered against how often it did not.
type Abstention struct {
	Skill
	Answered  int     `json:"answered"`
	Abstained int     `json:"abstained"`
	Share     float64 `json:"abstained_share"`
}

// Of works the experiments out. recall may be nil.
func Of(board *scoreboard.Scoreboard, recall *report.Report) *Experiments {
	x := &Experiments{board: board, arms: armsOf(board), Measured: measuredArms(board)}
	x.contrasts = planned(board, x.arms)
	adjust(x.contrasts)
	if at := slices.IndexFunc(x.contrasts, func(c *Contrast) bool { return c.Primary }); at >= 0 {
		x.Primary = x.contrasts[at]
	}
	x.Memory, x.SelfReport, x.Memories = x.along(plan.MemoryFactor), x.along(plan.SelfReportFactor), x.memories()
	x.History, x.Degraded = x.variants(plan.HistoryFactor), x.variants(plan.DroppedFactor, plan.MisassignedFactor)
	x.MemoryByTier, x.Retention = x.tierGrids(), x.variants(plan.KeepFactor)
	x.Tiers, x.Frontier = x.tierLadders(), x.frontier()
	x.PerByte, x.Efficiency, x.Pareto = x.perByte(), x.efficiencies(), x.pareto()
	x.Reactivity = x.reactivity()
	x.Abstention, x.Ladder, x.Recall = x.abstention(), x.claims(), x.besideRecall(recall)
	return x
}

func measuredArms(board *scoreboard.Scoreboard) []scoreboard.MeasuredCost {
	return slices.DeleteFunc(slices.Clone(board.Measured), func(cost scoreboard.MeasuredCost) bool {
		return slices.ContainsFunc(board.Plan.Systems, func(s plan.System) bool { return s.ID == cost.SystemID && s.IsStranger() })
	})
}

// along gives the contrasts in just one of these factors, the richer arm first.
func (x *Experiments) along(factors ...plan.Factor) []*Contrast {
	contrasts := []*Contrast{}
	for _, c := range x.contrasts {
		if len(c.Factors) == 1 && slices.Contains(factors, c.Factors[0]) && c.on.Richer(c.off.Factors, c.Factors[0]) {
			contrasts = append(contrasts, c)
		}
	}
	return contrasts
}

func (x *Experiments) memories() []Memory {
	memories := []Memory{}
	for _, c := range x.along(plan.WithheldFactor) {
		if c.Difference != nil {
			inert := c.Layer == "" && c.Difference.RuledOut(x.board.Settings.SmallestSkill)
			memories = append(memories, Memory{Memory: c.off.withheldName(), Inert: inert, Contrast: c})
		}
	}
	slices.SortStableFunc(memories, func(a, b Memory) int {
		return cmp.Or(cmp.Compare(a.On, b.On), cmp.Compare(b.Difference.Bits, a.Difference.Bits))
	})
	for i := range memories {
		memories[i].Rank = 1
		if i > 0 && memories[i-1].On == memories[i].On {
			memories[i].Rank = memories[i-1].Rank + 1
		}
	}
	for _, c := range x.along(plan.WithheldFactor) {
		if c.NotTested {
			memories = append(memories, Memory{Memory: c.off.withheldName(), Contrast: c})
		}
	}
	slices.SortStableFunc(memories, func(a, b Memory) int { return cmp.Compare(a.On, b.On) })
	return memories
}

// isCopy reports whether an arm's results only repeat another's, so that what sets it apart was not tested.
// Of a system and its own arm that is the arm, and of any other two the richer.
func (x *Experiments) isCopy(a arm) bool {
	return x.board.SentSame(a.ID, a.ArmOf) ||
		slices.ContainsFunc(x.contrasts, func(c *Contrast) bool { return c.NotTested && c.On == a.ID && c.off.ArmOf != a.ID })
}

func (x *Experiments) variants(factors ...plan.Factor) []Variant {
	variants := []Variant{}
	for _, c := range x.along(factors...) {
		variants = append(variants, Variant{Full: c.on.skill(), Arm: c.off.skill(), Loss: c})
	}
	return variants
}

func (x *Experiments) abstention() []Abstention {
	rows := []Abstention{}
	for _, a := range x.arms {
		answered, abstained := a.result.NForecasts, a.result.NAbstained+x.board.DeclinedInReplay[a.ID]
		if abstained > 0 {
			share := float64(abstained) / float64(answered+abstained)
			rows = append(rows, Abstention{Skill: a.skill(), Answered: answered, Abstained: abstained, Share: share})
		}
	}
	slices.SortStableFunc(rows, func(a, b Abstention) int { return cmp.Compare(a.Share, b.Share) })
	return rows
}
