package experiments

import (
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/study/plan"
)

// Ratio is bits for each unit of a cost or, where there is none, the reason.
type Ratio struct {
	Cost        string             `json:"cost"`
	BitsPerUnit *float64           `json:"bits_per_unit"`
	NoRatio     experiment.NoRatio `json:"no_ratio,omitempty"`
}

// PerByte is what a retention policy buys.
type PerByte struct {
	Skill
	StoredBytes *float64 `json:"stored_bytes"`
	// Measured is set where the bytes are the harness's mean for one forecast, and not declared.
	Measured bool `json:"measured,omitempty"`
	Ratio
}

// Efficiency is what one step up in evidence buys, for each of the five costs.
type Efficiency struct {
	On     string  `json:"on"`
	Off    string  `json:"off"`
	Ratios []Ratio `json:"ratios"`
}

// Option is a gated system with its costs and its privacy vector.
type Option struct {
	Skill
	Tier    plan.Tier    `json:"tier"`
	Costs   plan.Costs   `json:"costs"`
	Privacy plan.Privacy `json:"privacy"`
	// Optimal is set when no other option is as good in every respect and better in one.
	Optimal bool `json:"optimal"`
}

// burden is one entry of the costs or of the privacy vector.
type burden struct {
	name   string
	amount *float64
	// word is set where the amount is only a place in an order.
	word string
}

func costs(c plan.Costs) (list []burden) {
	for _, cost := range c.List() {
		list = append(list, burden{name: cost.Name, amount: *cost.Amount})
	}
	return list
}

// evidenceCosts leaves out the stored bytes, which have a question of their own.
func evidenceCosts(c plan.Costs) []burden {
	all := costs(c)
	return all[:len(all)-1]
}

func burdens(c plan.Costs, p plan.Privacy) []burden {
	return append(costs(c),
		burden{name: "raw_audio_hours", amount: p.RawAudioHours},
		burden{name: "images", amount: p.Images}, burden{name: "video_hours", amount: p.VideoHours},
		ordered("bystander_exposure", p.BystanderExposure, plan.Levels), burden{name: "retention_days", amount: p.RetentionDays},
		ordered("identifiability", p.Identifiability, plan.Levels), ordered("processing", p.Processing, plan.Places),
		burden{name: "inference_retention_days", amount: p.InferenceRetentionDays})
}

func ordered[S ~string](name string, word S, order []S) burden {
	if at := slices.Index(order, word); at >= 0 {
		return burden{name, new(float64(at)), string(word)}
	}
	return burden{name: name}
}

func (x *Experiments) perByte() []PerByte {
	rows := []PerByte{}
	for _, a := range x.arms {
		bytes := a.Costs.StoredBytes
		kept, measured := x.board.KeptBytes[a.ID]
		if measured {
			bytes = &kept
		}
		if a.ArmOf == "" || a.Keep != "" || bytes != nil {
			row := PerByte{Skill: a.skill(), StoredBytes: bytes, Measured: measured, Ratio: Ratio{Cost: "stored_bytes"}}
			row.BitsPerUnit, row.NoRatio = experiment.Efficiency(experiment.Gated(a.result), bytes, new(0.0))
			rows = append(rows, row)
		}
	}
	return rows
}

// Ratios gives the contrast's added gated skill over each added cost.
func (c *Contrast) Ratios() []Ratio {
	var gain *float64
	if c.Gated && c.Difference != nil {
		gain = &c.Difference.Bits
	}
	var ratios []Ratio
	base := evidenceCosts(c.off.Costs)
	for i, cost := range evidenceCosts(c.on.Costs) {
		ratio := Ratio{Cost: cost.name, NoRatio: experiment.Confounded}
		if len(c.Factors) <= 1 {
			ratio.BitsPerUnit, ratio.NoRatio = experiment.Efficiency(gain, cost.amount, base[i].amount)
		}
		ratios = append(ratios, ratio)
	}
	return ratios
}

func (x *Experiments) efficiencies() []Efficiency {
	rows := []Efficiency{}
	for _, c := range x.contrasts {
		bothCosted := c.off.Costs != (plan.Costs{}) && c.on.Costs != (plan.Costs{})
		if c.Primary || bothCosted || differsOnlyIn(c.on, c.off, plan.TierFactor) {
			rows = append(rows, Efficiency{On: c.On, Off: c.Off, Ratios: c.Ratios()})
		}
	}
	return rows
}

func (x *Experiments) pareto() []Option {
	rows := []Option{}
	var options []experiment.Option
	for _, a := range x.arms {
		skill := experiment.Gated(a.result)
		if skill == nil || a.Costs == (plan.Costs{}) && a.Privacy == (plan.Privacy{}) {
			continue
		}
		option := experiment.Option{Skill: *skill}
		for _, b := range burdens(a.Costs, a.Privacy) {
			option.Burdens = append(option.Burdens, b.amount)
		}
		options = append(options, option)
		rows = append(rows, Option{Skill: a.skill(), Tier: a.Tier, Costs: a.Costs, Privacy: a.Privacy})
	}
	for i, optimal := range experiment.Pareto(options) {
		rows[i].Optimal = optimal
	}
	return rows
}
