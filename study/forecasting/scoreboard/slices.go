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

// SliceTable sets scores side by side. first is the title of their names.
func SliceTable(first string) *document.Table {
	return document.NewTable(first, ">Tasks", ">Over the crowd", ">Admitted", ">Over routine")
}

// AddSlice adds a row to a SliceTable.
func AddSlice(table *document.Table, name string, s forecast.Scores) {
	table.Row(name, words.Number(s.NForecasts), Brief(s.SkillVsR1), words.Number(s.NR2Admitted), Brief(s.SkillVsR2))
}

// Strata sets each stratum, tier and horizon beside the pooled row, then gives the system's split by coverage.
func (b *Scoreboard) Strata(s *forecast.SystemResult) document.Document {
	table := SliceTable("Part")
	AddSlice(table, "All", s.Scores)
	for _, stratum := range s.Strata {
		AddSlice(table, stratumName(stratum), stratum.Scores)
	}
	addAll := func(label string, parts []forecast.Slice) {
		for _, part := range parts {
			AddSlice(table, label+cmp.Or(part.Name, "not given"), part.Scores)
		}
	}
	addAll("Tier ", s.Tiers)
	addAll("Horizon ", s.Horizons)
	addAll("Case: ", s.Cases)
	return append(document.Document{table, sliceNote}, b.coverageOf(s.SystemID)...)
}

// Targets lists a system's skill on each participant. It is for use inside the study.
func (b *Scoreboard) Targets(system string) document.Document {
	targets := b.Scored.Targets(system)
	for i := range targets {
		targets[i].Name = cmp.Or(b.Private.Targets[targets[i].Name], targets[i].Name)
	}
	slices.SortFunc(targets, func(x, y forecast.Slice) int { return cmp.Compare(x.Name, y.Name) })
	table := SliceTable("Participant")
	for _, target := range targets {
		AddSlice(table, target.Name, target.Scores)
	}
	return document.Document{table, sliceNote}
}

// TargetDocument lays out the systems' scores on one participant.
func TargetDocument(scores []TargetScores) document.Document {
	table := SliceTable("System")
	for _, s := range scores {
		AddSlice(table, s.SystemID, s.Scores)
	}
	return document.Document{table, document.Paragraph{Text: "Bits, with 95% intervals over days of resolution.", Tone: document.Faint}}
}
