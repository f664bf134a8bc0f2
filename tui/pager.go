package tui

import (
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// pager scrolls a document. It lays it out again only when the width or the
// theme changes, since a response may be a megabyte long.
type pager struct {
	doc document.Document
	// lines hold the first blocks of the document.
	lines  []string
	blocks int
	width  int
	theme  *theme
	offset int
	height int
}

// show starts a new document at its top.
func (p *pager) show(d document.Document) { *p = pager{doc: d, height: p.height} }

// update replaces the document and keeps the place.
func (p *pager) update(d document.Document) { p.doc, p.theme = d, nil }

// layOut does as many blocks as the window needs, since a battery may have thousands.
func (p *pager) layOut(e env) {
	const firstBlocks = 64
	if p.theme != e.theme || p.width != e.width {
		p.width, p.theme, p.blocks, p.lines = e.width, e.theme, 0, nil
	}
	for p.partial() && len(p.lines) <= p.offset+2*e.height {
		p.blocks = min(max(4*p.blocks, firstBlocks), len(p.doc))
		p.lines = e.render(p.doc[:p.blocks])
	}
}

func (p *pager) partial() bool { return p.blocks < len(p.doc) }

func (p *pager) scroll(by int) {
	p.offset += by
	if !p.partial() {
		p.offset = min(p.offset, len(p.lines)-p.height)
	}
	p.offset = max(p.offset, 0)
}

func (p *pager) overflows() bool { return len(p.lines) > p.height }

func (p *pager) panel(e env, title string) []string {
	inside := e.inside()
	p.layOut(inside)
	p.height = max(inside.height, 1)
	p.scroll(0)
	end, note := min(p.offset+p.height, len(p.lines)), ""
	switch {
	case p.partial():
		note = "↓ more"
	case end < len(p.lines):
		note = "↓ " + words.Count(len(p.lines)-end, "more line")
	case p.offset > 0:
		note = "end"
	}
	return e.panel(title, note, p.lines[p.offset:end])
}

// actions scroll by line and page; letters is false where they are text.
func (p *pager) actions(letters bool) []action {
	return moveActions("scroll", p.height, letters, p.overflows(), func(by int) effect {
		p.scroll(by)
		return nil
	})
}

// pageActions scroll a preview whose arrows belong to a list.
func (p *pager) pageActions() []action {
	down := does("pgdown space ctrl+d", "read on", func() { p.scroll(p.height - 1) }).shownAs("space")
	down.quiet = !p.overflows()
	return []action{down, does("pgup b ctrl+u", "read back", func() { p.scroll(1 - p.height) }).shownAs("b").inHelpOnly()}
}

func moveActions(help string, page int, letters, prominent bool, move func(by int) effect) []action {
	const far = 1 << 30
	step := func(keys, viKeys, help string, by int) action {
		if letters {
			keys += " " + viKeys
		}
		return on(keys, help, func() effect { return move(by) })
	}
	down := step("down", "j", help, 1).shownAs("↑↓")
	down.quiet = !prominent
	return []action{
		down,
		step("up", "k", "", -1).unlisted(),
		step(
			"pgdown",
			"space ctrl+d",
			"a page at a time",
			page,
		).shownAs(
			"pgup pgdown",
		).inHelpOnly(),
		step("pgup", "ctrl+u", "", -page).unlisted(),
		step("home", "g", "to the start or the end", -far).shownAs("home end").inHelpOnly(),
		step("end", "G", "", far).unlisted(),
	}
}
