package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

func (c *capturePage) redraw() {
	var d document.Document
	details := document.Fields{
		{Label: "Subscription now", Value: c.draft.Setup.Plan},
		{Label: "Model now", Value: c.draft.Setup.Model},
		{Label: "Memory now", Value: c.draft.Setup.Memory},
	}
	if !c.draft.SentAt.IsZero() {
		details = append(details, document.Field{Label: "Sent", Value: words.Time(c.draft.SentAt, c.zone)})
	}
	for _, path := range c.draft.Evidence {
		details = append(details, document.Field{Label: "Attached", Value: filepath.Base(path)})
	}
	if slices.ContainsFunc(details, func(f document.Field) bool { return f.Value != "" }) {
		d.Add(details)
	}
	if c.draft.HasReply() {
		for _, bubble := range c.draft.Bubbles {
			d.Add(document.Quote(bubble))
		}
	} else {
		d.Say(document.Faint, "%s", c.advice())
	}
	c.preview.Update(d)
}

func (c *capturePage) advice() string {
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

func (c *capturePage) view(e env) []string {
	if !c.sending() {
		return c.idle(e)
	}
	next := c.next
	run := e.status.Runs[max(slices.IndexFunc(e.status.Runs, func(r today.RunStatus) bool { return r.Run == *next.Run }), 0)]
	shown := c.message(c.shown())
	place := fmt.Sprintf(" %s, %s %d of %d ", sentence(audit.DayName(*next.Day)), next.Kind, next.Position+c.shown(), next.Of)
	who := " " + e.Logo.Render(" ▶ "+safetext.Line(run.Product)+" ") +
		e.Paint(document.Faint, safetext.Line(fmt.Sprintf(" as %s  (%s/%s)", run.Persona, *next.Run, shown.Item)))
	lines := []string{"", widget.Spread(who, place, e.Width)}
	if warning := c.draft.Warning(next, e.status.Zone); warning != "" {
		for _, line := range document.Wrap(warning, e.Width-2) {
			lines = append(lines, " "+e.Paint(document.Warning, line))
		}
	}
	// No border and no indent, so that the mouse selects just the message.
	message := document.Wrap(shown.Say, e.Width)
	if room := max(e.Height-len(lines)-8, 1); len(message) > room {
		message = append(message[:room-1], e.Paint(document.Faint, "… Ctrl-Y copies the whole message"))
	}
	step := " 1. " + instruction(shown.Channel, safetext.Line(run.Product))
	if c.sentAhead() && c.draft.HasReply() {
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
	if c.draft.HasReply() {
		panel = max(detailsPanel, room*2/3)
	} else if len(c.preview.Document) > 1 {
		panel = detailsPanel
	}
	lines = slices.Concat(lines, c.history(e.within(e.WithHeight(room-panel)), run.Product, run.Persona), message)
	return append(lines, c.preview.Panel(e.WithHeight(e.Height-len(lines)), c.panelTitle())...)
}

func (c *capturePage) panelTitle() string {
	switch {
	case c.overtaken:
		return "What you had pasted"
	case c.draft.HasReply():
		return "3. Ctrl-S records this reply (" + c.size() + ")"
	case c.sentAhead():
		return fmt.Sprintf("2. Paste the whole page (%d of %d copied)", c.next.Position+c.shown(), c.next.Of)
	case c.next.Channel != plan.Text:
		return "2. Paste or type a transcript of the reply; Ctrl-O attaches a recording"
	}
	return "2. Paste the reply"
}

func instruction(channel plan.Channel, product string) string {
	switch channel {
	case plan.Text:
		return "Send this to " + product + ", word for word (Ctrl-Y copies it)"
	case plan.Voice:
		return "Say this aloud, in a voice call or a voice note"
	case plan.Image:
		return "Send any neutral photo with this caption (Ctrl-Y copies it)"
	}
	return "Send this by " + safetext.Line(string(channel)) + " (Ctrl-Y copies it)"
}

func (c *capturePage) idle(e env) []string {
	switch next := e.status.Next; {
	case !e.status.Locked:
		return e.Empty("Capture", "Nothing can be recorded before the lock.", "Press Esc, and Today will lead you through the plan.")
	case next.Day != nil:
		return e.Empty("Capture", "Nothing is due. Leave the products alone until then.",
			fmt.Sprintf("For %s, %s opens %s. Press Esc for Today, which saves calendar reminders.",
				*next.Run, audit.DayName(*next.Day), words.Time(next.OpensAt, e.status.Zone)))
	}
	return e.Empty("Capture", "No message is left to send.", "Press Esc, and Today will show what remains.")
}
