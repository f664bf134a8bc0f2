package webpage

import (
	"fmt"
	"math"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/text/words"
)

// figure is a chart of percentages. The page and the SVG file draw the same value.
type figure struct {
	ID, Title, Caption string
	Rows               []row
	// References are the controls' scores, at which a line crosses every row.
	References []float64
}

// row gives its numbers in words too, so that the drawing is never the only source.
type row struct {
	Label, Note    string
	Figure, Detail string
	Value          *float64
	Interval       *rubric.Range
	Accounts       []float64
	// Bar fills the row up to Value. Continues joins it to the row above.
	Control, Bar, Continues bool
}

func wholePercent(percent *float64) string {
	if percent == nil {
		return report.Nothing
	}
	return fmt.Sprintf("%.0f%%", math.Round(*percent))
}

func scoreRow(product *report.Product, earned rubric.Earned, interval *rubric.Range, incomplete bool) row {
	r := row{
		Label: product.Name, Figure: wholePercent(earned.Percent), Detail: "no marked answer",
		Value: earned.Percent, Interval: interval, Control: product.Control != "",
	}
	if r.Control {
		r.Note = "control: " + string(product.Control)
	}
	if earned.Percent == nil {
		return r
	}
	r.Detail = fmt.Sprintf("%d/%d points", earned.Points, earned.MaxPoints)
	if interval != nil {
		r.Detail = fmt.Sprintf("%.0f–%.0f%% · %s", math.Round(interval.Lo), math.Round(interval.Hi), r.Detail)
	}
	if incomplete {
		r.Figure += " incomplete"
	}
	return r
}

// memoryFigure keeps the plan's order: a list sorted by score would read as places.
func memoryFigure(r *report.Report) *figure {
	if !r.HasMemoryScore() {
		return nil
	}
	f := &figure{
		ID: "memory", Title: "Memory score",
		Caption: "Share of the possible points on questions that need memory. Totals differ where answers are missing.",
	}
	for i, s := range r.Standings.Products {
		line := scoreRow(&r.Products[i], s.Earned, s.Interval, s.Incomplete)
		for _, account := range s.ByAccount {
			if account.Percent != nil && len(s.ByAccount) > 1 {
				line.Accounts = append(line.Accounts, *account.Percent)
			}
		}
		if line.Control && s.Percent != nil {
			f.References = append(f.References, *s.Percent)
		}
		f.Rows = append(f.Rows, line)
	}
	if len(r.Standings.Products[0].ByAccount) > 1 {
		f.Caption += " The band is the 95% interval; each small ring is one account."
	}
	return f
}

func retentionFigure(r *report.Report) *figure {
	if !r.HasRetention() || !r.HasMemoryScore() {
		return nil
	}
	f := &figure{
		ID: "retention", Title: "Does the memory last?",
		Caption: "Similar facts were each asked about once, on a day chosen at random. A band is a 95% interval.",
	}
	for i, s := range r.Standings.Products {
		for j, day := range s.Retention.Days {
			line := scoreRow(&r.Products[i], day.Earned, day.Interval, s.Incomplete)
			line.Label, line.Note, line.Continues = r.Products[i].Label(), audit.DayName(day.Day), j > 0
			f.Rows = append(f.Rows, line)
		}
	}
	return f
}

// retentionFindings call a change only where its interval leaves out 0.
func retentionFindings(r *report.Report) (s report.Sentences) {
	var level []string
	for i, standing := range r.Standings.Products {
		if standing.Retention == nil || standing.Retention.Change.Interval == nil || r.Products[i].Control != "" {
			continue
		}
		change, name := standing.Retention.Change, r.Products[i].Name
		if change.Interval.Lo <= 0 && change.Interval.Hi >= 0 {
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
	f := &figure{
		ID: "invented", Title: "When it failed, did it make something up?",
		Caption: "The share of each product's wrong answers that reviewers flagged as invented. No difference here was tested.",
	}
	for _, p := range r.Products {
		line := row{Label: p.Label(), Figure: report.Nothing, Detail: "could not be flagged", Bar: true, Control: p.Control != ""}
		if p.Invented != nil {
			line.Figure, line.Detail = words.Number(*p.Invented), "of "+words.Count(p.InventedOf, "wrong answer")
			if p.InventedOf > 0 {
				line.Value = new(100 * float64(*p.Invented) / float64(p.InventedOf))
			}
		}
		f.Rows = append(f.Rows, line)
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
			"A stronger colour is a higher share. Each box rests on few answers, and no difference here was tested.",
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
