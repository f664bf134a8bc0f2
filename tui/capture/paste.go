package capture

import (
	"fmt"
	"time"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/tui/shell"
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
		return shell.Push(newPagePreview(c, page, preview))
	})
}
