package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/document"
	"memaudit/study/report"
	"memaudit/study/safetext"
	"memaudit/study/words"
)

type resultsPage struct {
	report computed[*report.Report]
	tab    int
	page   pager
	grid   cursor
	rows   []gridRow
	// firstProduct is the leftmost column, where not all products fit.
	firstProduct int
}

// gridRow is one slice of the cells, with each product's tally.
type gridRow struct {
	label   string
	tone    document.Tone
	tallies []rubric.Tally
	holds   func(*report.Cell) bool
}

var resultTabs = []struct {
	name string
	doc  func(*report.Report) document.Document
}{
	{"Grid", nil},
	{"Scores", func(r *report.Report) document.Document { return append(r.Scores(), r.HeadToHead()...) }},
	{"Retention", (*report.Report).Retention},
	{"Agreement", (*report.Report).Reviewers},
	{"Log and limitations", (*report.Report).Log},
}

func (r *resultsPage) explain() string {
	return "Each score is points out of the most that its valid cells could earn. A cell is one probe in one run.\n" +
		"NA (the product lacks the channel), NE (no evidence) and pending cells are never counted as zero. " +
		"Enter on a row lists its cells, with each response and its history."
}

func (r *resultsPage) refresh(e env) effect {
	if len(e.status.Runs) == 0 {
		return nil
	}
	return r.report.refresh(e, "Computing", func(study.Progress) (*report.Report, error) { return e.study.Report() }, func() {
		if r.report.err == nil {
			r.rows = gridRows(r.report.value)
			r.page.update(r.document())
		}
	})
}

func (r *resultsPage) document() document.Document {
	if doc := resultTabs[r.tab].doc; doc != nil {
		return doc(r.report.value)
	}
	return nil
}

func gridRows(audited *report.Report) []gridRow {
	first := audited.Products[0]
	rows := []gridRow{{label: "All", tone: document.Strong, holds: func(*report.Cell) bool { return true }}}
	for _, c := range first.Checkpoints {
		rows = append(rows, gridRow{label: sentence(audit.DayName(c.Day)), tone: document.Strong, holds: func(cell *report.Cell) bool { return cell.Day == c.Day }})
	}
	for _, d := range first.Dimensions {
		rows = append(rows, gridRow{label: safetext.Line(words.Spaced(d.Dimension)), holds: func(cell *report.Cell) bool { return cell.Dimension == d.Dimension }})
	}
	for _, product := range audited.Products {
		tallies := []rubric.Tally{product.Tally}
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

func (r *resultsPage) actions(e env) []action {
	export := on("x", "export", func() effect { return exportBundle(e) })
	if r.rows == nil && e.status.Locked {
		return []action{export}
	} else if r.rows == nil {
		return nil
	}
	turn := func(by int) func() {
		return func() {
			r.tab = (r.tab + by + len(resultTabs)) % len(resultTabs)
			r.page.show(r.document())
		}
	}
	common := []action{does("tab", "next view", turn(1)), does("shift+tab", "", turn(-1)).unlisted(), export}
	if r.tab > 0 {
		return append(common, r.page.actions(true)...)
	}
	actions := append([]action{on("enter", "cells", func() effect {
		row := r.rows[min(r.grid.at, len(r.rows)-1)]
		return browseCells(e, row.label, r.report.value.Cells, row.holds)
	})}, common...)
	if products, fitting := len(r.report.value.Products), r.columns(e).count; fitting < products {
		actions = append(actions,
			does("]", "more products", func() { r.firstProduct = min(r.firstProduct+fitting, products-fitting) }).shownAs("[ ]"),
			does("[", "", func() { r.firstProduct = max(r.firstProduct-fitting, 0) }).unlisted())
	}
	return append(actions, r.grid.actions(len(r.rows), nil)...)
}

func (r *resultsPage) view(e env) []string {
	switch {
	case len(e.status.Runs) == 0 && e.status.Locked:
		return e.empty("Results", "This study has no recall audit.", "Its results are on the Forecasts screen. Press x to export them.")
	case len(e.status.Runs) == 0:
		return e.empty("Results", "There are no recall results yet.", "They appear here once an audit is locked. Press Esc for Today.")
	case r.report.err != nil:
		return e.empty("Results", "The results cannot be computed.", r.report.err.Error())
	case r.rows == nil:
		return e.panel("Results", "", nil)
	}
	names := make([]string, len(resultTabs))
	for i, tab := range resultTabs {
		names[i] = tab.name
	}
	tabs, body := " "+e.theme.tabs(names, r.tab), e.sized(e.width, e.height-1)
	if r.tab > 0 {
		return append([]string{tabs}, r.page.panel(body, "")...)
	}
	return append([]string{tabs}, r.gridView(body)...)
}

// gridScore stars a score that rests on too few of its cells.
func gridScore(tally rubric.Tally) string {
	if tally.Valid > 0 && !tally.Rankable() {
		return "*" + report.Fraction(tally)
	}
	return report.Fraction(tally)
}

type gridColumns struct{ labels, each, count int }

func (r *resultsPage) columns(e env) gridColumns {
	c := gridColumns{}
	for _, row := range r.rows {
		c.labels = max(c.labels, min(len(row.label), 24))
		for _, tally := range row.tallies {
			c.each = max(c.each, ansi.StringWidth(gridScore(tally))+1)
		}
	}
	room := e.inside().width - 2 - c.labels
	c.count = max(min(room/max(c.each, 10), len(r.rows[0].tallies)), 1)
	c.each = min(room/c.count, 22)
	return c
}

func (r *resultsPage) gridView(e env) []string {
	c, products := r.columns(e), r.report.value.Products
	first := min(r.firstProduct, len(products)-c.count)
	right := func(text string) string {
		return spread("", document.Pad(text, min(ansi.StringWidth(text), c.each-1)), c.each)
	}
	var header strings.Builder
	header.WriteString(document.Pad("", 2+c.labels))
	for _, product := range products[first : first+c.count] {
		header.WriteString(right(safetext.Line(product.Name)))
	}
	// The chosen row's denominators stand below, as far as there is room.
	details := e.sized(e.width, min(c.count, max(e.height/4, e.height-len(r.rows)-1-2*panelHeight))+panelHeight)
	table := e.sized(e.width, e.height-details.height)
	rows := r.grid.rows(table.sized(table.inside().width, table.inside().height-1), len(r.rows), func(i int) (string, document.Tone) {
		var line strings.Builder
		line.WriteString(document.Pad(r.rows[i].label, c.labels))
		for _, tally := range r.rows[i].tallies[first : first+c.count] {
			line.WriteString(right(gridScore(tally)))
		}
		return line.String(), r.rows[i].tone
	})
	chosen := r.rows[r.grid.at]
	var denominators []string
	for i, product := range products[first : first+c.count] {
		denominators = append(denominators, document.Pad(safetext.Line(product.Name), 16)+" "+report.Denominator(chosen.tallies[i]))
	}
	title := "Points out of the most possible (* many cells NE or pending)"
	if c.count < len(products) {
		title += fmt.Sprintf(", %d to %d of %d", first+1, first+c.count, len(products))
	}
	return slices.Concat(table.panel(title, r.grid.place(len(r.rows)), append([]string{e.theme.paint(document.Faint, header.String())}, rows...)),
		details.panel("Cells: "+chosen.label, "NA: not available; NE: no evidence", denominators))
}
