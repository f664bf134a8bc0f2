package results

import (
	"fmt"
	"slices"

	"charm.land/huh/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// leakNotice stands over every view, since no score makes up for a leak.
func leakNotice(e shell.Env, audited *report.Report) []string {
	var leaking []string
	for _, product := range audited.Products {
		if product.Leaked() {
			leaking = append(leaking, product.Name+" ("+words.Count(*product.Leaks, "exchange")+")")
		}
	}
	if leaking == nil {
		return nil
	}
	return e.Notice(document.Bad, "A leak: a name that only another account had told appeared with "+words.List(leaking)+".")
}

// stagePanel keeps the bars in view under the standings, with the diagnoses if they fit too. It is nil without a bar.
func stagePanel(e shell.Env, audited *report.Report) []string {
	bars := audited.StageBars()
	if bars.Rows == nil {
		return nil
	}
	room := e.Height*3/5 - widget.PanelHeight
	lines := e.Inside().Render(document.Document{bars})
	if found := e.Inside().Render(document.Document{document.List(audited.Diagnoses())}); len(lines)+len(found) <= room {
		lines = append(lines, found...)
	}
	return e.WithHeight(min(len(lines), room)+widget.PanelHeight).Panel("Where facts were lost", "tab: more", lines)
}

// cellGroup is the cells at one stage, or those with a leak.
type cellGroup struct {
	name  string
	holds func(*report.Cell) bool
}

// stageKeys offer the cells by stage, if any has one or shows a leak.
func stageKeys(audited *report.Report) []shell.Action {
	if !slices.ContainsFunc(audited.Products, func(p report.Product) bool { return p.Stages != nil || p.Leaked() }) {
		return nil
	}
	help := "by stage"
	if !audited.HasLayer() {
		help = "leaks"
	}
	return []shell.Action{shell.On("s", help, func(e shell.Env) shell.Effect { return chooseStage(e, audited) })}
}

func chooseStage(e shell.Env, audited *report.Report) shell.Effect {
	var groups []cellGroup
	var options []huh.Option[int]
	offer := func(name, meaning string, holds func(*report.Cell) bool) {
		count := 0
		for i := range audited.Cells {
			if holds(&audited.Cells[i]) {
				count++
			}
		}
		if count > 0 {
			options = append(options, huh.NewOption(fmt.Sprintf("%s (%s): %s", shell.Sentence(name), words.Number(count), meaning), len(groups)))
			groups = append(groups, cellGroup{shell.Sentence(name), holds})
		}
	}
	offer("leak", "a name appeared that only another account had told", func(cell *report.Cell) bool { return cell.Leak })
	for _, stage := range audit.Stages {
		offer(words.Spaced(stage), stage.Meaning(), func(cell *report.Cell) bool { return cell.Stage == stage })
	}
	if groups == nil {
		return shell.Warn("No probe has a stage or a leak yet. A stage comes with the mark.")
	}
	var chosen int
	return shell.AskFor("Cells by stage", func() shell.Effect {
		return shell.All(shell.Pop, browseCells(e, audited, groups[chosen].name, audited.Cells, groups[chosen].holds))
	}, widget.Select("Which cells?", &chosen, options...))
}

// findings are a cell's stage and its leak, as they are shown and filtered by.
func findings(cell *report.Cell) string {
	var found []string
	if cell.Stage != "" {
		found = append(found, words.Spaced(cell.Stage))
	}
	if cell.Leak {
		found = append(found, "leak")
	}
	return words.List(found)
}
