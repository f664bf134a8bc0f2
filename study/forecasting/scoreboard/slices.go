package scoreboard

import (
	"cmp"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

func stratumName(s forecast.StratumScores) string {
	return s.TaskType + ", " + cmp.Or(s.Horizon, "no horizon")
}

var sliceNote = document.Paragraph{
	Tone: document.Faint,
	Text: "Skill in bits, with its 95% interval where there is one. Over routine it rests on the admitted tasks only: those with enough of the person's history.",
}

func sliceTable(first string) *document.Table {
	return document.NewTable(first, ">Tasks", ">Over the crowd", ">Admitted", ">Over routine")
}

func addSlice(table *document.Table, name string, s forecast.Scores) {
	table.Row(name, words.Number(s.NForecasts), Brief(s.SkillVsR1), words.Number(s.NR2Admitted), Brief(s.SkillVsR2))
}

// Strata sets each stratum, tier and horizon beside the pooled row.
func Strata(s *forecast.SystemResult) document.Document {
	table := sliceTable("Part")
	addSlice(table, "All", s.Scores)
	for _, stratum := range s.Strata {
		addSlice(table, stratumName(stratum), stratum.Scores)
	}
	for _, split := range []struct {
		label  string
		slices []forecast.Slice
	}{{"Tier ", s.Tiers}, {"Horizon ", s.Horizons}, {"Case: ", s.Cases}} {
		for _, slice := range split.slices {
			addSlice(table, split.label+cmp.Or(slice.Name, "not given"), slice.Scores)
		}
	}
	return document.Document{table, sliceNote}
}

// Targets lists a system's skill on each participant. It is for use inside the study.
func (b *Scoreboard) Targets(system string) document.Document {
	targets := b.Scored.Targets(system)
	for i := range targets {
		targets[i].Name = cmp.Or(b.Private.Targets[targets[i].Name], targets[i].Name)
	}
	slices.SortFunc(targets, func(x, y forecast.Slice) int { return cmp.Compare(x.Name, y.Name) })
	table := sliceTable("Participant")
	for _, target := range targets {
		addSlice(table, target.Name, target.Scores)
	}
	return document.Document{table, sliceNote}
}

// TargetDocument lays out the systems' scores on one participant.
func TargetDocument(scores []TargetScores) document.Document {
	table := sliceTable("System")
	for _, s := range scores {
		addSlice(table, s.SystemID, s.Scores)
	}
	return document.Document{table, document.Paragraph{Text: "Bits, with 95% intervals from resampling whole days.", Tone: document.Faint}}
}
