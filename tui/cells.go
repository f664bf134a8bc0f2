package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

// cellBrowser lists cells beside the chosen one's evidence and history.
type cellBrowser struct {
	filter
	audited    *report.Report
	title      string
	all, shown []*report.Cell
	cursor     widget.Cursor
	detail     *capture.Detail
	page       widget.Pager
}

func browseCells(e env, audited *report.Report, title string, cells []report.Cell, holds func(*report.Cell) bool) effect {
	b := &cellBrowser{audited: audited, title: title}
	for i := range cells {
		if holds(&cells[i]) {
			b.all = append(b.all, &cells[i])
		}
	}
	b.changed = func(e env) effect {
		// A hundred thousand cells take longer to sift than a key may.
		query := b.Query
		return holdKeys(func() ([]*report.Cell, error) {
			return widget.Keep(query, b.all, func(cell *report.Cell) string { return cell.ID + " " + report.Standing(cell.Outcome) }), nil
		}, func(shown []*report.Cell) effect {
			b.shown, b.cursor.At = shown, 0
			return b.loadDetail(e)
		})
	}
	return all(push(b), b.changed(e))
}

func (b *cellBrowser) loadDetail(e env) effect {
	if len(b.shown) == 0 {
		b.detail = nil
		b.page.Show(document.Text(document.Faint, "No cell matches. Esc clears the filter."))
		return nil
	}
	id := b.shown[b.cursor.At].ID
	return holdKeys(func() (*capture.Detail, error) { return capture.DetailOf(e.study, id) }, func(detail *capture.Detail) effect {
		b.detail = detail
		b.shown[b.cursor.At].Mark, b.shown[b.cursor.At].Cause = detail.Mark, detail.Cause // It may have been corrected or replaced.
		b.page.Show(detail.Document())
		return nil
	})
}

func (b *cellBrowser) actions(e env) []action {
	actions := append(previewKeys(&b.page), listKeys(&b.cursor, len(b.shown), func() effect { return b.loadDetail(e) })...)
	if detail := b.detail; detail != nil && detail.Mark != "" && detail.Kind == audit.Probe {
		actions = append(actions, on("c", "correct", func(env) effect { return correctCell(e, detail, b.loadDetail(e)) }))
	}
	if detail := b.detail; detail != nil && detail.Kind == audit.Probe {
		actions = append(actions, on("a", "all answers", func(env) effect { return compareAnswers(e, b.audited, detail.Cell) }))
	}
	if len(b.shown) > 0 && b.shown[b.cursor.At].Record != nil {
		cell := b.shown[b.cursor.At].ID
		actions = append(actions, on("r", "replace", func(env) effect { return replaceReply(e, cell, nil, b.loadDetail(e)) }))
	}
	if b.detail != nil && len(b.detail.Evidence) > 0 {
		actions = append(actions, on("s", "save evidence", func(env) effect { return saveEvidence(e, b.detail.Evidence) }))
	}
	return b.filtering(actions)
}

func saveEvidence(e env, files []capture.Evidence) effect {
	if len(files) == 0 {
		return nil
	}
	file := files[0]
	return askPath("Save "+file.Name, "Save as", "", safetext.FileName(file.Name), func(path string) effect {
		return holdKeysToSave(func() error { return capture.SaveEvidence(e.study, file.SHA256, path) }, pop, succeed("Saved %s.", path),
			saveEvidence(e, files[1:]))
	})
}

func (b *cellBrowser) view(e env) []string {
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
		return document.Pad(mark, 3) + account + " " + item, tone
	})
	title := ""
	if b.detail != nil {
		title = b.detail.Cell
	}
	return widget.Beside(left.Panel(b.Titled(b.title), b.cursor.Place(len(b.shown)), rows),
		b.page.Panel(e.WithWidth(e.Width-left.Width), title))
}
