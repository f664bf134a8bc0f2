package tui

import (
	"fmt"
	"slices"

	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/tui/widget"
)

// chapter is an entry of a list that has a preview beside it.
type chapter struct {
	title string
	doc   func() document.Document
	tone  document.Tone
	// actions work while the chapter is chosen.
	actions []action
}

// book is a list of chapters beside the chosen one.
type book struct {
	widget.Cursor
	page  widget.Pager
	shown string
	// stale makes the next view ask the chapter for its document again.
	stale bool
}

func (b *book) actions(chapters []chapter, own ...action) []action {
	chosen := widget.Chosen(b.Cursor, chapters)
	return slices.Concat(chosen.actions, own, previewKeys(&b.page), listKeys(&b.Cursor, len(chapters), nil))
}

func (b *book) view(e env, title string, chapters []chapter) []string {
	left := e.WithWidth(min(max(e.Width/4, 23), 36))
	rows := b.Rows(left.Inside(), len(chapters),
		func(i int) (string, document.Tone) { return safetext.Line(chapters[i].title), chapters[i].tone })
	chosen := chapters[b.At]
	if key := fmt.Sprint(b.At, chosen.title); key != b.shown {
		b.page.Show(chosen.doc())
		b.shown = key
	} else if b.stale {
		b.page.Update(chosen.doc())
	}
	b.stale = false
	return widget.Beside(left.Panel(title, b.Place(len(chapters)), rows), b.page.Panel(e.WithWidth(e.Width-left.Width), chosen.title))
}
