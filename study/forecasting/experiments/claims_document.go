package experiments

import (
	"fmt"

	"memaudit/rubric/experiment"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

func (x *Experiments) ladderAnswer() (d document.Document) {
	for _, claim := range x.Ladder {
		if claim.isArm {
			continue
		}
		climbed, left := chart.Bar(float64(claim.Rung)/float64(experiment.Dynamic), int(experiment.Dynamic))
		d.Add(document.Subheading(fmt.Sprintf("%s %s%s rung %d of %d", claim.SystemID, climbed, left, claim.Rung, experiment.Dynamic)))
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
			report.ScoreBars(report.ScoreBar("Recall   ", row.Recall)),
			foresight.Block())
	}
	if len(d) > 0 {
		d.Say(document.Faint, "Memory counts as helping a product answer when its recall is %d%% or more: a partial mark on average.",
			experiment.AnswersFrom)
	}
	return d
}
