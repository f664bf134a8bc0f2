// Package experiment draws conclusions from the scored arms of an experiment:
// how little evidence will do, what it costs, and how much may be claimed.
package experiment

import (
	"math"
	"slices"

	"memaudit/rubric/forecast"
)

// NearBest is how far, in bits, below the best a skill may be and still suffice.
const NearBest = 0.01

// TierMargin is the margin of Sufficient: the locked one, or NearBest.
func TierMargin(s forecast.Settings) float64 {
	if s.TierMargin == nil {
		return NearBest
	}
	return *s.TierMargin
}

// Gated gives a system's skill over routine if its verdict earns it, else nil.
func Gated(s *forecast.SystemResult) *float64 {
	if s.Verdict != forecast.TargetSpecific || s.SkillVsR2 == nil {
		return nil
	}
	return &s.SkillVsR2.Bits
}

// Sufficient takes arms from the lowest tier up, and gives the first whose gated
// skill is within margin of the best. ok is false when none passes.
func Sufficient(arms []*forecast.SystemResult, margin float64) (index int, ok bool) {
	best := math.Inf(-1)
	for _, arm := range arms {
		if skill := Gated(arm); skill != nil {
			best = max(best, *skill)
		}
	}
	index = slices.IndexFunc(arms, func(arm *forecast.SystemResult) bool { return Gated(arm) != nil && *Gated(arm) >= best-margin })
	return index, index >= 0
}

// NoRatio is why there is no skill for each unit of cost.
type NoRatio string

// The reasons, worded to follow "No ratio: ".
const (
	NotGated    NoRatio = "the skill has not passed the gates"
	CostMissing NoRatio = "the cost is not declared"
	CostZero    NoRatio = "there is no added cost to divide by"
	Confounded  NoRatio = "the arms differ in more than one factor"
	NotTested   NoRatio = "not tested, since two arms were sent the same"
)

// Efficiency is added skill over added cost. gain is nil unless it is gated.
func Efficiency(gain, cost, baseCost *float64) (*float64, NoRatio) {
	switch {
	case cost == nil || baseCost == nil:
		return nil, CostMissing
	case *cost <= *baseCost:
		return nil, CostZero
	case gain == nil:
		return nil, NotGated
	}
	ratio := *gain / (*cost - *baseCost)
	if math.IsInf(ratio, 0) {
		return nil, CostZero
	}
	return &ratio, ""
}

// Option is a skill with its burdens, each the lower the better; nil is not declared.
type Option struct {
	Skill   float64
	Burdens []*float64
}

// Pareto reports for each option whether no other is at least as good in every
// respect and better in one. A burden that only one of two declares leaves them
// incomparable: silence must not count as zero.
func Pareto(options []Option) []bool {
	kept := make([]bool, len(options))
	for i, option := range options {
		kept[i] = !slices.ContainsFunc(options, option.dominatedBy)
	}
	return kept
}

func (o Option) dominatedBy(other Option) bool {
	better := other.Skill > o.Skill
	for i, mine := range o.Burdens {
		switch theirs := other.Burdens[i]; {
		case mine == nil && theirs == nil:
		case mine == nil || theirs == nil || *theirs > *mine:
			return false
		case *theirs < *mine:
			better = true
		}
	}
	return better && other.Skill >= o.Skill
}

// Axis is what limits skill in a grid of models and tiers.
type Axis string

// Unknown is for a grid with only one model or one tier.
const (
	Evidence Axis = "evidence"
	Model    Axis = "model"
	Neither  Axis = "neither"
	Unknown  Axis = "unknown"
)

// Frontier sums up a grid.
type Frontier struct {
	// Best is the best model's row for each tier, or -1.
	Best []int `json:"-"`
	// The spreads are the mean range of skill along one axis while the other is held.
	TierSpread  *float64 `json:"tier_spread_bits"`
	ModelSpread *float64 `json:"model_spread_bits"`
	Limit       Axis     `json:"limited_by"`
}

// FrontierOf takes skills by model and then tier; nil is a gap in the grid.
func FrontierOf(grid [][]*float64) Frontier {
	columns := make([][]*float64, len(grid[0]))
	f := Frontier{Best: slices.Repeat([]int{-1}, len(columns))}
	for model, row := range grid {
		for tier, skill := range row {
			columns[tier] = append(columns[tier], skill)
			if skill != nil && (f.Best[tier] < 0 || *skill > *grid[f.Best[tier]][tier]) {
				f.Best[tier] = model
			}
		}
	}
	f.TierSpread, f.ModelSpread = meanRange(grid), meanRange(columns)
	switch {
	case f.TierSpread == nil || f.ModelSpread == nil:
		f.Limit = Unknown
	case max(*f.TierSpread, *f.ModelSpread) < NearBest:
		f.Limit = Neither
	case *f.TierSpread >= *f.ModelSpread:
		f.Limit = Evidence
	default:
		f.Limit = Model
	}
	return f
}

func meanRange(lines [][]*float64) *float64 {
	sum, n := 0.0, 0
	for _, line := range lines {
		var skills []float64
		for _, skill := range line {
			if skill != nil {
				skills = append(skills, *skill)
			}
		}
		if len(skills) > 1 {
			sum, n = sum+slices.Max(skills)-slices.Min(skills), n+1
		}
	}
	if n == 0 {
		return nil
	}
	return new(sum / float64(n))
}

// MeanKept averages the bytes, by task, behind a system's scored forecasts. It takes the admitted
// ones if there are any, since skill over routine rests on those. If one was not measured, there is no mean.
func MeanKept(d *forecast.Dataset, baselines *forecast.Baselines, system forecast.System, bytes map[int32]int64) (float64, bool) {
	if len(bytes) == 0 {
		return 0, false
	}
	var tasks, admitted []int32
	for _, f := range system.Forecasts {
		task := d.Tasks[f.Task]
		if task.Outcome < 0 || d.Strata[task.Stratum].Type == forecast.CanaryType {
			continue
		}
		tasks = append(tasks, f.Task)
		if baselines.Admitted[f.Task] {
			admitted = append(admitted, f.Task)
		}
	}
	if len(admitted) > 0 {
		tasks = admitted
	}
	if len(tasks) == 0 {
		return 0, false
	}
	var sum int64
	for _, task := range tasks {
		size, measured := bytes[task]
		if !measured {
			return 0, false
		}
		sum += size
	}
	return float64(sum) / float64(len(tasks)), true
}
