package review

import (
	"memaudit/rubric"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/practice"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// desk shows a blinded response beside what it is marked against.
type desk struct {
	cell                  *review.Blinded
	exchange, guide, told widget.Pager
}

func (d *desk) show(cell *review.Blinded) {
	d.cell = cell
	if cell != nil {
		d.exchange.Show(cell.Exchange())
		d.guide.Show(cell.Standard())
		d.told.Show(document.Document{document.List(cell.Facts)})
	}
}

func (d *desk) actions() []shell.Action {
	return shell.ScrollKeys(true, &d.exchange, &d.guide, &d.told)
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
	right := e.WithWidth(e.Width - left.Width)
	if d.cell == nil {
		return widget.Beside(d.exchange.Panel(left, "Response"), d.guide.Panel(right, "Mark it against"))
	}
	exchange := func(a widget.Area) []string { return d.exchange.Panel(a, "Response "+d.cell.Code) }
	guide := func(a widget.Area) []string { return d.guide.Panel(a, "Mark it against") }
	// The facts go under the key if they fit there, and else on the side with more room.
	spareLeft, spareRight := e.Height-heightOf(&d.exchange, left), e.Height-heightOf(&d.guide, right)
	if spareRight >= min(heightOf(&d.told, right), spareLeft) {
		return widget.Beside(exchange(left), d.overFacts(guide, right, spareRight))
	}
	return widget.Beside(d.overFacts(exchange, left, spareLeft), guide(right))
}

// heightOf is how tall a panel must be to show everything.
func heightOf(p *widget.Pager, a widget.Area) int { return p.Lines(a.Inside()) + widget.PanelHeight }

// overFacts gives the facts a panel of their own below another, so that they never scroll out of sight.
func (d *desk) overFacts(above func(widget.Area) []string, a widget.Area, spare int) []string {
	// Above a form there is only room for the response.
	const roomy = 15
	if a.Height >= roomy {
		spare = max(spare, a.Height/3)
	}
	height := min(heightOf(&d.told, a), spare)
	if len(d.cell.Facts) == 0 || height <= widget.PanelHeight {
		return above(a)
	}
	return append(above(a.WithHeight(a.Height-height)), d.told.Panel(a.WithHeight(height), review.FactsTitle)...)
}

// practising is the practice set, at the same desk as the real queue.
type practising struct {
	cases      []practice.Case
	at, agreed int
	desk       desk
	// feedback is set between a mark and the next case.
	feedback document.Document
}

func startPractice(shell.Env) shell.Effect {
	return shell.HoldKeys(practice.Cases, func(cases []practice.Case) shell.Effect {
		p := &practising{cases: cases}
		p.desk.show(&cases[0].Blinded)
		return shell.Push(p)
	})
}

func (p *practising) Actions(shell.Env) []shell.Action {
	if p.feedback != nil {
		return append([]shell.Action{shell.On("enter space", "next", p.next)}, p.desk.actions()...)
	}
	return append(markActions(func(mark rubric.Mark, _ bool) shell.Effect {
		p.feedback = p.cases[p.at].Judge(mark).Document()
		if mark == p.cases[p.at].Mark {
			p.agreed++
		}
		return nil
	}), p.desk.actions()...)
}

func (p *practising) next(shell.Env) shell.Effect {
	if p.at+1 == len(p.cases) {
		return shell.All(shell.Pop, shell.Succeed("Practice done: you agreed on %d of %d. Nothing of it was stored.", p.agreed, len(p.cases)))
	}
	p.at, p.feedback = p.at+1, nil
	p.desk.show(&p.cases[p.at].Blinded)
	return nil
}

func (p *practising) View(e shell.Env) []string {
	header := progressLine(e, e.Paint(document.Warning, shell.Sentence(practice.Label)), p.at, len(p.cases)-p.at)
	var feedback []string
	if p.feedback != nil {
		lines := e.Inside().Render(p.feedback)
		feedback = e.WithHeight(len(lines)+widget.PanelHeight).Panel("Why", "", lines)
	}
	return append(append([]string{header}, p.desk.view(e.WithHeight(e.Height-1-len(feedback)))...), feedback...)
}
