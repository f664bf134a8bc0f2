package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

// readTalk brings the earlier exchanges up to date, when the study has changed since they were read.
func (c *capturePage) readTalk(e env) effect {
	if c.talkRead == e.status.Entries {
		return nil
	}
	c.talkRead = e.status.Entries
	run, item := *c.next.Run, *c.next.Item
	return holdKeys(func() (capture.Conversation, error) { return capture.ConversationAt(e.study, run, item) },
		func(talk capture.Conversation) effect {
			if c.sending() && *c.next.Run == run && *c.next.Item == item {
				c.talk = talk
				c.redraw()
			}
			return nil
		})
}

// history draws the end of the conversation so far, in at most e.Height lines.
func (c *capturePage) history(e env, product, persona string) []string {
	const longestName, tallestTurn, recentCopies = 14, 4, 30
	product, persona = safetext.Line(product), safetext.Line(persona)
	margin := min(max(ansi.StringWidth(product), ansi.StringWidth(persona)), longestName)
	var lines []string
	aside := func(text string) { lines = append(lines, " "+e.Paint(document.Faint, text)) }
	turn := func(who string, tone document.Tone, text string) {
		// A reply may be a megabyte long, and only its start is shown.
		start := text[:min(len(text), 4*tallestTurn*e.Width)]
		wrapped := document.Wrap(strings.Join(strings.Fields(start), " "), e.Width-margin-7)
		if len(wrapped) > tallestTurn || len(start) < len(text) && len(wrapped) > 0 {
			wrapped = wrapped[:min(len(wrapped), tallestTurn)]
			wrapped[len(wrapped)-1] += " …"
		}
		for _, line := range wrapped {
			lines = append(lines, " "+e.Paint(document.Faint, document.Pad(who, margin)+" │ ")+e.Paint(tone, line))
			who = ""
		}
	}
	if c.talk.Older > 0 {
		aside(words.Count(c.talk.Older, "earlier message") + " not shown")
	}
	for i, exchange := range c.talk.Earlier {
		if i > 0 && exchange.Day != c.talk.Earlier[i-1].Day {
			aside("── " + audit.DayName(exchange.Day))
		}
		turn(persona, document.Faint, exchange.Say)
		if exchange.Reply != "" {
			turn(product, document.Plain, exchange.Reply)
		}
		if exchange.Cause != "" {
			turn("", document.Warning, "NE ("+words.Spaced(exchange.Cause)+")")
		}
	}
	if n := len(c.talk.Earlier); n > 0 && c.talk.Earlier[n-1].Day != *c.next.Day {
		aside("── " + audit.DayName(*c.next.Day))
	}
	for _, message := range c.talk.Ahead[max(c.shown()-recentCopies, 0):c.shown()] {
		turn(persona, document.Faint, message.Say)
	}
	height := max(min(e.Height, len(lines)), 0)
	c.scrolledBack = min(c.scrolledBack, len(lines)-height)
	end := len(lines) - c.scrolledBack
	return lines[end-height : end]
}

// scrolling moves a pasted reply, or else the conversation above it.
func (c *capturePage) scrolling(e env) []action {
	if c.draft.HasReply() {
		return scrollKeys(&c.preview, false)
	}
	return moveActions("scroll the conversation", e.Height/2, false, false, func(by int) effect {
		c.scrolledBack = max(c.scrolledBack-by, 0)
		return nil
	})
}
