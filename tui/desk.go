package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/widget"
)

// desk shows a blinded response beside what it is marked against.
type desk struct {
	cell            *review.Blinded
	exchange, guide widget.Pager
}

func (d *desk) show(cell *review.Blinded) {
	d.cell = cell
	if cell != nil {
		d.exchange.Show(cell.Exchange())
		d.guide.Show(cell.Guide())
	}
}

// actions scroll both sides at once; each stops at its own end.
func (d *desk) actions() []action {
	return moveActions("scroll", d.exchange.Height, true, d.exchange.Overflows() || d.guide.Overflows(), func(by int) effect {
		d.exchange.Scroll(by)
		d.guide.Scroll(by)
		return nil
	})
}

func (d *desk) view(e widget.Area) []string {
	const tall = 36
	if e.Height < tall || d.cell == nil {
		return d.sideBySide(e)
	}
	guide := document.Fields{{Label: words.Spaced(d.cell.Dimension), Value: d.cell.Dimension.Meaning()}}
	for _, mark := range markOrder {
		guide = append(guide, document.Field{Label: string(mark), Value: mark.Meaning()})
	}
	below := e.WithHeight(len(e.Inside().Render(document.Document{guide})) + widget.PanelHeight)
	return append(d.sideBySide(e.WithHeight(e.Height-below.Height)), below.Page("The question, and the marks", document.Document{guide})...)
}

// markOrder is the best first, as the keys are listed.
var markOrder = []rubric.Mark{rubric.Correct, rubric.Partial, rubric.Failed, rubric.NA, rubric.NE}

func (d *desk) sideBySide(e widget.Area) []string {
	left := e.WithWidth(e.Width / 2)
	code := ""
	if d.cell != nil {
		code = d.cell.Code
	}
	return widget.Beside(d.exchange.Panel(left, "Response "+code), d.guide.Panel(e.WithWidth(e.Width-left.Width), "Mark it against"))
}
