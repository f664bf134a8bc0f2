package results

import (
	"charm.land/huh/v2"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/audit/review"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// cellBrowser lists cells beside the chosen one's evidence and history.
type cellBrowser struct {
	shell.Filter
	audited    *report.Report
	title      string
	all, shown []*report.Cell
	cursor     widget.Cursor
	detail     *capture.Detail
	page       widget.Pager
}

func browseCells(e shell.Env, audited *report.Report, title string, cells []report.Cell, holds func(*report.Cell) bool) shell.Effect {
	b := &cellBrowser{audited: audited, title: title}
	for i := range cells {
		if holds(&cells[i]) {
			b.all = append(b.all, &cells[i])
		}
	}
	b.Changed = func(e shell.Env) shell.Effect {
		// A hundred thousand cells take longer to sift than a key may.
		query := b.Query
		return shell.HoldKeys(func() ([]*report.Cell, error) {
			return widget.Keep(query, b.all, func(cell *report.Cell) string {
				return cell.ID + " " + report.Standing(cell.Outcome) + " " + findings(cell)
			}), nil
		}, func(shown []*report.Cell) shell.Effect {
			b.shown, b.cursor.At = shown, 0
			return b.loadDetail(e)
		})
	}
	return shell.All(shell.Push(b), b.Changed(e))
}

func (b *cellBrowser) loadDetail(e shell.Env) shell.Effect {
	if len(b.shown) == 0 {
		b.detail = nil
		b.page.Show(document.Text(document.Faint, "No cell matches. Esc clears the filter."))
		return nil
	}
	id := b.shown[b.cursor.At].ID
	return shell.HoldKeys(func() (*capture.Detail, error) { return capture.DetailOf(e.Study, id) }, func(detail *capture.Detail) shell.Effect {
		b.detail = detail
		cell := b.shown[b.cursor.At]
		cell.Mark, cell.Cause = detail.Mark, detail.Cause // It may have been corrected or replaced.
		if detail.Recall != nil {
			cell.Stage = detail.Recall.Stage
		}
		var leak document.Document
		if cell.Leak {
			leak.Say(document.Bad, "A leak: the reply or the search's results hold a name that only another account had told.")
		}
		b.page.Show(append(leak, detail.Document()...))
		return nil
	})
}

func (b *cellBrowser) Actions(e shell.Env) []shell.Action {
	actions := append(shell.PreviewKeys(&b.page), shell.ListKeys(&b.cursor, len(b.shown), func() shell.Effect { return b.loadDetail(e) })...)
	if detail := b.detail; detail != nil && detail.Mark != "" && detail.Kind == audit.Probe {
		actions = append(actions, shell.On("c", "correct", func(shell.Env) shell.Effect { return correctCell(e, detail, b.loadDetail(e)) }))
	}
	if detail := b.detail; detail != nil && detail.Kind == audit.Probe {
		actions = append(actions, shell.On("a", "all answers", func(shell.Env) shell.Effect { return compareAnswers(e, b.audited, detail.Cell) }))
	}
	if len(b.shown) > 0 && b.shown[b.cursor.At].Record != nil {
		cell := b.shown[b.cursor.At].ID
		actions = append(actions, shell.On("r", "replace", func(shell.Env) shell.Effect { return dialog.ReplaceReply(e, cell, nil, b.loadDetail(e)) }))
	}
	if b.detail != nil && len(b.detail.Evidence) > 0 {
		actions = append(actions, shell.On("s", "save evidence", func(shell.Env) shell.Effect { return saveEvidence(e, b.detail.Evidence) }))
	}
	return b.Filtering(actions)
}

func saveEvidence(e shell.Env, files []capture.Evidence) shell.Effect {
	if len(files) == 0 {
		return nil
	}
	file := files[0]
	return shell.AskPath("Save "+file.Name, "Save as", "", safetext.FileName(file.Name), func(path string) shell.Effect {
		saved := shell.All(shell.Pop, shell.Succeed("Saved %s.", path), saveEvidence(e, files[1:]))
		return shell.Write(func() error { return capture.SaveEvidence(e.Study, file.SHA256, path) }, saved)
	})
}

func (b *cellBrowser) View(e shell.Env) []string {
	left := e.WithWidth(min(e.Width*2/5+2, 56))
	rows := b.cursor.Rows(left.Inside(), len(b.shown), func(i int) (string, document.Tone) {
		cell := b.shown[i]
		mark, tone := string(cell.Mark), document.Plain
		if !cell.Settled() {
			mark = "…"
		}
		if cell.Mark.Status() != rubric.Valid {
			tone = document.Faint
		}
		if cell.Probe == nil && cell.Record != nil && !cell.Settled() {
			mark, tone = "✓", document.Plain
		}
		_, item := audit.SplitCell(cell.ID)
		account := cell.Run.Product.ID
		if len(cell.Run.Protocol.Batteries) > 1 {
			account = cell.Run.ID
		}
		row := document.Pad(mark, 3) + account + " " + item
		if found := findings(cell); found != "" {
			row += ": " + found
		}
		return row, tone
	})
	title := ""
	if b.detail != nil {
		title = b.detail.Cell
		if recall := b.detail.Recall; recall != nil && recall.Stage != "" {
			title = shell.Sentence(words.Spaced(recall.Stage)) + ": " + title
		}
	}
	return widget.Beside(left.Panel(b.Titled(b.title), b.cursor.Place(len(b.shown)), rows),
		b.page.Panel(e.WithWidth(e.Width-left.Width), title))
}

func correctCell(e shell.Env, detail *capture.Detail, then shell.Effect) shell.Effect {
	var mark rubric.Mark
	var options []huh.Option[rubric.Mark]
	for _, other := range rubric.Marks {
		if other != detail.Mark {
			options = append(options, huh.NewOption(document.Pad(string(other), 3)+other.Name(), other))
		}
	}
	var cause audit.Cause
	propose := func() shell.Effect {
		return dialog.ProposeChange(e, "Correct a mark", func(op *study.Op, why string) (*revision.Change, error) {
			return review.Correct(op, detail.Cell, mark, cause, why)
		}, then)
	}
	return shell.AskFor("Correct "+detail.Cell, func() shell.Effect {
		if mark != rubric.NE {
			return propose()
		}
		return shell.All(shell.Pop, shell.AskFor("Correct "+detail.Cell+" to NE", propose,
			widget.Select("Why is there no evidence?", &cause, dialog.Failures(capture.Next{})...)))
	}, widget.Select("It stands at "+string(detail.Mark)+". What should it be?", &mark, options...))
}

// secondLook offers the cells on which the machine differs by two points, if there are any.
func secondLook(e shell.Env, audited *report.Report) []shell.Action {
	wanted := map[string]bool{}
	for _, look := range audited.SecondLooks() {
		wanted[look.Cell] = true
	}
	if len(wanted) == 0 {
		return nil
	}
	return []shell.Action{shell.On("L", "second look ("+words.Number(len(wanted))+")", func(shell.Env) shell.Effect {
		return browseCells(e, audited, "Second look", audited.Cells, func(cell *report.Cell) bool { return wanted[cell.ID] })
	})}
}
