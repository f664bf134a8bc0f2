package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// desk shows a blinded response beside what it is marked against.
type desk struct {
	cell            *review.Blinded
	exchange, guide pager
}

func (d *desk) show(cell *review.Blinded) {
	d.cell = cell
	if cell != nil {
		d.exchange.show(cell.Exchange())
		d.guide.show(cell.Guide())
	}
}

// actions scroll both sides at once; each stops at its own end.
func (d *desk) actions() []action {
	return moveActions("scroll", d.exchange.height, true, d.exchange.overflows() || d.guide.overflows(), func(by int) effect {
		d.exchange.scroll(by)
		d.guide.scroll(by)
		return nil
	})
}

func (d *desk) view(e env) []string {
	const tall = 36
	if e.height < tall || d.cell == nil {
		return d.sideBySide(e)
	}
	guide := document.Fields{{Label: words.Spaced(d.cell.Dimension), Value: d.cell.Dimension.Meaning()}}
	for _, mark := range markOrder {
		guide = append(guide, document.Field{Label: string(mark), Value: mark.Meaning()})
	}
	below := e.sized(e.width, len(e.inside().render(document.Document{guide}))+panelHeight)
	return append(
		d.sideBySide(e.sized(e.width, e.height-below.height)),
		below.page("The question, and the marks", document.Document{guide})...)
}

// markOrder is the best first, as the keys are listed.
var markOrder = []rubric.Mark{rubric.Correct, rubric.Partial, rubric.Failed, rubric.NA, rubric.NE}

func (d *desk) sideBySide(e env) []string {
	left := e.sized(e.width/2, e.height)
	code := ""
	if d.cell != nil {
		code = d.cell.Code
	}
	return beside(d.exchange.panel(left, "Response "+code), d.guide.panel(e.sized(e.width-left.width, e.height), "Mark it against"))
}
