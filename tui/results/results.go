// Package results is the screen of the audit's results.
package results

import (
	"slices"

	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/publish/compare"
	"memaudit/study/text/document"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

type Screen struct {
	report shell.Computed[*report.Report]
	tabs   []resultTab
	tab    int
	page   widget.Pager
	grid   widget.Cursor
	rows   []gridRow
	// firstProduct is the leftmost column, where not all products fit.
	firstProduct int
}

// standingsTab is where Results opens once it can, since the grid's first row gives points for probes that need no memory.
const standingsTab = 1

func standings(audited *report.Report) document.Document {
	return slices.Concat(audited.ScoresWithoutStages(), audited.SetupChanges())
}

type resultTab struct {
	name string
	doc  func(*report.Report) document.Document
}

func tabsOf(audited *report.Report) []resultTab {
	tabs := []resultTab{{"Grid", nil}, {"Standings", standings}}
	if audited.HasLayer() {
		tabs = append(tabs, resultTab{"Stages", (*report.Report).Layers})
	}
	overTime := resultTab{"By checkpoint", (*report.Report).OverTime}
	if audited.HasRetention() {
		overTime.name = "Retention"
	}
	return append(tabs, overTime, resultTab{"Agreement", (*report.Report).Marking}, resultTab{"Log and limitations", (*report.Report).Log})
}

func (r *Screen) Explain() string {
	return "Each score is points out of the most that its valid cells could earn. A cell is one probe in one run.\n" +
		"The memory score counts only the text probes that need memory. A higher figure is not yet a lead: Standings says who is ahead.\n" +
		"NA (the product lacks the channel), NE (no evidence) and pending cells are never counted as zero. " +
		"On the Grid, Enter lists a row's cells, with each response and its history. a sets the products' answers side by side.\n" +
		"For a memory layer, each cell has a stage, which says where its fact was lost. s lists the cells of one, with what was retrieved."
}

func (r *Screen) Refresh(e shell.Env) shell.Effect {
	if len(e.Status.Runs) == 0 {
		return nil
	}
	return r.report.Refresh(e, "Computing", func(study.Progress) (*report.Report, error) { return gather.Report(e.Study) }, func() {
		if r.report.Err == nil {
			if r.rows == nil && r.report.Value.HasMemoryScore() {
				r.tab = standingsTab
			}
			r.rows, r.tabs = gridRows(r.report.Value), tabsOf(r.report.Value)
			r.tab = min(r.tab, len(r.tabs)-1)
			r.page.Update(r.document())
		}
	})
}

func (r *Screen) document() document.Document {
	if doc := r.tabs[r.tab].doc; doc != nil {
		return doc(r.report.Value)
	}
	return nil
}

func (r *Screen) Actions(e shell.Env) []shell.Action {
	export := shell.On("x", "export", dialog.ExportBundle)
	if r.rows == nil && e.Status.Locked {
		return []shell.Action{export}
	} else if r.rows == nil {
		return nil
	}
	turn := func(by int) func() {
		return func() {
			r.tab = (r.tab + by + len(r.tabs)) % len(r.tabs)
			r.page.Show(r.document())
		}
	}
	common := []shell.Action{shell.Does("tab", "next view", turn(1)), shell.Does("shift+tab", "", turn(-1)),
		export, shell.On("c", "compare", compareWithEarlier)}
	common = slices.Concat(stageKeys(r.report.Value), secondLook(e, r.report.Value), common)
	common = append(common,
		shell.On("a", "answers", func(shell.Env) shell.Effect { return compareAnswers(e, r.report.Value, "") }),
		shell.On("/", "search", func(shell.Env) shell.Effect { return searchAnswers(e, r.report.Value) }))
	if r.tab > 0 {
		return append(common, shell.ScrollKeys(true, &r.page)...)
	}
	actions := append([]shell.Action{shell.On("enter", "cells", func(shell.Env) shell.Effect {
		row := widget.Chosen(r.grid, r.rows)
		return browseCells(e, r.report.Value, row.label, r.report.Value.Cells, row.holds)
	})}, common...)
	actions = append(actions, shell.On("f", "seeding", func(shell.Env) shell.Effect {
		return browseCells(e, r.report.Value, "Seeding", r.report.Value.Facts(), func(*report.Cell) bool { return true })
	}))
	if products, fitting := len(r.report.Value.Products), r.columns(e.Area).count; fitting < products {
		actions = append(actions,
			shell.Does("]", "more products", func() { r.firstProduct = min(r.firstProduct+fitting, products-fitting) }).ShownAs("[ ]"),
			shell.Does("[", "", func() { r.firstProduct = max(r.firstProduct-fitting, 0) }))
	}
	return append(actions, shell.ListKeys(&r.grid, len(r.rows), nil)...)
}

func (r *Screen) View(e shell.Env) []string {
	switch {
	case len(e.Status.Runs) == 0 && e.Status.Locked:
		return e.Empty("Results", "This study has no recall audit.", "Its results are on the Forecasts screen. Press x to export them.")
	case len(e.Status.Runs) == 0:
		return e.Empty("Results", "There are no recall results yet.", "They appear here once an audit is locked. Press Esc for Today.")
	case r.report.Err != nil:
		return e.Empty("Results", "The results cannot be computed.", r.report.Err.Error())
	case r.rows == nil:
		return e.Panel("Results", "", nil)
	}
	audited, names := r.report.Value, make([]string, len(r.tabs))
	for i, tab := range r.tabs {
		names[i] = tab.name
	}
	above := append([]string{" " + e.Tabs(names, r.tab)}, leakNotice(e, audited)...)
	if claims := audited.Claims(); r.tab == 0 && claims != nil {
		above = append(above, e.Notice(document.Plain, claims.String())...)
	}
	above = above[:min(len(above), e.Height/3)]
	body := e.WithHeight(e.Height - len(above))
	var below []string
	switch r.tab {
	case 0:
		return append(above, r.gridView(body)...)
	case standingsTab:
		below = stagePanel(e.Within(body), audited)
	}
	return slices.Concat(above, r.page.Panel(body.WithHeight(body.Height-len(below)), ""), below)
}

const StudyOrBundle = "A study file, or a folder that was exported. It is only read."

// compareWithEarlier sets the open study against an earlier one.
func compareWithEarlier(e shell.Env) shell.Effect {
	return shell.AskPath("Compare with an earlier study", "The earlier study", StudyOrBundle, "", func(path string) shell.Effect {
		return showComparison(path, e.Study.Path())
	})
}

func CompareTwo(shell.Env) shell.Effect {
	var earlier, later string
	return shell.AskFor("Compare two studies", func() shell.Effect { return showComparison(widget.CleanPath(earlier), widget.CleanPath(later)) },
		shell.PathField("The earlier study", StudyOrBundle, &earlier), shell.PathField("The later study", StudyOrBundle, &later))
}

func showComparison(earlier, later string) shell.Effect {
	return shell.FreeKeys("Comparing", func(t *shell.Task) (*compare.Comparison, error) {
		return compare.Of(earlier, later, t.Progress)
	}, func(c *compare.Comparison) shell.Effect {
		save := shell.On("x", "save as a page", func(shell.Env) shell.Effect {
			return shell.AskPath("Save the comparison", "File", "A page for any browser.", "comparison.html", func(path string) shell.Effect {
				return shell.Write(func() error { return c.SavePage(path) }, shell.CloseForms, shell.Succeed("Wrote %s.", path))
			})
		})
		return shell.All(shell.CloseForms, shell.Display("Comparison", c.Document(), save))
	})
}
