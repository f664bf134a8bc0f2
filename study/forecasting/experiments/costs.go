package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric/experiment"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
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
		layered := x.searchesLayer(a)
		if measured = measured && !layered; measured {
			bytes = &kept
		}
		if a.ArmOf == "" || a.Keep != "" || bytes != nil {
			row := PerByte{Skill: a.skill(), StoredBytes: bytes, Measured: measured, Ratio: Ratio{Cost: "stored_bytes"}}
			row.BitsPerUnit, row.NoRatio = experiment.Efficiency(experiment.Gated(a.result), bytes, new(0.0))
			if x.isCopy(a) {
				row.BitsPerUnit, row.NoRatio = nil, experiment.NotTested
			} else if layered && bytes == nil {
				row.NoRatio = storeUnknown
			}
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
	base, with := costs(c.off.Costs), costs(c.on.Costs)
	// The last cost, the stored bytes, has a question of its own.
	for i, cost := range with[:len(with)-1] {
		ratio := Ratio{Cost: cost.name, NoRatio: experiment.Confounded}
		if c.NotTested {
			ratio.NoRatio = experiment.NotTested
		} else if len(c.Factors) <= 1 {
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

func (a arm) declaresBurdens() bool {
	return a.Costs != (plan.Costs{}) || a.Privacy != (plan.Privacy{})
}

func (x *Experiments) pareto() []Option {
	rows := []Option{}
	var options []experiment.Option
	for _, a := range x.arms {
		skill := experiment.Gated(a.result)
		if skill == nil || !a.declaresBurdens() || x.isCopy(a) {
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

func ratioBar(bars *document.Bars, label string, ratio Ratio, unit string) {
	bar := document.Bar{Label: label, Value: ratio.BitsPerUnit, Text: "No ratio: " + string(ratio.NoRatio)}
	if ratio.BitsPerUnit != nil {
		bar.Text = fmt.Sprintf("%.3g bits %s", *ratio.BitsPerUnit, unit)
		bars.Scale = chart.Scale{Max: max(bars.Scale.Max, *ratio.BitsPerUnit)}
	}
	bars.Rows = append(bars.Rows, bar)
}

func (x *Experiments) efficiencyAnswer() (d document.Document) {
	if len(x.Efficiency) == 0 {
		return nil
	}
	d.Say(document.Faint, "Added gated skill for each added unit of cost.")
	var steps []Efficiency
	var without document.List
	for _, step := range x.Efficiency {
		why := step.Ratios[0].NoRatio
		if why != "" && !slices.ContainsFunc(step.Ratios, func(r Ratio) bool { return r.NoRatio != why }) {
			without = append(without, fmt.Sprintf("%s over %s has no ratio: %s.", step.On, step.Off, why))
		} else {
			steps = append(steps, step)
		}
	}
	for i := 0; len(steps) > 0 && i < len(steps[0].Ratios); i++ {
		var bars document.Bars
		cost := steps[0].Ratios[i]
		for _, step := range steps {
			ratioBar(&bars, step.On+" over "+strings.TrimPrefix(step.Off, strings.Split(step.On, ".")[0]+"."), step.Ratios[i], "each")
		}
		d.Add(document.Subheading("By "+words.Spaced(cost.Cost)), bars)
	}
	if len(without) > 0 {
		d.Add(without)
	}
	return d
}

func (x *Experiments) paretoAnswer() (d document.Document) {
	if len(x.Pareto) == 0 {
		return nil
	}
	var skills scoreboard.Chart
	for _, option := range x.Pareto {
		if option.Optimal {
			skills.Add(option.SystemID, option.Skill.Skill, "Pareto set", document.Good)
		} else {
			skills.Add(option.SystemID, option.Skill.Skill, "dominated", document.Faint)
		}
	}
	for _, a := range x.arms {
		if a.declaresBurdens() && x.isCopy(a) {
			skills.Add(a.ID, nil, notTested, document.Faint)
		}
	}
	d.Add(skills.Block())
	d.Say(document.Faint, "An option is dominated when another has as much gated skill for no more of any cost or exposure. "+
		"Privacy is never summed.")
	for _, option := range x.Pareto {
		var vector document.Fields
		for _, b := range burdens(option.Costs, option.Privacy) {
			if b.amount != nil {
				vector = append(vector, document.Field{Label: words.Spaced(b.name), Value: cmp.Or(b.word, fmt.Sprintf("%.10g", *b.amount))})
			}
		}
		d.Add(document.Subheading(fmt.Sprintf("%s (%s)", option.SystemID, option.Tier)), vector)
	}
	return d
}

// perByteAnswer charts measured and declared bytes apart, since they do not count the same thing.
func (x *Experiments) perByteAnswer() document.Document {
	d := variantsDocument(x.Retention)
	if bars, sized := x.perByteBars(true); sized {
		d.Add(document.Subheading("Gated skill for each byte kept"), bars)
		d.Say(document.Faint, "The harness measured these bytes: the evidence text kept about one person, on average, at the time of a forecast.")
	}
	if bars, sized := x.perByteBars(false); sized {
		d.Add(document.Subheading("Gated skill for each stored byte"), bars)
	}
	for _, row := range x.PerByte {
		if row.NoRatio == storeUnknown {
			d.Say(document.Faint, "%s has no figure for each byte: %s. Declare it as costs: {stored_bytes: N}.", row.SystemID, storeUnknown)
		}
	}
	return d
}

func (x *Experiments) perByteBars(measured bool) (bars document.Bars, sized bool) {
	for _, row := range x.PerByte {
		if row.Measured != measured {
			continue
		}
		unit := ""
		if row.StoredBytes != nil {
			sized, unit = true, "a byte, of "+words.Size(int64(*row.StoredBytes))
		}
		ratioBar(&bars, row.SystemID, row.Ratio, unit)
	}
	return bars, sized
}

// costAnswer gives the declared costs, then the measured ones.
func (x *Experiments) costAnswer() document.Document {
	d := x.efficiencyAnswer()
	if len(x.Measured) == 0 {
		return d
	}
	tokens := func(n int) string {
		if n == 0 {
			return "not counted"
		}
		return words.Number(n)
	}
	table := document.NewTable("Arm", ">Requests", ">Tokens in", ">Tokens out", ">Seconds")
	for _, cost := range x.Measured {
		seconds := fmt.Sprintf("%.1f", float64(cost.Milliseconds)/1000)
		table.Row(cost.SystemID, words.Number(cost.Requests), tokens(cost.PromptTokens), tokens(cost.CompletionTokens), seconds)
	}
	d.Add(document.Subheading("Measured, over all requests"), table)
	return d
}
