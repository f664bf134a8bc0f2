package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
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
	{"What does evidence cost?", (*Experiments).costAnswer, "tier arms, each with its costs"},
	{"Which options are worth their cost and privacy?", (*Experiments).paretoAnswer, "costs or privacy, on a system that passes the gates"},
	{"Sensor or model?", (*Experiments).frontierAnswer, "systems that differ only in model and tier"},
	{"Does order matter?", (*Experiments).historyAnswer, "arms: {history: [zero, short, shuffled]}"},
	{"Can it bear bad evidence?", (*Experiments).degradedAnswer, "arms: {dropped: [0.3], misassigned: [0.3]}"},
	{"How much may be claimed?", (*Experiments).ladderAnswer, "resolved forecasts"},
	{"Does its memory predict, or only answer?", (*Experiments).recallAnswer, "a system that names a product of this study's audit"},
	{"Is the first week different?", (*Experiments).reactivityAnswer, "resolved forecasts both in and after people's first week"},
}

// Answer lays out the answer to a question, or says what it would take.
func (x *Experiments) Answer(q Question) document.Document {
	if d := q.answer(x); len(d) > 0 {
		return d
	}
	text := "This study cannot say. It needs " + q.needs + "."
	var unscored []string
	for _, system := range x.board.Plan.Systems {
		if !system.IsStranger() && !slices.ContainsFunc(x.arms, func(a arm) bool { return a.ID == system.ID }) {
			unscored = append(unscored, system.ID)
		}
	}
	if len(unscored) > 0 {
		text += " These are planned, and have no scored forecast yet: " + words.List(unscored) + "."
	}
	return document.Document{document.Paragraph{Text: text, Tone: document.Faint}}
}

// Document answers every question.
func (x *Experiments) Document() (d document.Document) {
	for _, q := range Questions {
		d.Add(document.Heading(q.Title))
		d.Add(x.Answer(q)...)
	}
	d.Say(document.Faint, "Figures are bits, with 95%% intervals. A skill is gated when its arm's verdict is target_specific, "+
		"and otherwise descriptive. Comparisons other than the primary one earn credit only after Holm's adjustment.")
	return d
}

func addSkill(c *scoreboard.Chart, label string, s Skill) {
	if s.Gated {
		c.Add(label, s.Skill, "gated", document.Good)
	} else {
		c.Add(label, s.Skill, "descriptive", document.Faint)
	}
}

// addArm gives an arm's skill, unless the contrast that it is there for, which may be nil, was not tested.
func addArm(c *scoreboard.Chart, label string, s Skill, contrast *Contrast) {
	if contrast != nil && contrast.NotTested {
		addContrast(c, label, contrast)
	} else {
		addSkill(c, label, s)
	}
}

// whyNotTested gives the reason of each contrast that was not tested. Any may be nil.
func whyNotTested(contrasts ...*Contrast) (d document.Document) {
	for _, c := range contrasts {
		if c != nil && c.NotTested {
			d.Say(document.Warning, "%s", c.Reason)
		}
	}
	return d
}

func addContrast(c *scoreboard.Chart, label string, contrast *Contrast) {
	switch {
	case contrast.NotTested:
		c.Add(label, nil, notTested, document.Warning)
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
	d.Add(document.Subheading(c.On + " against " + c.Off))
	if c.NotTested {
		return append(d, whyNotTested(c)...)
	}
	var skills, lift scoreboard.Chart
	addSkill(&skills, c.On, c.on.skill())
	addSkill(&skills, c.Off, c.off.skill())
	addContrast(&lift, "Difference", c)
	if c.BeyondStranger != nil {
		lift.Add("Beyond a stranger", c.BeyondStranger, "", document.Faint)
	}
	tone, role := document.Warning, ""
	if c.Credited {
		tone = document.Good
	}
	if c.Primary {
		role = "; the primary comparison"
	} else if c.PAdjusted != nil {
		role = fmt.Sprintf("; Holm-adjusted p = %.3f", *c.PAdjusted)
	}
	d.Add(lift.Block())
	d.Say(tone, "%s", c.Reason)
	d.Say(document.Faint, "On all %s that both forecast%s. Skill over routine, below, uses only the admitted ones, "+
		"so the two need not differ by that much:", words.Count(c.NTasks, "task"), role)
	d.Add(skills.Block())
	if c.Credited {
		d.Say(document.Warning, "%s", scoreboard.OwnControlLimit)
	}
	return d
}

func (x *Experiments) memoryAnswer() (d document.Document) {
	for _, grid := range x.MemoryByTier {
		d.Add(grid.Document()...)
	}
	for _, c := range x.Memory {
		d.Add(c.Document()...)
	}
	if x.Primary != nil && !slices.Contains(x.Memory, x.Primary) {
		d = append(d, x.Primary.Document()...)
	}
	return d
}

func (x *Experiments) memoriesAnswer() (d document.Document) {
	for from, to := 0, 0; from < len(x.Memories); from = to {
		var ranking scoreboard.Chart
		var inert, uncredited []string
		for ; to < len(x.Memories) && x.Memories[to].On == x.Memories[from].On; to++ {
			m := x.Memories[to]
			label := m.Memory
			if !m.NotTested {
				label = fmt.Sprintf("%d. %s", m.Rank, m.Memory)
			}
			addContrast(&ranking, label, m.Contrast)
			if m.Inert {
				inert = append(inert, m.Memory)
			} else if !m.Credited {
				uncredited = append(uncredited, m.Memory+": "+m.Reason)
			}
		}
		d.Add(document.Subheading("What "+x.Memories[from].On+" loses without each memory"), ranking.Block())
		if !x.Memories[from].NotTested { // Those that were tested come first.
			d.Say(document.Plain, "Inert: %s.", cmp.Or(strings.Join(inert, ", "), "none"))
		}
		if len(uncredited) > 0 {
			d.Add(document.List(uncredited))
		}
	}
	noted := map[string]bool{}
	for _, c := range x.along(plan.WithheldFactor) {
		if c.Layer != "" && !noted[c.On] {
			d.Say(document.Warning, "%s", c.Layer.Limit(c.On))
			noted[c.On] = true
		}
	}
	if slices.ContainsFunc(x.Memories, func(m Memory) bool { return m.off.WithheldRank > 0 }) {
		d.Say(document.Warning, "Most shown does not mean most used. Every request holds all that its arm keeps, "+
			"so where each item is a memory of its own, as from a source, these are simply each person's oldest.")
	}
	return d
}

func variantsDocument(variants []Variant) document.Document {
	if len(variants) == 0 {
		return nil
	}
	var skills scoreboard.Chart
	var losses []*Contrast
	table := document.NewTable("Arm", "Loss against the full system", "Calibration", ">ECE")
	for i, v := range variants {
		if i == 0 || variants[i-1].Full.SystemID != v.Full.SystemID {
			addSkill(&skills, v.Full.SystemID, v.Full)
			table.Row(v.Full.SystemID, "", words.Spaced(v.Full.Calibration), scoreboard.Decimal(v.Full.ECE))
		}
		name := strings.Replace(v.Arm.SystemID, v.Full.SystemID+".", "… ", 1)
		addArm(&skills, name, v.Arm, v.Loss)
		if losses = append(losses, v.Loss); v.Loss.NotTested {
			table.Row(name, notTested, "", "")
			continue
		}
		table.Row(name, scoreboard.Bits(v.Loss.Difference), words.Spaced(v.Arm.Calibration), scoreboard.Decimal(v.Arm.ECE))
	}
	return append(document.Document{document.Subheading("Skill over routine"), skills.Block(), table}, whyNotTested(losses...)...)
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
