package capture

import (
	"slices"

	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/study/audit/importer/transcript"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

var pageKeys = importer.Controls{Missing: "m"}

// pagePreview goes through a pasted page's furniture and its doubts, and then offers to record it.
type pagePreview struct {
	capture *Screen
	page    importer.Page
	preview *importer.PageResult
	// earlier holds the page before each change, to take that back.
	earlier []importer.Page

	// reading is set while the operator looks through a page that has no doubt left.
	reading bool
	// cursor is a line of the page, and height the number of rows that show lines.
	cursor, height int
	overview       widget.Pager
}

func newPagePreview(c *Screen, page importer.Page, preview *importer.PageResult) *pagePreview {
	p := &pagePreview{capture: c, page: page, preview: preview}
	p.moveOn()
	return p
}

func (p *pagePreview) Explain() string {
	return "The paste holds messages of the script, so it was split at them. The margin says what each line is read as, " +
		"and reviewers get only the reply. Furniture is what the page puts around most replies: names, times and buttons.\n" +
		"Where the page departs from its own pattern, you are asked. Move to a line and mend it if need be, then press Enter. " +
		"Nothing is recorded until every doubt is settled. The page itself is kept as private evidence."
}

func (p *pagePreview) settled() bool { return !p.preview.AsksFurniture() && len(p.preview.Doubts) == 0 }

// moveOn goes to what is next to be asked.
func (p *pagePreview) moveOn() {
	p.reading = false
	p.overview.Show(p.preview.Overview(pageKeys))
	if len(p.preview.Doubts) > 0 && !p.preview.AsksFurniture() {
		p.cursor = p.preview.Page.Exchanges[p.preview.Doubts[0].Exchange].From
		p.cursor = slices.MinFunc(p.doubtsHere(), func(a, b importer.Doubt) int { return a.Line - b.Line }).Line - 1
	} else {
		p.cursor = p.sample().From
	}
}

// sample is the first new exchange without a doubt, where there is one.
func (p *pagePreview) sample() transcript.Exchange {
	all := p.preview.Page.Exchanges
	first := max(slices.IndexFunc(p.preview.Exchanges, func(e importer.Exchange) bool { return e.Fate == importer.New }), 0)
	if p.preview.AsksFurniture() {
		first += max(slices.IndexFunc(all[first:], func(e transcript.Exchange) bool { return len(e.Doubts) == 0 }), 0)
	}
	return all[first]
}

// current indexes the exchange at the cursor. The lines above the first count with it.
func (p *pagePreview) current() int {
	return slices.IndexFunc(p.preview.Page.Exchanges, func(e transcript.Exchange) bool { return p.cursor < e.To })
}

func (p *pagePreview) exchange() transcript.Exchange { return p.preview.Page.Exchanges[p.current()] }

func (p *pagePreview) doubtsHere() []importer.Doubt {
	here := p.current()
	return slices.DeleteFunc(slices.Clone(p.preview.Doubts), func(d importer.Doubt) bool { return d.Exchange != here })
}

func (p *pagePreview) Actions(shell.Env) []shell.Action {
	asOne := shell.On("r", "it is one reply", func(e shell.Env) shell.Effect {
		return shell.All(shell.Pop, p.capture.addBubble(e, []byte(p.page.Text), capture.Pasted))
	})
	var own []shell.Action
	switch {
	case p.preview.AsksFurniture():
		own = append(p.furnitureActions(), p.moves()...)
	case !p.settled() || p.reading:
		own = append(p.mendingActions(), p.moves()...)
	default:
		own = append(p.closingActions(), shell.ScrollKeys(true, &p.overview)...)
	}
	if p.preview.PassesOver || p.page.MissingAsNE {
		help := "missing as NE"
		if p.page.MissingAsNE {
			help = "leave missing open"
		}
		own = append(own, shell.On("m", help, func(e shell.Env) shell.Effect {
			page := p.page
			page.MissingAsNE = !page.MissingAsNE
			return p.change(e, page, p.moveOn)
		}))
	}
	if len(p.earlier) > 0 {
		own = append(own, shell.On("u", "undo", p.undo))
	}
	if len(p.preview.Exchanges) == 1 {
		return slices.Insert(own, 1, asOne) // The footer has room for only the first keys.
	}
	return append(own, asOne)
}

func (p *pagePreview) moves() []shell.Action {
	return shell.MoveActions("line", max(p.height/2, 1), true, true, func(by int) shell.Effect {
		p.cursor = p.lineFrom(p.cursor, by)
		return nil
	})
}

// lineFrom counts only lines that show something, and stops at the page's ends.
func (p *pagePreview) lineFrom(from, by int) int {
	lines, step := p.preview.Page.Lines, max(min(by, 1), -1)
	for at := from + step; by != 0 && 0 <= at && at < len(lines); at += step {
		if !lines[at].Blank() {
			from, by = at, by-step
		}
	}
	return from
}

func (p *pagePreview) furnitureActions() []shell.Action {
	return []shell.Action{
		shell.On("enter", "right", func(e shell.Env) shell.Effect {
			page := p.page
			page.DropFurniture = true
			return p.change(e, page, p.moveOn)
		}),
		shell.On("x", "its own words, or not", p.toggleFurniture),
	}
}

func (p *pagePreview) toggleFurniture(e shell.Env) shell.Effect {
	mends, found := p.page.Mends.ToggleFurniture(p.preview.Page, p.cursor)
	if !found {
		return shell.Warn("Move to a line that most replies have.")
	}
	return p.mend(e, mends, func() {})
}

func (p *pagePreview) mendingActions() []shell.Action {
	// below is a key for a line below the message of its exchange.
	below := func(key, help string, mend func(transcript.Mends, transcript.Exchange, int) transcript.Mends) shell.Action {
		return shell.On(key, help, func(e shell.Env) shell.Effect {
			if p.cursor < p.exchange().From || p.preview.Page.Lines[p.cursor].Role == transcript.Sent {
				return shell.Warn("Move to a line below your message first.")
			}
			return p.mend(e, mend(p.page.Mends, p.exchange(), p.cursor), func() {})
		})
	}
	apart := func(role transcript.Role) func(transcript.Mends, transcript.Exchange, int) transcript.Mends {
		return func(m transcript.Mends, e transcript.Exchange, line int) transcript.Mends {
			return m.SetApart(e, line, role)
		}
	}
	next := shell.Does("enter", "go on", p.moveOn)
	if len(p.doubtsHere()) > 0 {
		next = shell.On("enter", "right", p.accept)
	}
	return []shell.Action{
		next,
		below("s", "start", transcript.Mends.StartAt),
		below("e", "end", transcript.Mends.EndAt),
		below("a", "apart", apart(transcript.Later)),
		below("x", "in/out", transcript.Mends.Toggle),
		shell.On("w", "which message", p.askWhich),
		shell.On("f", "say of furniture that it is the product's own words in every reply, or take that back", p.toggleFurniture).InHelpOnly(),
		below("o", "from here on is a message of your own, outside the script", apart(transcript.Aside)).InHelpOnly(),
	}
}

// accept first shows what is in doubt further down a long reply, and where that reply ends.
func (p *pagePreview) accept(e shell.Env) shell.Effect {
	exchange, end := p.exchange(), p.cursor
	for i, line := range exchange.Lines {
		if line.Role == transcript.Reply && !line.Blank() {
			end = exchange.From + i
		}
	}
	var toSee []int
	for _, doubt := range p.doubtsHere() {
		toSee = append(toSee, doubt.Line-1)
	}
	toSee = append(toSee, end)
	slices.Sort(toSee)
	_, lastShown := p.layOut(e.Inside())
	for _, line := range toSee {
		if line > lastShown {
			p.cursor = line
			return nil
		}
	}
	return p.mend(e, p.page.Mends.Accept(exchange), p.moveOn)
}

func (p *pagePreview) closingActions() (actions []shell.Action) {
	if p.preview.Writes() {
		actions = append(actions, shell.On("y ctrl+s", "record", p.askAboutRetries))
	}
	return append(actions, shell.Does("v", "view the page", func() { p.reading = true }))
}

// mend stays on the page's lines, so that the operator sees the outcome.
func (p *pagePreview) mend(e shell.Env, mends transcript.Mends, then func()) shell.Effect {
	page := p.page
	page.Mends = mends
	return p.change(e, page, then)
}

func (p *pagePreview) change(e shell.Env, page importer.Page, then func()) shell.Effect {
	return p.show(e, page, append(slices.Clip(p.earlier), p.page), then)
}

func (p *pagePreview) undo(e shell.Env) shell.Effect {
	last := len(p.earlier) - 1
	return p.show(e, p.earlier[last], p.earlier[:last], func() {
		if len(p.doubtsHere()) == 0 || p.preview.AsksFurniture() {
			p.moveOn()
		}
	})
}

func (p *pagePreview) show(e shell.Env, page importer.Page, earlier []importer.Page, then func()) shell.Effect {
	return shell.HoldKeys(page.Propose(e.Study, pageKeys).Try, func(preview *importer.PageResult) shell.Effect {
		p.page, p.preview, p.earlier, p.reading = page, preview, earlier, true
		then()
		return nil
	})
}

func (p *pagePreview) askAboutRetries(e shell.Env) shell.Effect {
	if !p.preview.NeedsAttestation {
		return p.record(e, false)
	}
	d := document.Text(document.Strong, "Is each reply the product's first, with no swipe, retry or regeneration?")
	d.Say(document.Plain, "A page would not show one. Either answer records the page. After a no, the report says that nobody vouched for it.")
	answer := func(first bool) func(shell.Env) shell.Effect {
		return func(e shell.Env) shell.Effect { return shell.All(shell.Pop, p.record(e, first)) }
	}
	return shell.Display("Swipes and retries", d, shell.On("y", "yes, each is the first", answer(true)), shell.On("n", "no, or not sure", answer(false)))
}

func (p *pagePreview) record(e shell.Env, noRetries bool) shell.Effect {
	page, c := p.page, p.capture
	page.AttestNoRetries = noRetries
	return shell.HoldKeys(page.Propose(e.Study, pageKeys).Commit, func(result *importer.PageResult) shell.Effect {
		if len(result.Recorded) > 0 {
			c.Draft, c.Typed, c.unsaved = capture.Draft{}, false, false
		}
		return announce(e, result.Run, result.Finished, result.Summary(), result.Warnings())
	})
}
