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
	if r.Simulated {
		d.Say(document.Warning, "A rehearsal on simulated data. These are not results about any real product.")
	} else if r.Rehearsal {
		d.Say(document.Warning, "A rehearsal. The delays need not have passed in real time.")
	}
	d.Add(document.Fields{
		{Label: "Protocol", Value: r.Protocol + ", plan " + r.PlanVersion},
		{Label: "Locked", Value: r.time(r.LockedAt)},
		{Label: "Lock hash", Value: r.LockHash},
		r.lockField(),
		{Label: "Sponsor", Value: r.Sponsor},
	})
	return append(d, r.timestampTable()...)
}

// Recall holds the audit's figures; it is empty in a study without an audit.
func (r *Report) Recall() document.Document {
	if len(r.Products) == 0 {
		return nil
	}
	return slices.Concat(r.Scores(), r.Retention(), r.HeadToHead(), r.breakdown(), r.Reviewers())
}

func (r *Report) time(t time.Time) string {
	if t.IsZero() {
		return Nothing
	}
	return t.In(r.Zone).Format("2006-01-02 15:04 MST")
}

const noWidth = "An interval has no width when the cells do not vary. That does not make its figure certain."

func hasNoWidth(interval *rubric.Interval) bool { return interval != nil && interval.Lo == interval.Hi }

// Scores gives each product's total with its denominators.
func (r *Report) Scores() document.Document {
	totals := NewTallyTable("Product")
	spread := document.NewTable("Product", ">Rank", ">Points", ">95% interval", ">Bounds")
	bars := ScoreBars()
	for _, p := range r.Products {
		rank := "too few valid cells"
		if p.Rank != nil {
			rank = strconv.Itoa(*p.Rank)
		}
		totals.Row(append([]string{p.Name}, TallyCells(p.Tally)...)...)
		spread.Row(p.Name, rank, Fraction(p.Tally), IntervalText(p.Interval), RangeText(p.Bounds))
		bars.Rows = append(bars.Rows, ScoreBar(p.Name, p.Score))
	}
	d := document.Document{document.Heading("Recall scores"), bars, totals, spread}
	d.Say(document.Faint, "A valid cell earns 0, 1 or 2 points. NA (the product lacks the channel), NE (no evidence) and pending cells "+
		"are never counted as zero. Bounds give the percentage had every NE and pending cell been 0, or 2.")
	if slices.ContainsFunc(r.Products, func(p Product) bool { return hasNoWidth(p.Interval) }) {
		d.Say(document.Faint, noWidth)
	}
	return d
}

// ScoreBars starts a chart of percentages, for ScoreBar.
func ScoreBars(rows ...document.Bar) document.Bars {
	return document.Bars{Scale: chart.Scale{Min: 0, Max: 100}, Rows: rows}
}

// ScoreBar draws a score beside its denominators.
func ScoreBar(label string, score rubric.Score) document.Bar {
	bar := document.Bar{
		Label: label,
		Value: score.Percent,
		Text:  fmt.Sprintf("%s, %d of %d cells", Fraction(score.Tally), score.Valid, score.Planned),
	}
	if score.Percent == nil {
		bar.Text = fmt.Sprintf("no valid cell of %d", score.Planned)
	} else if score.Interval != nil {
		bar.Lo, bar.Hi = score.Interval.Lo, score.Interval.Hi
	}
	return bar
}

// Retention charts each product from checkpoint to checkpoint.
func (r *Report) Retention() document.Document {
	bars := ScoreBars()
	for _, p := range r.Products {
		for _, c := range p.Checkpoints {
			bars.Rows = append(bars.Rows, ScoreBar(p.Name+", "+audit.DayName(c.Day), c.Score))
		}
	}
	d := document.Document{document.Heading("Retention"), bars}
	d.Say(document.Faint, "Each day tests other dimensions, so a fall mixes forgetting with harder probes. Compare products within a day.")
	return d
}

// HeadToHead sets each product against each other.
func (r *Report) HeadToHead() document.Document {
	d := document.Document{document.Heading("Product against product")}
	if len(r.Comparisons) == 0 {
		d.Say(document.Faint, "The study has one product, so there is nothing to compare.")
		return d
	}
	names := map[string]string{}
	for _, p := range r.Products {
		names[p.ID] = p.Name
	}
	table := document.NewTable("A", "B", ">Cells", ">Points, A", ">Points, B", ">A minus B", ">95% interval")
	for _, c := range r.Comparisons {
		difference := Nothing
		if c.Percent != nil {
			difference = fmt.Sprintf("%+.1f", tenths(*c.Percent))
		}
		pointsA := fmt.Sprintf("%d/%d", c.PointsA, c.MaxPoints)
		pointsB := fmt.Sprintf("%d/%d", c.PointsB, c.MaxPoints)
		table.Row(names[c.A], names[c.B], strconv.Itoa(c.Cells), pointsA, pointsB, difference, IntervalText(c.Interval))
	}
	d.Add(table)
	d.Say(document.Faint, "Only cells valid for both count. Differences are in percentage points; "+
		"an interval that includes 0 shows no difference.")
	if slices.ContainsFunc(r.Comparisons, func(c Comparison) bool { return hasNoWidth(c.Interval) }) {
		d.Say(document.Faint, noWidth)
	}
	return d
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
		d.Add(document.Subheading(p.Name), document.Fields{
			{Label: "Subscription", Value: p.Plan}, {Label: "Model", Value: p.Model}, {Label: "Memory", Value: p.Memory},
		}, table)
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
