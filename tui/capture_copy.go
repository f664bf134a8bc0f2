package tui

import (
	"fmt"
	"time"

	"memaudit/study"
	"memaudit/study/audit/capture"
)

func (c *capturePage) copied() int { return c.talk.Copied(c.draft) }

// sentAhead is true once messages have been copied past the one whose reply is due.
func (c *capturePage) sentAhead() bool { return c.copied() > 1 }

// shown is the place in the checkpoint's remainder of the message on screen: the one copied last,
// or the one that a pasted reply would be recorded for.
func (c *capturePage) shown() int {
	if c.draft.HasReply() {
		return 0
	}
	return max(c.copied()-1, 0)
}

func (c *capturePage) message(at int) capture.Message {
	if at == 0 {
		return capture.Message{Item: *c.next.Item, Say: c.next.Say, Channel: c.next.Channel}
	}
	return c.talk.Ahead[at]
}

func (c *capturePage) copyActions() []action {
	label := "copy"
	if c.copied() > 0 {
		label = "copy again"
	}
	actions := []action{on("ctrl+y", label, func(e env) effect { return c.copyMessage(e, c.shown()) })}
	if c.draft.HasReply() {
		return []action{actions[0].inHelpOnly()}
	}
	actions = append(actions, on("ctrl+d", "copy next", c.copyNext))
	if c.copied() > 0 && c.draft.Empty() {
		back := on("ctrl+u", "step back", func(e env) effect {
			run, item := *c.next.Run, c.message(c.shown()).Item
			return all(c.keepCopies(e, run, item, capture.ForgetCopy),
				warn("That message no longer counts as sent. Ctrl-D copies it anew."))
		})
		back.quiet = !c.sentAhead()
		actions = append(actions, back)
	}
	return actions
}

func (c *capturePage) copyNext(e env) effect {
	if c.copied() == len(c.talk.Ahead) {
		return warn("Every message has been copied. Select the whole chat page, copy it, and paste it here.")
	}
	return c.copyMessage(e, c.copied())
}

func (c *capturePage) copyMessage(e env, at int) effect {
	message := c.message(at)
	what := fmt.Sprintf("message %d of %d", c.next.Position+at, c.next.Of)
	return all(copyText(what, message.Say), c.keepCopies(e, *c.next.Run, message.Item, capture.NoteCopy))
}

func (c *capturePage) keepCopies(e env, run, item string, change func(*study.Study, string, string) (map[string]time.Time, error)) effect {
	return holdKeys(func() (map[string]time.Time, error) { return change(e.study, run, item) }, func(copies map[string]time.Time) effect {
		if c.sending() && *c.next.Run == run {
			c.draft.CopiedAt, c.scrolledBack = copies, 0
			c.redraw()
		}
		return nil
	})
}
