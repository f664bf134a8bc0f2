package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric/experiment"
	"memaudit/study/chart"
	"memaudit/study/document"
	"memaudit/study/report"
	"memaudit/study/scoreboard"
	"memaudit/study/words"
)

// Question is one thing that a product team asks.
type Question struct {
	Title string
	// answer is empty where the study lacks the arms; needs then says how to get them.
	answer func(*Experiments) document.Document
	needs  string
}

// Questions are in the order of the report.
var Questions = []Question{
	{"Does memory help?", (*Experiments).memoryAnswer, "two systems that differ only in memory, or arms: {memory: true}"},
	{"What is each tier worth, and how little will do?", (*Experiments).tierAnswer, "arms: {tiers: [L0, L1], self_report: true}"},
	{"Which memories matter?", (*Experiments).memoriesAnswer, "arms: {withhold: [NAME]}"},
	{"Which retention policy?", (*Experiments).perByteAnswer, "costs: {stored_bytes: N} for each system"},
	{"What does evidence cost?", (*Experiments).efficiencyAnswer, "tier arms, each with its costs"},
	{"Which options are worth their cost and privacy?", (*Experiments).paretoAnswer, "costs or privacy, on a system that passes the gates"},
	{"Sensor or model?", (*Experiments).frontierAnswer, "systems that differ only in model and tier"},
	{"Does order matter?", (*Experiments).historyAnswer, "arms: {history: [zero, short, shuffled]}"},
	{"Can it bear bad evidence?", (*Experiments).degradedAnswer, "arms: {dropped: [0.3], misassigned: [0.3]}"},
	{"How much may be claimed?", (*Experiments).ladderAnswer, "resolved forecasts"},
	{"Does its memory predict, or only answer?", (*Experiments).recallAnswer, "a system that names a product of this study's audit"},
}

// Answer lays out the answer to a question, or says what it would take.
func (x *Experiments) Answer(q Question) document.Document {
	if d := q.answer(x); len(d) > 0 {
		return d
	}
	return document.Document{document.Paragraph{Text: "This study cannot say. It needs " + q.needs + ".", Tone: document.Faint}}
}

// Document answers every question.
func (x *Experiments) Document() (d document.Document) {
	for _, q := range Questions {
		d.Add(document.Heading(q.Title))
		d.Add(x.Answer(q)...)
	}
	d.Say(document.Faint, "Figures are bits, with 95%% intervals. A skill is gated when its arm's verdict is target_specific, and otherwise "+
		"descriptive. Comparisons other than the primary one earn credit only after Holm's adjustment.")
	return d
}

func addSkill(c *scoreboard.Chart, label string, s Skill) {
	if s.Gated {
		c.Add(label, s.Skill, "gated", document.Good)
	} else {
		c.Add(label, s.Skill, "descriptive", document.Faint)
	}
}

func addContrast(c *scoreboard.Chart, label string, contrast *Contrast) {
	switch {
	case contrast.Credited:
		c.Add(label, contrast.Difference, "credited", document.Good)
	case contrast.Gated:
		c.Add(label, contrast.Difference, "no credit", document.Warning)
	default:
		c.Add(label, contrast.Difference, "descriptive", document.Faint)
	}
}

// Document lays one contrast out.
func (c *Contrast) Document() (d document.Document) {
	var skills, lift scoreboard.Chart
	addSkill(&skills, c.On, c.on.skill())
	addSkill(&skills, c.Off, c.off.skill())
	addContrast(&lift, "Difference", c)
	tone, role := document.Warning, ""
	if c.Credited {
		tone = document.Good
	}
	if c.Primary {
		role = "; the primary comparison"
	} else if c.PAdjusted != nil {
		role = fmt.Sprintf("; Holm-adjusted p = %.3f", *c.PAdjusted)
	}
	d.Add(document.Subheading(c.On+" against "+c.Off), lift.Block())
	d.Say(tone, "%s", c.Reason)
	d.Say(document.Faint, "On all %s that both forecast%s. Skill over routine, below, uses only those with enough history:", words.Count(c.NTasks, "task"), role)
	d.Add(skills.Block())
	return d
}

func (x *Experiments) memoryAnswer() (d document.Document) {
	shown := false
	for _, c := range x.Memory {
		d, shown = append(d, c.Document()...), shown || c.Primary
	}
	if x.Primary != nil && !shown {
		d = append(d, x.Primary.Document()...)
	}
	return d
}

func (x *Experiments) tierAnswer() (d document.Document) {
	for _, ladder := range x.Tiers {
		var skills, gains, coverage scoreboard.Chart
		for _, step := range ladder.Steps {
			addSkill(&skills, string(step.Tier), step.Skill)
			if step.Gain != nil {
				addContrast(&gains, fmt.Sprintf("%s over %s", step.Tier, step.Gain.off.Tier), step.Gain)
			}
			if step.LowCoverage != nil {
				coverage.Add(fmt.Sprintf("%s, %d covered", step.Tier, step.Covered.NTargets), step.Covered.SkillVsR2, "", document.Faint)
				coverage.Add(fmt.Sprintf("%s, %d low", step.Tier, step.LowCoverage.NTargets), step.LowCoverage.SkillVsR2, "", document.Faint)
			}
		}
		if ladder.Sufficient == nil {
			d.Say(document.Warning, "Minimum sufficient tier of %s: none passes. The verdict at its top tier is %s.", ladder.SystemID, ladder.Steps[len(ladder.Steps)-1].Verdict)
		} else {
			d.Say(document.Good, "Minimum sufficient tier of %s: %s, the lowest within %g bits of the best gated skill.", ladder.SystemID, *ladder.Sufficient, experiment.NearBest)
		}
		d.Add(document.Subheading("Skill over routine"), skills.Block(), document.Subheading("Each step's gain"), gains.Block())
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
	return d
}

func (x *Experiments) memoriesAnswer() (d document.Document) {
	for from, to := 0, 0; from < len(x.Memories); from = to {
		var ranking scoreboard.Chart
		var inert, uncredited []string
		for ; to < len(x.Memories) && x.Memories[to].On == x.Memories[from].On; to++ {
			m := x.Memories[to]
			addContrast(&ranking, fmt.Sprintf("%d. %s", m.Rank, m.Memory), m.Contrast)
			if m.Inert {
				inert = append(inert, m.Memory)
			} else if !m.Credited {
				uncredited = append(uncredited, m.Memory+": "+m.Reason)
			}
		}
		d.Add(document.Subheading("What "+x.Memories[from].On+" loses without each memory"), ranking.Block())
		d.Say(document.Plain, "Inert: %s.", cmp.Or(strings.Join(inert, ", "), "none"))
		if len(uncredited) > 0 {
			d.Add(document.List(uncredited))
		}
	}
	return d
}

func ratioBar(bars *document.Bars, label string, ratio Ratio, unit string) {
	bar := document.Bar{Label: label, Value: ratio.BitsPerUnit, Text: "No ratio: " + string(ratio.NoRatio)}
	if ratio.BitsPerUnit != nil {
		bar.Text = fmt.Sprintf("%.3g bits %s", *ratio.BitsPerUnit, unit)
		bars.Scale = chart.Scale{Max: max(bars.Scale.Max, *ratio.BitsPerUnit)}
	}
	bars.Rows = append(bars.Rows, bar)
}

func (x *Experiments) perByteAnswer() document.Document {
	var bars document.Bars
	declared := false
	for _, row := range x.PerByte {
		unit := ""
		if row.StoredBytes != nil {
			declared, unit = true, "a byte, of "+words.Size(int64(*row.StoredBytes))
		}
		ratioBar(&bars, row.SystemID, row.Ratio, unit)
	}
	if !declared {
		return nil
	}
	return document.Document{document.Subheading("Gated skill for each stored byte"), bars}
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
	d.Add(skills.Block())
	d.Say(document.Faint, "An option is dominated when another has as much gated skill for no more of any cost or exposure. Privacy is never summed.")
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

func (x *Experiments) frontierAnswer() (d document.Document) {
	f := x.Frontier
	if f == nil {
		return nil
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
		limit := map[experiment.Axis]string{experiment.Evidence: "The evidence limits", experiment.Model: "The model limits", experiment.Neither: "Neither axis limits"}[f.Limit]
		d.Say(document.Strong, "%s skill: a row of the grid spans %.3f bits on average, and a column %.3f.", limit, *f.TierSpread, *f.ModelSpread)
	}
	d.Add(document.Subheading("Skill over routine (* gated, else descriptive)"), grid, document.Subheading("The best at each tier"), envelope.Block())
	return d
}

func gridCell(skill *Skill) string {
	switch {
	case skill == nil:
		return report.Nothing
	case skill.Gated:
		return fmt.Sprintf("*%+.3f", skill.Skill.Bits)
	}
	return fmt.Sprintf("%+.3f", skill.Skill.Bits)
}

func variantsDocument(variants []Variant) document.Document {
	if len(variants) == 0 {
		return nil
	}
	var skills scoreboard.Chart
	table := document.NewTable("Arm", "Loss against the full system", "Calibration", ">ECE")
	for i, v := range variants {
		if i == 0 || variants[i-1].Full.SystemID != v.Full.SystemID {
			addSkill(&skills, v.Full.SystemID, v.Full)
			table.Row(v.Full.SystemID, "", words.Spaced(v.Full.Calibration), scoreboard.Decimal(v.Full.ECE))
		}
		name := strings.Replace(v.Arm.SystemID, v.Full.SystemID+".", "… ", 1)
		addSkill(&skills, name, v.Arm)
		table.Row(name, scoreboard.Bits(v.Loss.Difference), words.Spaced(v.Arm.Calibration), scoreboard.Decimal(v.Arm.ECE))
	}
	return document.Document{document.Subheading("Skill over routine"), skills.Block(), table}
}

func (x *Experiments) historyAnswer() document.Document { return variantsDocument(x.History) }

func (x *Experiments) degradedAnswer() document.Document {
	d := variantsDocument(x.Degraded)
	var skills scoreboard.Chart
	for _, row := range x.Abstention {
		skills.Add(row.SystemID, row.Skill.Skill, fmt.Sprintf("abstained %d/%d", row.Abstained, row.Abstained+row.Answered), document.Faint)
	}
	if len(x.Abstention) > 0 {
		d.Add(document.Subheading("Skill where it answered, against how often it abstained (descriptive)"), skills.Block())
	} else if len(d) > 0 {
		d.Say(document.Faint, "No system abstained.")
	}
	return d
}

func (x *Experiments) ladderAnswer() (d document.Document) {
	for _, claim := range x.Ladder {
		if claim.isArm {
			continue
		}
		d.Add(document.Subheading(fmt.Sprintf("%s %s%s rung %d", claim.SystemID,
			strings.Repeat("█", int(claim.Rung)), strings.Repeat("░", int(experiment.Dynamic-claim.Rung)), claim.Rung)))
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

func (x *Experiments) recallAnswer() (d document.Document) {
	for _, row := range x.Recall {
		var foresight scoreboard.Chart
		addSkill(&foresight, "Foresight", row.Skill)
		d.Add(document.Subheading(row.Product+", as "+row.SystemID), document.Paragraph{Text: row.Sentence},
			document.Bars{Scale: chart.Scale{Max: 100}, Rows: []document.Bar{{Label: "Recall   ", Value: row.Recall.Percent,
				Text: fmt.Sprintf("%s, %d of %d cells", report.Fraction(row.Recall), row.Recall.Valid, row.Recall.Planned)}}},
			foresight.Block())
	}
	return d
}
