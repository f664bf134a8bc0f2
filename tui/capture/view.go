package capture

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

func (c *Screen) redraw() {
	var d document.Document
	details := document.Fields{
		{Label: "Subscription now", Value: c.Draft.Setup.Plan},
		{Label: "Model now", Value: c.Draft.Setup.Model},
		{Label: "Memory now", Value: c.Draft.Setup.Memory},
	}
	if !c.Draft.SentAt.IsZero() {
		details = append(details, document.Field{Label: "Sent", Value: words.Time(c.Draft.SentAt, c.zone)})
	}
	for _, path := range c.Draft.Evidence {
		details = append(details, document.Field{Label: "Attached", Value: filepath.Base(path)})
	}
	for _, upload := range c.Draft.Uploads {
		details = append(details, document.Field{Label: "Attached", Value: upload.Name})
	}
	if slices.ContainsFunc(details, func(f document.Field) bool { return f.Value != "" }) {
		d.Add(details)
	}
	if c.Draft.HasReply() {
		for _, bubble := range c.Draft.Bubbles {
			d.Add(document.Quote(bubble))
		}
	} else {
		d.Say(document.Faint, "%s", c.advice())
	}
	c.preview.Update(d)
}

func (c *Screen) advice() string {
	switch left := len(c.talk.Ahead) - c.copied(); {
	case c.sentAhead() && left == 0:
		return "That is the last message. When its reply has come, select the whole chat page, copy it, and paste it here."
	case c.sentAhead():
		return "Wait for the reply, then Ctrl-D copies the next message (" + words.Number(left) + " to go). " +
			"After the last, paste the whole chat page here."
	case len(c.talk.Ahead) > 1:
		return "Paste the product's reply here, each bubble in turn. Or send them all first: " +
			"Ctrl-D copies the next message, and you paste the whole chat page once."
	}
	return "Paste the product's reply here. If it came as several bubbles, paste each in turn."
}

func (c *Screen) View(e shell.Env) []string {
	if !c.sending() {
		return c.idle(e)
	}
	next := c.next
	run := e.Status.Runs[max(slices.IndexFunc(e.Status.Runs, func(r today.RunStatus) bool { return r.Run == *next.Run }), 0)]
	shown := c.message(c.shown())
	place := fmt.Sprintf(" %s, %s %d of %d ", shell.Sentence(audit.DayName(*next.Day)), next.Kind, next.Position+c.shown(), next.Of)
	who := " " + e.Logo.Render(" ▶ "+safetext.Line(run.Product)+" ") +
		e.Paint(document.Faint, safetext.Line(fmt.Sprintf(" as %s  (%s/%s)", run.Persona, *next.Run, shown.Item)))
	lines := []string{"", widget.Spread(who, place, e.Width)}
	if warning := c.Draft.Warning(next, e.Status.Zone); warning != "" {
		lines = append(lines, e.Notice(document.Warning, warning)...)
	}
	if c.askingForChat() {
		return append(lines, c.chatRequest(e.Within(e.WithHeight(e.Height-len(lines))), run.Product, run.Persona)...)
	}
	lines = append(lines, c.chatNotice(e)...)
	// No border and no indent, so that the mouse selects just the message.
	message := document.Wrap(shown.Say, e.Width)
	if room := max(e.Height-len(lines)-8, 1); len(message) > room {
		message = append(message[:room-1], e.Paint(document.Faint, "… Ctrl-Y copies the whole message"))
	}
	step := " 1. " + safetext.Line(capture.Instruction(shown.Channel, run.Product))
	if shown.Channel != plan.Voice {
		step += " (Ctrl-Y copies it)"
	}
	if c.sentAhead() && c.Draft.HasReply() {
		step = " You sent on ahead. This paste is taken as the reply to this message:"
	}
	tone := document.Accent
	if c.overtaken {
		step, tone = " Do not send this: it is recorded already. Ctrl-U drops the paste below.", document.Bad
	}
	message = slices.Concat([]string{"", e.Paint(tone, step), ""}, message, []string{""})

	room := e.Height - len(lines) - len(message)
	const advicePanel, detailsPanel = 4, 10
	panel := advicePanel
	if c.Draft.HasReply() {
		panel = max(detailsPanel, room*2/3)
	} else if len(c.preview.Document) > 1 {
		panel = detailsPanel
	}
	lines = slices.Concat(lines, c.history(e.Within(e.WithHeight(room-panel)), run.Product, run.Persona), message)
	return append(lines, c.preview.Panel(e.WithHeight(e.Height-len(lines)), c.panelTitle())...)
}

func (c *Screen) panelTitle() string {
	switch {
	case c.overtaken:
		return "What you had pasted"
	case c.Draft.HasReply():
		size := 0
		for _, bubble := range c.Draft.Bubbles {
			size += len(bubble)
		}
		return "3. Ctrl-S records this reply (" + words.Count(len(c.Draft.Bubbles), "bubble") + ", " + words.Size(size) + ")"
	case c.sentAhead():
		return fmt.Sprintf("2. Paste the whole page (%d of %d copied)", c.next.Position+c.shown(), c.next.Of)
	case c.next.Channel != plan.Text:
		return "2. Paste or type a transcript of the reply; Ctrl-O attaches a recording"
	}
	return "2. Paste the reply"
}

func (c *Screen) idle(e shell.Env) []string {
	switch next := e.Status.Next; {
	case !e.Status.Locked:
		return e.Empty("Capture", "Nothing can be recorded before the lock.", "Press Esc, and Today will lead you through the plan.")
	case next.Day != nil:
		return e.Empty("Capture", "Nothing is due. Leave the products alone until then.",
			fmt.Sprintf("For %s, %s opens %s. Press Esc for Today, which saves calendar reminders.",
				*next.Run, audit.DayName(*next.Day), words.Time(next.OpensAt, e.Status.Zone)))
	}
	return e.Empty("Capture", "No message is left to send.", "Press Esc, and Today will show what remains.")
}

// readTalk brings the earlier exchanges up to date, when the study has changed since they were read.
func (c *Screen) readTalk(e shell.Env) shell.Effect {
	if c.talkRead == e.Status.Entries {
		return nil
	}
	c.talkRead = e.Status.Entries
	run, item := *c.next.Run, *c.next.Item
	return shell.HoldKeys(func() (capture.Conversation, error) { return capture.ConversationAt(e.Study, run, item) },
		func(talk capture.Conversation) shell.Effect {
			if c.sending() && *c.next.Run == run && *c.next.Item == item {
				c.talk = talk
				c.redraw()
			}
			return nil
		})
}

// history draws the end of the conversation so far, in at most e.Height lines.
func (c *Screen) history(e shell.Env, product, persona string) []string {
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
func (c *Screen) scrolling(e shell.Env) []shell.Action {
	if c.Draft.HasReply() {
		return shell.ScrollKeys(false, &c.preview)
	}
	return shell.MoveActions("scroll the conversation", e.Height/2, false, false, func(by int) shell.Effect {
		c.scrolledBack = max(c.scrolledBack-by, 0)
		return nil
	})
}
