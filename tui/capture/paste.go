package capture

import (
	"fmt"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func (c *Screen) copied() int { return c.talk.Copied(c.Draft) }

// sentAhead is true once messages have been copied past the one whose reply is due.
func (c *Screen) sentAhead() bool { return c.copied() > 1 }

// shown is the place in the checkpoint's remainder of the message on screen: the one copied last,
// or the one that a pasted reply would be recorded for.
func (c *Screen) shown() int {
	if c.Draft.HasReply() {
		return 0
	}
	return max(c.copied()-1, 0)
}

func (c *Screen) message(at int) capture.Message {
	if at == 0 {
		return capture.Message{Item: *c.next.Item, Say: c.next.Say, Channel: c.next.Channel}
	}
	return c.talk.Ahead[at]
}

func (c *Screen) copyActions() []shell.Action {
	label := "copy"
	if c.copied() > 0 {
		label = "copy again"
	}
	actions := []shell.Action{shell.On("ctrl+y", label, func(e shell.Env) shell.Effect { return c.copyMessage(e, c.shown()) })}
	actions = append(actions, shell.On("ctrl+d", "copy next", c.copyNext))
	if c.copied() > 0 && c.onlyChatAnswer() {
		back := shell.On("ctrl+u", "step back", func(e shell.Env) shell.Effect {
			run, item := *c.next.Run, c.message(c.shown()).Item
			return shell.All(c.keepCopies(e, run, item, capture.ForgetCopy),
				shell.Warn("That message no longer counts as sent. Ctrl-D copies it anew."))
		})
		back.Quiet = !c.sentAhead()
		actions = append(actions, back)
	}
	return actions
}

func (c *Screen) copyNext(e shell.Env) shell.Effect {
	if c.copied() == len(c.talk.Ahead) {
		return shell.Warn("Every message has been copied. Select the whole chat page, copy it, and paste it here.")
	}
	return c.copyMessage(e, c.copied())
}

func (c *Screen) copyMessage(e shell.Env, at int) shell.Effect {
	message := c.message(at)
	what := fmt.Sprintf("message %d of %d", c.next.Position+at, c.next.Of)
	return shell.All(shell.CopyText(what, message.Say), c.keepCopies(e, *c.next.Run, message.Item, capture.NoteCopy))
}

func (c *Screen) keepCopies(e shell.Env, run, item string, change func(*study.Study, string, string) (map[string]time.Time, error)) shell.Effect {
	return shell.HoldKeys(func() (map[string]time.Time, error) { return change(e.Study, run, item) }, func(copies map[string]time.Time) shell.Effect {
		if c.sending() && *c.next.Run == run {
			c.Draft.CopiedAt, c.scrolledBack = copies, 0
			c.redraw()
		}
		return nil
	})
}

var pageKeys = importer.Controls{Drop: "d", Footer: "- takes off a line and + puts it back", Missing: "m"}

// pagePreview shows how a pasted chat page splits into exchanges, before any is recorded.
type pagePreview struct {
	page    importer.Page
	preview *importer.PageResult
	pager   widget.Pager
	capture *Screen
}

// takePaste opens the preview if the paste is a conversation, and otherwise takes it as a bubble.
func (c *Screen) takePaste(e shell.Env, text string) shell.Effect {
	page := importer.Pasted(*c.next.Run, text, c.Draft)
	return shell.HoldKeys(func() (*importer.PageResult, error) { return page.PreviewPaste(e.Study) }, func(preview *importer.PageResult) shell.Effect {
		if preview == nil {
			return c.addBubble(e, []byte(text), capture.Pasted)
		}
		if c.owesChatAnswer() {
			return c.askAboutChat(func(e shell.Env) shell.Effect { return c.takePaste(e, text) })
		}
		return shell.Push(&pagePreview{page, preview, widget.Pager{Document: preview.Document(pageKeys)}, c})
	})
}

func (p *pagePreview) Explain() string {
	return "The paste holds messages of the script, so it was split at them. Check that each reply is whole, and only the product's.\n" +
		"Furniture is what the page puts around the replies: names, clock times, buttons, a footer. " +
		"Reviewers read whatever is kept. The page itself is stored as evidence either way."
}

func (p *pagePreview) View(e shell.Env) []string {
	return p.pager.Panel(e.Area, "Pasted page: nothing is recorded yet")
}

func (p *pagePreview) Actions(shell.Env) []shell.Action {
	var actions []shell.Action
	if p.preview.Writes() {
		actions = append(actions, shell.On("y ctrl+s", "record", p.record))
	}
	if p.preview.Furniture() > 0 {
		help := "drop furniture"
		if p.page.DropFurniture {
			help = "keep furniture"
		}
		actions = append(actions, p.choice("d", help, func(page *importer.Page) { page.DropFurniture = !page.DropFurniture }))
	}
	if p.preview.PassesOver || p.page.MissingAsNE {
		help := "missing as NE"
		if p.page.MissingAsNE {
			help = "leave missing open"
		}
		actions = append(actions, p.choice("m", help, func(page *importer.Page) { page.MissingAsNE = !page.MissingAsNE }))
	}
	return slices.Concat(actions, []shell.Action{
		shell.On("r", "it is one reply", func(e shell.Env) shell.Effect {
			return shell.All(shell.Pop, p.capture.addBubble(e, []byte(p.page.Text), capture.Pasted))
		}),
		p.choice("-", "take the last reply's last line for a footer, and drop the furniture", func(page *importer.Page) {
			page.FooterLines, page.DropFurniture = p.preview.FooterLines+1, true
		}).InHelpOnly(),
		p.choice("+", "put that line back", func(page *importer.Page) { page.FooterLines = max(p.preview.FooterLines-1, 0) }).InHelpOnly(),
	}, shell.ScrollKeys(true, &p.pager))
}

// choice is a key that changes how the page is read, and shows the outcome.
func (p *pagePreview) choice(key, help string, change func(*importer.Page)) shell.Action {
	return shell.On(key, help, func(e shell.Env) shell.Effect {
		page := p.page
		change(&page)
		return shell.HoldKeys(page.Propose(e.Study, pageKeys).Try,
			func(preview *importer.PageResult) shell.Effect {
				p.page, p.preview = page, preview
				p.pager.Update(preview.Document(pageKeys))
				return nil
			})
	})
}

func (p *pagePreview) record(e shell.Env) shell.Effect {
	page, c := p.page, p.capture
	return shell.HoldKeys(page.Propose(e.Study, pageKeys).Commit, func(result *importer.PageResult) shell.Effect {
		if len(result.Recorded) > 0 {
			c.Draft, c.Typed, c.unsaved = capture.Draft{}, false, false
		}
		return announce(e, result.Run, result.Finished, result.Summary(), result.Warnings())
	})
}
