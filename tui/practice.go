package tui

import (
	"memaudit/rubric"
	"memaudit/study/audit/review/practice"
	"memaudit/study/text/document"
)

// practising is the practice set, at the same desk as the real queue.
type practising struct {
	cases      []practice.Case
	at, agreed int
	desk       desk
	// feedback is set between a mark and the next case.
	feedback document.Document
}

func startPractice() effect {
	return load(practice.Cases, func(cases []practice.Case) effect {
		p := &practising{cases: cases}
		p.desk.show(&cases[0].Blinded)
		return push(p)
	})
}

func (p *practising) actions(env) []action {
	if p.feedback != nil {
		return append([]action{on("enter space", "next", p.next)}, p.desk.actions()...)
	}
	return append(markActions(func(mark rubric.Mark) effect {
		p.feedback = p.cases[p.at].Judge(mark).Document()
		if mark == p.cases[p.at].Mark {
			p.agreed++
		}
		return nil
	}), p.desk.actions()...)
}

func (p *practising) next() effect {
	if p.at+1 == len(p.cases) {
		return all(pop, notify(document.Good, "Practice done: you agreed on %d of %d. Nothing of it was stored.", p.agreed, len(p.cases)))
	}
	p.at, p.feedback = p.at+1, nil
	p.desk.show(&p.cases[p.at].Blinded)
	return nil
}

func (p *practising) view(e env) []string {
	header := progressLine(e, e.theme.paint(document.Warning, sentence(practice.Label)), p.at, len(p.cases)-p.at)
	var feedback []string
	if p.feedback != nil {
		lines := e.inside().render(p.feedback)
		feedback = e.sized(e.width, len(lines)+panelHeight).panel("Why", "", lines)
	}
	return append(append([]string{header}, p.desk.view(e.sized(e.width, e.height-1-len(feedback)))...), feedback...)
}
