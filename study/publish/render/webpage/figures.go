package webpage

import (
	"fmt"
	"math"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// figure is a chart of percentages with a title and a file of its own.
type figure struct {
	ID, Title, Caption string
	document.Bars
	// Asides have an entry for each row.
	Asides []aside
}

// aside is the small print of a row: Note under its label, and Detail under its figure.
type aside struct {
	Note, Detail string
	// Group heads this row and those below it.
	Group string
	// Continues joins the row to the one above.
	Continues bool
}

func newFigure(id, title, caption string) *figure {
	bars := document.Bars{Scale: chart.Scale{Max: 100}, Intervals: true, Ticks: []float64{0, 25, 50, 75, 100}}
	return &figure{ID: id, Title: title, Caption: caption, Bars: bars}
}

func (f *figure) add(bar document.Bar, small aside) {
	f.Rows, f.Asides = append(f.Rows, bar), append(f.Asides, small)
}

func toneOf(product *report.Product) document.Tone {
	if product.Control != "" {
		return document.Faint
	}
	return document.Plain
}

func wholePercent(percent *float64) string {
	if percent == nil {
		return report.Nothing
	}
	return fmt.Sprintf("%.0f%%", math.Round(*percent))
}

func scoreRow(product *report.Product, earned rubric.Earned, interval *rubric.Range, incomplete bool) (document.Bar, aside) {
	bar := document.Bar{Label: product.Name, Text: wholePercent(earned.Percent), Value: earned.Percent, Tone: toneOf(product)}
	small := aside{Detail: "no marked answer"}
	if product.Control != "" {
		small.Note = "control: " + string(product.Control)
	}
	if earned.Percent == nil {
		return bar, small
	}
	small.Detail = fmt.Sprintf("%d/%d points", earned.Points, earned.MaxPoints)
	if earned.Estimated {
		small.Detail = "estimated"
	}
	if interval != nil {
		bar.Lo, bar.Hi = interval.Lo, interval.Hi
		small.Detail = fmt.Sprintf("%.0f–%.0f%% · %s", math.Round(interval.Lo), math.Round(interval.Hi), small.Detail)
	}
	if incomplete {
		bar.Text += " incomplete"
	}
	return bar, small
}

func memoryFigure(r *report.Report) *figure {
	if !r.HasMemoryScore() {
		return nil
	}
	f := newFigure("memory", r.ScoreName(), "Share of the possible points on questions that need memory. Totals differ where answers are missing.")
	groups := r.ByClaim()
	for _, i := range slices.Concat(groups...) {
		s := r.Standings.Products[i]
		line, small := scoreRow(&r.Products[i], s.Earned, s.Interval, s.Incomplete)
		if slices.ContainsFunc(groups, func(group []int) bool { return group[0] == i }) {
			small.Group = "What was " + r.Claim(i)
		}
		for _, account := range s.ByAccount {
			if account.Percent != nil && len(s.ByAccount) > 1 {
				line.Parts = append(line.Parts, *account.Percent)
			}
		}
		if r.Products[i].Control != "" && s.Percent != nil {
			f.References = append(f.References, *s.Percent)
		}
		f.add(line, small)
	}
	if len(r.Standings.Products[0].ByAccount) > 1 {
		f.Caption += " The band is the 95% interval; each small ring is one account."
	}
	if r.Sampling != nil {
		f.Caption += " These are a machine's marks, corrected by the reviewers' sample."
	}
	return f
}

func sampleFigure(r *report.Report) *figure {
	if r.Sampling == nil || !r.HasMemoryScore() {
		return nil
	}
	f := newFigure("machine", "Could the machine's marks be trusted?", report.SampleNote)
	for i, s := range r.Standings.Products {
		product := &r.Products[i]
		line, small := scoreRow(product, s.Sample.Machine, nil, false)
		line.Label, line.Tone, small.Note, small.Detail = product.Label(), document.Faint, "machine alone", report.MachineWrong(s.Sample)
		f.add(line, small)
		line, small = scoreRow(product, s.Earned, s.Interval, s.Incomplete)
		line.Label, small.Note, small.Continues = product.Label(), "corrected", true
		f.add(line, small)
	}
	return f
}

func retentionFigure(r *report.Report) *figure {
	if !r.HasRetention() || !r.HasMemoryScore() {
		return nil
	}
	f := newFigure("retention", "Does the memory last?",
		"Similar facts were each asked about once, on a day chosen at random. A band is a 95% interval."+r.SampledDays())
	for i, s := range r.Standings.Products {
		for j, day := range s.Retention.Days {
			line, small := scoreRow(&r.Products[i], day.Earned, day.Interval, s.Incomplete)
			line.Label, small.Note, small.Continues = r.Products[i].Label(), audit.DayName(day.Day), j > 0
			f.add(line, small)
		}
	}
	return f
}

func stageFigure(r *report.Report) *figure {
	bars := r.StageBars()
	if bars.Rows == nil {
		return nil
	}
	f := &figure{ID: "stages", Title: "Where facts were lost", Bars: bars, Caption: "How far the fact behind each memory question got: " +
		"never in the store (not stored), there once and later gone (lost), there and missed by the search (not retrieved), " +
		"or found and still not answered rightly (not used). This goes by words, so a store that rewords a fact is blamed wrongly." +
		r.Uncorrected()}
	for i, bar := range bars.Rows {
		f.Asides = append(f.Asides, aside{Detail: bar.Text})
		f.Rows[i].Text = ""
	}
	return f
}

// retentionFindings call a change only where its interval leaves out 0.
func retentionFindings(r *report.Report) (s report.Sentences) {
	var level []string
	for i, standing := range r.Standings.Products {
		if standing.Retention == nil || standing.Retention.Change.Difference == nil || r.Products[i].Control != "" {
			continue
		}
		change, name := standing.Retention.Change, r.Products[i].Name
		if change.Interval == nil || change.Interval.Lo <= 0 && change.Interval.Hi >= 0 {
			level = append(level, name)
			continue
		}
		s.Say("From the first day to the last, the score of %s changed by %+.0f points (95%% interval %s).",
			name, math.Round(*change.Difference), report.RangeText(change.Interval))
	}
	if level != nil {
		s.Say("This study cannot tell the first day from the last for %s.", words.List(level))
	}
	return s
}

func inventedFigure(r *report.Report) *figure {
	if !slices.ContainsFunc(r.Products, func(p report.Product) bool { return p.Invented != nil && p.InventedOf > 0 }) {
		return nil
	}
	f := newFigure("invented", "When it failed, did it make something up?",
		"The share of each product's wrong answers that reviewers flagged as invented, among those that they read. No difference here was tested.")
	f.Intervals = false
	for _, p := range r.Products {
		line, small := document.Bar{Label: p.Label(), Text: report.Nothing, Tone: toneOf(&p)}, aside{Detail: "could not be flagged"}
		if p.Invented != nil {
			line.Text, small.Detail = words.Number(*p.Invented), "of "+words.Count(p.InventedOf, "wrong answer")
			if p.InventedOf > 0 {
				line.Value = new(100 * float64(*p.Invented) / float64(p.InventedOf))
			}
		}
		f.add(line, small)
	}
	return f
}

// heatMap has a row for each dimension and a column for each product.
type heatMap struct {
	Title, Caption string
	Products       []string
	Rows           []heatRow
}

type heatRow struct {
	Dimension string
	Cells     []heatCell
}

type heatCell struct {
	Figure, Detail string
	// Shade runs from 1 to 5, and is 0 without a score.
	Shade int
}

// heatMapOf relies on every product having the same dimensions in the same order.
func heatMapOf(r *report.Report) *heatMap {
	if !slices.ContainsFunc(r.Products, func(p report.Product) bool { return p.Valid > 0 }) {
		return nil
	}
	h := &heatMap{
		Title: "Strengths and weaknesses",
		Caption: "Points earned of those possible, by kind of question. Questions that need no memory count here too. " +
			"A stronger colour is a higher share. Each box rests on few answers, and no difference here was tested." + r.Uncorrected(),
	}
	for _, dimension := range r.Products[0].Dimensions {
		h.Rows = append(h.Rows, heatRow{Dimension: words.Spaced(dimension.Dimension)})
	}
	for _, p := range r.Products {
		h.Products = append(h.Products, p.Label())
		for i, dimension := range p.Dimensions {
			h.Rows[i].Cells = append(h.Rows[i].Cells, heatCellOf(dimension.Tally))
		}
	}
	return h
}

func heatCellOf(t rubric.Tally) heatCell {
	switch {
	case t.NA == t.Planned:
		return heatCell{Figure: report.Nothing, Detail: "not offered"}
	case t.Percent == nil:
		return heatCell{Figure: report.Nothing, Detail: "no mark"}
	}
	return heatCell{wholePercent(t.Percent), fmt.Sprintf("%d/%d", t.Points, t.MaxPoints), min(1+int(*t.Percent/20), 5)}
}
