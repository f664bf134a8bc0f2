package experiments

import (
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
)

// Recall sets a product's audit score beside its system's forecast skill. They
// measure different things, and are never merged.
type Recall struct {
	Product string       `json:"product"`
	Recall  rubric.Tally `json:"recall"`
	// MemoryScore is the part of the recall that needs memory. Claim is what that shows,
	// and Stages is nil for any product but a memory layer.
	MemoryScore rubric.Earned       `json:"memory_score"`
	Claim       string              `json:"recall_claim"`
	Stages      map[audit.Stage]int `json:"stages,omitempty"`
	Skill
	Sentence string `json:"sentence"`

	name string
	// bars are the audit's own charts of this product.
	bars []document.Bars
	// lift is nil for a system with no memory-off arm.
	lift *Contrast
}

func (x *Experiments) besideRecall(recall *report.Report) []Recall {
	rows := []Recall{}
	if recall == nil {
		return rows
	}
	for _, a := range x.arms {
		at := slices.IndexFunc(recall.Products, func(p report.Product) bool { return p.ID == a.Product })
		if at < 0 {
			continue
		}
		product := recall.Products[at]
		row := Recall{
			Product: product.ID, Recall: product.Tally, MemoryScore: recall.Standings.Products[at].Earned, Claim: recall.Claim(at),
			Stages: product.Stages, Skill: a.skill(), name: product.Name, bars: recallBars(recall, at),
		}
		var lift *forecast.Comparison
		if at := slices.IndexFunc(x.Memory, func(c *Contrast) bool { return c.On == a.ID }); at >= 0 {
			row.lift, lift = x.Memory[at], &x.Memory[at].Comparison
		}
		use := experiment.UseOfMemory(row.MemoryScore.Percent, a.result, lift)
		if row.lift != nil && row.lift.NotTested {
			use = experiment.UseUntested
		} else if use == experiment.OnlyAnswers && product.RetrievalScore {
			use = experiment.OnlyRetrieves
		}
		row.Sentence = row.finding(use, a.result, x.board.Layers[a.ID])
		rows = append(rows, row)
	}
	return rows
}

// finding opens the page, so it carries its own limits.
func (r Recall) finding(use experiment.MemoryUse, result *forecast.SystemResult, part scoreboard.LayerPart) string {
	said := report.Sentences{use.Sentence(r.name)}
	if limit := part.Limit(r.name); limit != "" && (part.Idle() || r.lift != nil) {
		if use != experiment.HelpsPredict {
			return limit
		}
		said.Say("%s", limit)
	}
	if use == experiment.UseUnclear || use == experiment.UseUntested {
		return said[0]
	}
	if result.Directional {
		said.Say("This is directional: it rests on fewer than %d people, and only points the way.", forecast.DirectionalBelow)
	}
	if result.Sealing == forecast.Retrospective || r.lift != nil && r.lift.off.result.Sealing == forecast.Retrospective {
		said.Say("%s", scoreboard.RetrospectiveLimit)
	}
	return strings.Join(said, " ")
}

// recallBars has a layer's stages after its score.
func recallBars(recall *report.Report, product int) []document.Bars {
	score := recall.MemoryBar(product)
	score.Rows[0].Label = "Recall"
	alone := report.Report{Products: recall.Products[product : product+1]}
	stages := alone.StageBars()
	if len(stages.Rows) == 0 {
		return []document.Bars{score}
	}
	stages.Rows[0].Label = "Stages"
	return []document.Bars{score, stages}
}

func (x *Experiments) recallAnswer() (d document.Document) {
	for _, row := range x.Recall {
		d.Add(document.Subheading(row.name+", as "+row.SystemID), document.Paragraph{Text: row.Sentence})
		d.Say(document.Faint, "Recall: what was %s.", row.Claim)
		for _, bars := range row.bars {
			d.Add(bars)
		}
		var foresight scoreboard.Chart
		addSkill(&foresight, "Over routine", row.Skill)
		if row.lift != nil {
			addContrast(&foresight, "Memory adds", row.lift)
		}
		d.Say(document.Faint, "Foresight, in bits. The verdict is %s (%s).", row.Verdict, scoreboard.VerdictMeaning(row.Verdict))
		d.Add(foresight.Block())
	}
	if len(d) > 0 {
		d.Say(document.Faint, "Memory counts as helping a product answer when its memory score is %d%% or more: a partial mark on average.",
			experiment.AnswersFrom)
	}
	return d
}
