package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
)

// Document lays the table out for people.
func (t *Table) Document() document.Document {
	doc := document.Document{document.Title("Verdicts on simulated cohorts")}
	doc.Say(document.Plain, "Cohorts: %d, from seed %d. Targets: %d. Days: %d. Planted signal: %g bits.", t.Cohorts,
		t.Seed, t.Targets, t.Days, t.Signal)
	table := document.NewTable("Forecaster", ">Bits over R2", ">Beats crowd", ">Credited", "Verdicts")
	var natures document.Fields
	for _, row := range t.Forecasters {
		skill := "none"
		if row.MeanSkillVsR2 != nil {
			skill = forecast.Signed(*row.MeanSkillVsR2)
		}
		table.Row(row.SystemID, skill, fmt.Sprintf("%.1f%%", 100*row.BeatsCrowd),
			fmt.Sprintf("%.1f%%", 100*row.Credited), row.verdictList())
		natures = append(natures, document.Field{Label: row.SystemID, Value: row.Description})
	}
	doc.Add(table)
	doc.Say(document.Faint, "Credited means the verdict target_specific. Only the first forecaster can deserve it.")
	doc.Add(natures)
	return doc
}

// verdictList puts the commonest verdict first.
func (r Row) verdictList() string {
	var parts []string
	for _, verdict := range slices.SortedFunc(maps.Keys(r.Verdicts), func(a, b forecast.Verdict) int {
		return cmp.Or(cmp.Compare(r.Verdicts[b], r.Verdicts[a]), cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprintf("%s %d", verdict, r.Verdicts[verdict]))
	}
	return strings.Join(parts, ", ")
}
