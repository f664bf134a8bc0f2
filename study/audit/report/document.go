package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Opening says what was studied, and under which plan.
func (r *Report) Opening() document.Document {
	d := document.Document{document.Title(r.Title)}
	for _, caution := range append(r.KindCautions(), r.LeakCautions()...) {
		d.Say(document.Warning, "%s", caution)
	}
	d.Add(document.Fields{
		{Label: "Protocol", Value: r.Protocol + ", plan " + r.PlanVersion},
		{Label: "Locked", Value: r.time(r.LockedAt)},
		{Label: "Lock hash", Value: r.LockHash},
		r.lockField(),
		r.sampleField(),
		{Label: "Sponsor", Value: r.Sponsor},
	})
	return append(d, r.timestampTable()...)
}

// Recall holds the audit's figures; it is empty in a study without an audit.
func (r *Report) Recall() document.Document {
	if len(r.Products) == 0 {
		return nil
	}
	return slices.Concat(r.Scores(), r.OverTime(), r.breakdown(), r.flagged(), r.Marking())
}

func (r *Report) time(t time.Time) string {
	if t.IsZero() {
		return Nothing
	}
	return t.In(r.Zone).Format("2006-01-02 15:04 MST")
}

// ScoreBars starts a chart of percentages, for ScoreBar.
func ScoreBars(rows ...document.Bar) document.Bars {
	return document.Bars{Scale: chart.Scale{Min: 0, Max: 100}, Rows: rows}
}

// ScoreBar draws a score beside its denominators.
func ScoreBar(label string, t rubric.Tally) document.Bar {
	bar := document.Bar{Label: label, Value: t.Percent, Text: fmt.Sprintf("%s, %d of %d cells", Fraction(t), t.Valid, t.Planned)}
	if t.Percent == nil {
		bar.Text = fmt.Sprintf("no valid cell of %d", t.Planned)
	}
	return bar
}

func (r *Report) breakdown() document.Document {
	d := document.Document{document.Heading("By checkpoint and dimension")}
	for _, p := range r.Products {
		table := NewTallyTable("")
		for _, c := range p.Checkpoints {
			table.Row(append([]string{audit.DayName(c.Day)}, TallyCells(c.Tally)...)...)
		}
		for _, dimension := range p.Dimensions {
			table.Row(append([]string{words.Spaced(dimension.Dimension)}, TallyCells(dimension.Tally)...)...)
		}
		d.Add(document.Subheading(p.Name))
		d.Add(r.SetupOf(&p)...)
		d.Add(table)
	}
	if note := r.Uncorrected(); note != "" {
		d.Say(document.Faint, "%s", strings.TrimSpace(note))
	}
	return d
}

// Reviewers gives the agreement on first-round marks.
func (r *Report) Reviewers() document.Document {
	a := r.Agreement
	d := document.Document{document.Heading("Agreement between reviewers")}
	if a.Exact == nil {
		d.Say(document.Faint, "Undefined: %s.", a.Undefined)
		return d
	}
	var endings []string
	for _, ending := range a.Settled {
		endings = append(endings, fmt.Sprintf("%d %s", ending.Count, SettlementText(audit.Settlement(ending.Name))))
	}
	d.Add(document.Bars{Scale: chart.Scale{Min: 0, Max: 1}, Rows: []document.Bar{
		{Label: "Same first mark", Value: a.Exact, Text: share(a.Pairs-a.Disagreements, a.Pairs, 100**a.Exact)},
		statisticBar("Cohen's kappa", a.Kappa, a.NumericPairs),
		statisticBar("Kappa, linear", a.KappaLinear, a.NumericPairs),
		statisticBar("Kappa, quadratic", a.KappaSquared, a.NumericPairs),
		statisticBar("Ordinal alpha", a.AlphaOrdinal, a.NumericPairs),
	}}, document.Fields{
		{Label: "Undefined", Value: a.Undefined},
		{Label: "Disagreements", Value: strings.TrimSuffix(fmt.Sprintf("%d: %s", a.Disagreements, strings.Join(endings, "; ")), ": ")},
		{Label: "Revisions", Value: strconv.Itoa(a.Revisions)},
	})
	table := document.NewTable("First \\ second", ">0", ">1", ">2", ">NA", ">NE")
	for i, row := range a.Table {
		cells := []string{string(rubric.Marks[i])}
		for _, count := range row {
			cells = append(cells, strconv.Itoa(count))
		}
		table.Row(cells...)
	}
	d.Add(table)
	d.Say(document.Faint, "First-round marks, the first reviewer's by row. Kappa and Krippendorff's alpha use the cells where both "+
		"gave a number: 1 is perfect agreement, and 0 is what chance would give. "+
		"They can be low despite few disagreements when nearly all marks are the same.")
	return d
}

func statisticBar(label string, value *float64, n int) document.Bar {
	return document.Bar{Label: label, Value: value, Text: fmt.Sprintf("%s, n = %d", statistic(value), n)}
}
