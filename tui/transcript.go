package tui

import (
	"slices"

	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/tui/widget"
)

var pageKeys = importer.Controls{Drop: "d", Footer: "- takes off a line and + puts it back", Missing: "m"}

// pagePreview shows how a pasted chat page splits into exchanges, before any is recorded.
type pagePreview struct {
	page    importer.Page
	preview *importer.PageResult
	pager   widget.Pager
	capture *capturePage
}

// takePaste opens the preview if the paste is a conversation, and otherwise takes it as a bubble.
func (c *capturePage) takePaste(e env, text string) effect {
	page := importer.Pasted(*c.next.Run, text, c.draft)
	return holdKeys(func() (*importer.PageResult, error) { return page.PreviewPaste(e.study) }, func(preview *importer.PageResult) effect {
		if preview == nil {
			return c.addBubble(e, []byte(text), capture.Pasted)
		}
		return push(&pagePreview{page, preview, widget.Pager{Document: preview.Document(pageKeys)}, c})
	})
}

func (p *pagePreview) explain() string {
	return "The paste holds messages of the script, so it was split at them. Check that each reply is whole, and only the product's.\n" +
		"Furniture is what the page puts around the replies: names, clock times, buttons, a footer. " +
		"Reviewers read whatever is kept. The page itself is stored as evidence either way."
}

func (p *pagePreview) view(e env) []string {
	return p.pager.Panel(e.Area, "Pasted page: nothing is recorded yet")
}

func (p *pagePreview) actions(env) []action {
	var actions []action
	if p.preview.Writes() {
		actions = append(actions, on("y ctrl+s", "record", p.record))
	}
	if p.preview.Furniture() > 0 {
		help := "drop furniture"
		if p.page.DropFurniture {
			help = "keep furniture"
		}
		actions = append(actions, p.choice("d", help, func(page *importer.Page) { page.DropFurniture = !page.DropFurniture }))
	}
	if p.preview.PassesOver() || p.page.MissingAsNE {
		help := "missing as NE"
		if p.page.MissingAsNE {
			help = "leave missing open"
		}
		actions = append(actions, p.choice("m", help, func(page *importer.Page) { page.MissingAsNE = !page.MissingAsNE }))
	}
	return slices.Concat(actions, []action{
		on("r", "it is one reply", func(e env) effect { return all(pop, p.capture.addBubble(e, []byte(p.page.Text), capture.Pasted)) }),
		p.choice("-", "take the last reply's last line for a footer, and drop the furniture", func(page *importer.Page) {
			page.FooterLines, page.DropFurniture = p.preview.FooterLines+1, true
		}).inHelpOnly(),
		p.choice("+", "put that line back", func(page *importer.Page) { page.FooterLines = max(p.preview.FooterLines-1, 0) }).inHelpOnly(),
	}, scrollKeys(&p.pager, true))
}

// choice is a key that changes how the page is read, and shows the outcome.
func (p *pagePreview) choice(key, help string, change func(*importer.Page)) action {
	return on(key, help, func(e env) effect {
		page := p.page
		change(&page)
		return holdKeys(page.Propose(e.study, pageKeys).Try,
			func(preview *importer.PageResult) effect {
				p.page, p.preview = page, preview
				p.pager.Update(preview.Document(pageKeys))
				return nil
			})
	})
}

func (p *pagePreview) record(e env) effect {
	page, c := p.page, p.capture
	return holdKeys(page.Propose(e.study, pageKeys).Commit, func(result *importer.PageResult) effect {
		if len(result.Recorded) > 0 {
			c.draft, c.typed, c.unsaved = capture.Draft{}, false, false
		}
		if result.Finished == nil {
			return finished(result.Summary(), result.Warnings()...)
		}
		return all(closeDialogs, endCheckpoint(e, result.Run, *result.Finished, result.Summary(), result.Warnings()), reload)
	})
}
