package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

// cellBrowser lists cells beside the chosen one's evidence and history.
type cellBrowser struct {
	filter
	title      string
	all, shown []*report.Cell
	cursor     cursor
	detail     *capture.Detail
	page       pager
}

func browseCells(e env, title string, cells []report.Cell, holds func(*report.Cell) bool) effect {
	b := &cellBrowser{title: title}
	for i := range cells {
		if holds(&cells[i]) {
			b.all = append(b.all, &cells[i])
		}
	}
	b.changed = func(e env) effect {
		// A hundred thousand cells take longer to sift than a key may.
		sieve := b.filter
		return load(func() ([]*report.Cell, error) {
			return keep(&sieve, b.all, func(cell *report.Cell) string { return cell.ID + " " + report.Standing(cell.Outcome) }), nil
		}, func(shown []*report.Cell) effect {
			b.shown, b.cursor.at = shown, 0
			return b.loadDetail(e)
		})
	}
	return all(push(b), b.changed(e))
}

func (b *cellBrowser) loadDetail(e env) effect {
	if len(b.shown) == 0 {
		b.detail = nil
		b.page.show(document.Document{document.Paragraph{Text: "No cell matches. Esc clears the filter.", Tone: document.Faint}})
		return nil
	}
	id := b.shown[b.cursor.at].ID
	return load(func() (*capture.Detail, error) { return capture.DetailOf(e.study, id) }, func(detail *capture.Detail) effect {
		b.detail = detail
		b.shown[b.cursor.at].Mark, b.shown[b.cursor.at].Cause = detail.Mark, detail.Cause // It may have been corrected.
		b.page.show(detail.Document())
		return nil
	})
}

func (b *cellBrowser) actions(e env) []action {
	actions := append(b.page.pageActions(), b.cursor.actions(len(b.shown), func() effect { return b.loadDetail(e) })...)
	if detail := b.detail; detail != nil && detail.Mark != "" && detail.Kind == audit.Probe {
		actions = append(actions, on("c", "correct", func() effect { return correctCell(e, detail, b.loadDetail(e)) }))
	}
	if b.detail != nil && len(b.detail.Evidence) > 0 {
		actions = append(actions, on("s", "save evidence", func() effect { return saveEvidence(e, b.detail.Evidence) }))
	}
	return b.filtering(e, actions)
}

func saveEvidence(e env, files []capture.Evidence) effect {
	if len(files) == 0 {
		return nil
	}
	file := files[0]
	return askPath("Save "+file.Name, "Save as", "", safetext.FileName(file.Name), func(path string) effect {
		return save(
			func() error { return capture.SaveEvidence(e.study, file.SHA256, path) },
			pop,
			notify(document.Good, "Saved %s.", path),
			saveEvidence(e, files[1:]),
		)
	})
}

func (b *cellBrowser) view(e env) []string {
	left := e.sized(min(e.width*2/5+2, 56), e.height)
	rows := b.cursor.rows(left.inside(), len(b.shown), func(i int) (string, document.Tone) {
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
		return document.Pad(mark, 3) + cell.Run.Product.ID + " " + item, tone
	})
	title := ""
	if b.detail != nil {
		title = b.detail.Cell
	}
	return beside(
		left.panel(b.titled(b.title), b.cursor.place(len(b.shown)), rows),
		b.page.panel(e.sized(e.width-left.width, e.height), title),
	)
}
