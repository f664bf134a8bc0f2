package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit/review/practice"
	"memaudit/study/text/document"
	"memaudit/tui/widget"
)

// practising is the practice set, at the same desk as the real queue.
type practising struct {
	cases      []practice.Case
	at, agreed int
	desk       desk
	// feedback is set between a mark and the next case.
	feedback document.Document
}

func startPractice(env) effect {
	return holdKeys(practice.Cases, func(cases []practice.Case) effect {
		p := &practising{cases: cases}
		p.desk.show(&cases[0].Blinded)
		return push(p)
	})
}

func (p *practising) actions(env) []action {
	if p.feedback != nil {
		return append([]action{on("enter space", "next", p.next)}, p.desk.actions()...)
	}
	return append(markActions(func(mark rubric.Mark, _ bool) effect {
		p.feedback = p.cases[p.at].Judge(mark).Document()
		if mark == p.cases[p.at].Mark {
			p.agreed++
		}
		return nil
	}), p.desk.actions()...)
}

func (p *practising) next(env) effect {
	if p.at+1 == len(p.cases) {
		return all(pop, succeed("Practice done: you agreed on %d of %d. Nothing of it was stored.", p.agreed, len(p.cases)))
	}
	p.at, p.feedback = p.at+1, nil
	p.desk.show(&p.cases[p.at].Blinded)
	return nil
}

func (p *practising) view(e env) []string {
	header := progressLine(e, e.Paint(document.Warning, sentence(practice.Label)), p.at, len(p.cases)-p.at)
	var feedback []string
	if p.feedback != nil {
		lines := e.Inside().Render(p.feedback)
		feedback = e.WithHeight(len(lines)+widget.PanelHeight).Panel("Why", "", lines)
	}
	return append(append([]string{header}, p.desk.view(e.WithHeight(e.Height-1-len(feedback)))...), feedback...)
}
