package tui

import (
	"slices"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

type resultsPage struct {
	report computed[*report.Report]
	tab    int
	page   widget.Pager
	grid   widget.Cursor
	rows   []gridRow
	// firstProduct is the leftmost column, where not all products fit.
	firstProduct int
}

// byCheckpoint gives way to "Retention" where the batteries can measure that.
const byCheckpoint = "By checkpoint"

// standingsTab is where Results opens once it can, since the grid's first row gives points for probes that need no memory.
const standingsTab = 1

func hasMemoryScore(audited *report.Report) bool {
	return slices.ContainsFunc(audited.Standings.Products, func(s rubric.Standing) bool { return s.Percent != nil })
}

func standings(audited *report.Report) document.Document {
	return slices.Concat(audited.Scores(), audited.SetupChanges())
}

var resultTabs = []struct {
	name string
	doc  func(*report.Report) document.Document
}{
	{"Grid", nil},
	{"Standings", standings},
	{byCheckpoint, (*report.Report).OverTime},
	{"Agreement", (*report.Report).Marking},
	{"Log and limitations", (*report.Report).Log},
}

func (r *resultsPage) explain() string {
	return "Each score is points out of the most that its valid cells could earn. A cell is one probe in one run.\n" +
		"The memory score counts only the text probes that need memory. A higher figure is not yet a lead: Standings says who is ahead.\n" +
		"NA (the product lacks the channel), NE (no evidence) and pending cells are never counted as zero. " +
		"On the Grid, Enter lists a row's cells, with each response and its history. a sets the products' answers side by side."
}

func (r *resultsPage) refresh(e env) effect {
	if len(e.status.Runs) == 0 {
		return nil
	}
	return r.report.refresh(e, "Computing", func(study.Progress) (*report.Report, error) { return gather.Report(e.study) }, func() {
		if r.report.err == nil {
			if r.rows == nil && hasMemoryScore(r.report.value) {
				r.tab = standingsTab
			}
			r.rows = gridRows(r.report.value)
			r.page.Update(r.document())
		}
	})
}

func (r *resultsPage) document() document.Document {
	if doc := resultTabs[r.tab].doc; doc != nil {
		return doc(r.report.value)
	}
	return nil
}

func (r *resultsPage) actions(e env) []action {
	export := on("x", "export", exportBundle)
	if r.rows == nil && e.status.Locked {
		return []action{export}
	} else if r.rows == nil {
		return nil
	}
	turn := func(by int) func() {
		return func() {
			r.tab = (r.tab + by + len(resultTabs)) % len(resultTabs)
			r.page.Show(r.document())
		}
	}
	common := []action{does("tab", "next view", turn(1)), does("shift+tab", "", turn(-1)), export, on("c", "compare", compareWithEarlier)}
	common = append(secondLook(e, r.report.value), common...)
	common = append(common,
		on("a", "answers", func(env) effect { return compareAnswers(e, r.report.value, "") }),
		on("/", "search", func(env) effect { return searchAnswers(e, r.report.value) }))
	if r.tab > 0 {
		return append(common, scrollKeys(&r.page, true)...)
	}
	actions := append([]action{on("enter", "cells", func(env) effect {
		row := widget.Chosen(r.grid, r.rows)
		return browseCells(e, r.report.value, row.label, r.report.value.Cells, row.holds)
	})}, common...)
	actions = append(actions, on("f", "seeding", func(env) effect {
		return browseCells(e, r.report.value, "Seeding", r.report.value.Facts(), func(*report.Cell) bool { return true })
	}))
	if products, fitting := len(r.report.value.Products), r.columns(e.Area).count; fitting < products {
		actions = append(actions,
			does("]", "more products", func() { r.firstProduct = min(r.firstProduct+fitting, products-fitting) }).shownAs("[ ]"),
			does("[", "", func() { r.firstProduct = max(r.firstProduct-fitting, 0) }))
	}
	return append(actions, listKeys(&r.grid, len(r.rows), nil)...)
}

func (r *resultsPage) view(e env) []string {
	switch {
	case len(e.status.Runs) == 0 && e.status.Locked:
		return e.Empty("Results", "This study has no recall audit.", "Its results are on the Forecasts screen. Press x to export them.")
	case len(e.status.Runs) == 0:
		return e.Empty("Results", "There are no recall results yet.", "They appear here once an audit is locked. Press Esc for Today.")
	case r.report.err != nil:
		return e.Empty("Results", "The results cannot be computed.", r.report.err.Error())
	case r.rows == nil:
		return e.Panel("Results", "", nil)
	}
	names := make([]string, len(resultTabs))
	for i, tab := range resultTabs {
		names[i] = tab.name
		if tab.name == byCheckpoint && r.report.value.HasRetention() {
			names[i] = "Retention"
		}
	}
	tabs, body := " "+e.Tabs(names, r.tab), e.WithHeight(e.Height-1)
	if r.tab > 0 {
		return append([]string{tabs}, r.page.Panel(body, "")...)
	}
	return append([]string{tabs}, r.gridView(body)...)
}
