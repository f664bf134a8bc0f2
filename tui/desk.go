package tui

import "memaudit/study"

// desk shows a blinded response beside what it is marked against.
type desk struct {
	cell            *study.Blinded
	exchange, guide pager
}

func (d *desk) show(cell *study.Blinded) {
	if d.cell = cell; cell != nil {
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
	left := e.sized(e.width/2, e.height)
	code := ""
	if d.cell != nil {
		code = d.cell.Code
	}
	return beside(d.exchange.panel(left, "Response "+code), d.guide.panel(e.sized(e.width-left.width, e.height), "Mark it against"))
}
