package widget

import (
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Pager scrolls a document. It lays it out again only when the width or the
// Theme changes, since a response may be a megabyte long.
type Pager struct {
	Document document.Document
	// lines hold the first blocks of the document.
	lines  []string
	blocks int
	width  int
	theme  *Theme
	offset int
	Height int
}

// Show starts a new document at its top.
func (p *Pager) Show(d document.Document) { *p = Pager{Document: d, Height: p.Height} }

// Update replaces the document and keeps the place.
func (p *Pager) Update(d document.Document) { p.Document, p.theme = d, nil }

// layOut does as many blocks as the window needs, since a battery may have thousands.
func (p *Pager) layOut(a Area) {
	const firstBlocks = 64
	if p.theme != a.Theme || p.width != a.Width {
		p.width, p.theme, p.blocks, p.lines = a.Width, a.Theme, 0, nil
	}
	for p.partial() && len(p.lines) <= p.offset+2*a.Height {
		p.blocks = min(max(4*p.blocks, firstBlocks), len(p.Document))
		p.lines = a.Render(p.Document[:p.blocks])
	}
}

func (p *Pager) partial() bool { return p.blocks < len(p.Document) }

func (p *Pager) Scroll(by int) {
	p.offset += by
	if !p.partial() {
		p.offset = min(p.offset, len(p.lines)-p.Height)
	}
	p.offset = max(p.offset, 0)
}

// Lines counts the document's lines in an area, at least as far as fills it.
func (p *Pager) Lines(a Area) int {
	p.layOut(a)
	return len(p.lines)
}

func (p *Pager) Overflows() bool { return len(p.lines) > p.Height }

func (p *Pager) Panel(a Area, title string) []string {
	inside := a.Inside()
	p.layOut(inside)
	p.Height = max(inside.Height, 1)
	p.Scroll(0)
	end, note := min(p.offset+p.Height, len(p.lines)), ""
	switch {
	case p.partial():
		note = "↓ more"
	case end < len(p.lines):
		note = "↓ " + words.Count(len(p.lines)-end, "more line")
	case p.offset > 0:
		note = "end"
	}
	return a.Panel(title, note, p.lines[p.offset:end])
}
