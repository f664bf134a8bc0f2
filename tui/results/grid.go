package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// gridRow is one slice of the cells, with each product's tally.
type gridRow struct {
	label   string
	meaning string
	tone    document.Tone
	tallies []rubric.Tally
	holds   func(*report.Cell) bool
}

func gridRows(audited *report.Report) []gridRow {
	first := audited.Products[0]
	rows := []gridRow{
		{label: "All", tone: document.Strong, holds: func(*report.Cell) bool { return true }},
		{
			label:   audited.ScoreName(),
			meaning: "Text probes that need memory; Standings says who is ahead",
			tone:    document.Strong,
			holds:   func(cell *report.Cell) bool { return report.GroupOf(cell.Probe) == report.Memory },
		},
	}
	for _, c := range first.Checkpoints {
		rows = append(rows, gridRow{
			label: shell.Sentence(audit.DayName(c.Day)),
			tone:  document.Strong,
			holds: func(cell *report.Cell) bool { return cell.Day == c.Day },
		})
	}
	for _, d := range first.Dimensions {
		rows = append(rows, gridRow{
			label:   safetext.Line(words.Spaced(d.Dimension)),
			meaning: d.Dimension.Meaning(),
			holds:   func(cell *report.Cell) bool { return cell.Probe.Dimension == d.Dimension },
		})
	}
	for at, product := range audited.Products {
		tallies := []rubric.Tally{product.Tally, audited.Standings.Products[at].Cells}
		for _, c := range product.Checkpoints {
			tallies = append(tallies, c.Tally)
		}
		for _, d := range product.Dimensions {
			tallies = append(tallies, d.Tally)
		}
		for i, tally := range tallies {
			rows[i].tallies = append(rows[i].tallies, tally)
		}
	}
	return rows
}

// gridScore stars a score that rests on too few of its cells.
func gridScore(tally rubric.Tally) string {
	if tally.Valid > 0 && !tally.Rankable() {
		return "*" + report.Fraction(tally)
	}
	return report.Fraction(tally)
}

// gridColumns are widths, and how many products fit. bar is 0 where there is no room for one.
type gridColumns struct{ labels, each, bar, count int }

func (r *Screen) columns(e widget.Area) gridColumns {
	c := gridColumns{}
	for _, row := range r.rows {
		c.labels = max(c.labels, min(len(row.label), 24))
		for _, tally := range row.tallies {
			c.each = max(c.each, ansi.StringWidth(gridScore(tally))+1)
		}
	}
	room := e.Inside().Width - 2 - c.labels
	c.count = max(min(room/max(c.each, 10), len(r.rows[0].tallies)), 1)
	const gap, narrowestBar, widestBar = 4, 6, 24
	if spare := room/c.count - c.each - gap; spare >= narrowestBar {
		c.bar = min(spare, widestBar)
		c.each += gap + c.bar
	} else {
		c.each = room / c.count
	}
	return c
}

func (c gridColumns) cell(text string, tally *rubric.Tally) string {
	bar := ""
	if c.bar > 0 && tally != nil && tally.Percent != nil {
		filled, empty := chart.Bar(*tally.Percent/100, c.bar)
		bar = " " + filled + empty
	} else if c.bar > 0 {
		bar = document.Pad("", 1+c.bar)
	}
	if tally == nil && c.bar > 0 {
		// A product's name stands over both its figure and its bar.
		return document.Pad("   "+text, c.each)
	}
	return widget.Spread("", document.Pad(text, min(ansi.StringWidth(text), c.each-1))+bar, c.each)
}

func (r *Screen) gridView(e widget.Area) []string {
	c, audited := r.columns(e), r.report.Value
	first := min(r.firstProduct, len(audited.Products)-c.count)
	products := audited.Products[first : first+c.count]
	var header strings.Builder
	header.WriteString(document.Pad("", 2+c.labels))
	for _, product := range products {
		header.WriteString(c.cell(safetext.Line(product.Name), nil))
	}
	// The chosen row's denominators stand below, and then the charts, as far as there is room.
	const shortestCharts, narrowestCharts = 12, 140
	whole := len(r.rows) + 1 + widget.PanelHeight
	details := e.WithHeight(min(c.count, max(e.Height/4, e.Height-whole-widget.PanelHeight)) + widget.PanelHeight)
	table, charts := e.WithHeight(e.Height-details.Height), e.Sized(e.Width/2, e.Height-details.Height-whole)
	if charts.Height >= shortestCharts && e.Width >= narrowestCharts {
		table.Height = whole
	}
	rows := r.grid.Rows(table.Inside().WithHeight(table.Inside().Height-1), len(r.rows), func(i int) (string, document.Tone) {
		var line strings.Builder
		line.WriteString(document.Pad(r.rows[i].label, c.labels))
		for _, tally := range r.rows[i].tallies[first : first+c.count] {
			line.WriteString(c.cell(gridScore(tally), &tally))
		}
		return line.String(), r.rows[i].tone
	})
	chosen := r.rows[r.grid.At]
	var denominators []string
	for i, product := range products {
		denominators = append(denominators, document.Pad(safetext.Line(product.Name), 16)+" "+report.Denominator(chosen.tallies[first+i]))
	}
	title := "Points out of the most possible (* many cells NE or pending)"
	if c.count < len(audited.Products) {
		title += fmt.Sprintf(", %d to %d of %d", first+1, first+c.count, len(audited.Products))
	}
	lines := slices.Concat(table.Panel(title, r.grid.Place(len(r.rows)),
		append([]string{e.Paint(document.Faint, header.String())}, rows...)), details.Panel(cmp.Or(chosen.meaning,
		"Cells: "+chosen.label), "NA: not available; NE: no evidence", denominators))
	if len(lines) == e.Height {
		return lines
	}
	return append(lines, widget.Beside(charts.Page("", audited.Scores()),
		e.Sized(e.Width-charts.Width, charts.Height).Page("", audited.Marking()))...)
}
