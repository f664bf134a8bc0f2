package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// capturePage is where responses are pasted.
type capturePage struct {
	// wanted is the run that the operator has asked for; empty for the most urgent.
	wanted string
	// catchUp prefers an overdue item to the open checkpoint that would give it up.
	catchUp bool
	next    capture.Next
	replyEditor
	unsaved bool
	// overtaken is set once the item has been recorded some other way, though a paste still waits for it.
	overtaken bool
	preview   widget.Pager
	zone      *time.Location

	talk capture.Conversation
	// talkRead is the ledger's length when talk was read.
	talkRead int64
	// scrolledBack counts lines up from the conversation's end.
	scrolledBack int
}

func (c *capturePage) explain() string {
	return "Copy the message with Ctrl-Y and send it to the product, word for word. Paste its reply here, then press Ctrl-S.\n" +
		"Quicker: Ctrl-D copies one message after another. Send each and wait for its reply. " +
		"After the last, select the whole chat page and paste it here once.\n" +
		"If the reply came as several bubbles, paste each in turn. Keep the first reply, even a refusal: never regenerate or swipe. " +
		"If no reply came, Ctrl-E logs the item as NE (no evidence), which is never scored as zero.\n" +
		"Letters, Enter and Tab are text on this screen. What you paste is kept even if the program is closed."
}

func (c *capturePage) sending() bool { return c.next.Item != nil }

func (c *capturePage) refresh(e env) effect {
	if dated := c.draft.DatedByPaste(e.status.Now); !dated.SentAt.Equal(c.draft.SentAt) {
		c.draft = dated
		c.redraw()
	}
	c.zone = e.status.Zone
	next := e.status.NextFor(c.wanted, c.catchUp)
	sameRun := c.sending() && next.Run != nil && *next.Run == *c.next.Run
	switch {
	case sameRun && next.Item != nil && *next.Item == *c.next.Item:
		c.next = next
		return c.readTalk(e)
	case c.sending() && !c.draft.Empty() && c.wanted == *c.next.Run:
		// Someone else's write must not move a pasted response to another item.
		run, item := *c.next.Run, *c.next.Item
		return freeKeys(func() (bool, error) { return capture.IsRecorded(e.study, run, item) }, func(recorded bool) effect {
			c.overtaken = recorded && c.sending() && *c.next.Run == run && *c.next.Item == item
			return nil
		})
	}
	leave := c.keepDraft(e)
	c.next, c.draft, c.typed, c.overtaken = next, capture.Draft{}, false, false
	c.talk, c.talkRead, c.scrolledBack = capture.Conversation{}, 0, 0
	c.redraw()
	if !c.sending() {
		return leave
	}
	c.wanted = *next.Run
	return all(leave, c.readTalk(e), holdKeys(func() (capture.Draft, error) { return capture.ReadDraft(e.study, *next.Run, *next.Item) },
		func(draft capture.Draft) effect {
			if c.next.Item == nil || *c.next.Run != *next.Run || *c.next.Item != *next.Item {
				return nil
			}
			c.draft, c.typed = draft.DatedByPaste(e.status.Now), false
			c.redraw()
			if draft.Empty() {
				return nil
			}
			return warn("This response was pasted earlier and not recorded. Ctrl-S records it.")
		}))
}

func (c *capturePage) keepDraft(e env) effect {
	if !c.unsaved {
		return nil
	}
	c.unsaved = false
	c.draft.NotePaste(e.status.Now)
	run, item, draft := *c.next.Run, *c.next.Item, c.draft
	draft.Bubbles = slices.Clone(draft.Bubbles)
	return freeKeys(func() (effect, error) { return nil, capture.KeepDraft(e.study, run, item, draft) }, itself)
}

func (c *capturePage) edited(e env) effect {
	c.unsaved = true
	defer c.redraw()
	return c.keepDraft(e)
}

func (c *capturePage) typing(env) bool { return true }

func (c *capturePage) input(e env, msg tea.Msg) effect {
	if !c.sending() {
		return warn("No message is due, so there is nothing to record. ← and → change screens.")
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		return c.takePaste(e, pastedText(paste))
	}
	return c.typeKey(msg.(tea.KeyPressMsg))
}

func (c *capturePage) addBubble(e env, bubble []byte, method capture.Method) effect {
	if err := c.appendBubble(bubble, method); err != nil {
		return complain(err)
	}
	if strings.TrimSpace(string(bubble)) == strings.TrimSpace(c.next.Say) {
		return all(c.edited(e), warn("That is the message itself, not the reply. Ctrl-U takes it back."))
	}
	return c.edited(e)
}

func (c *capturePage) actions(e env) []action {
	replace := on("ctrl+p", "replace a reply that was pasted wrongly", chooseReplacement).inHelpOnly()
	if !c.sending() {
		return []action{replace}
	}
	actions := c.copyActions()
	if c.draft.HasReply() {
		actions = []action{
			on("ctrl+s", "record", func(env) effect {
				return unlessSuspect(e, *c.next.Run, *c.next.Item, c.draft.Bubbles, c.record(e, "", ""))
			}), actions[0].inHelpOnly(),
			on("ctrl+u", "undo paste", func(env) effect {
				c.dropBubble()
				return all(c.edited(e), refreshScreen)
			}),
		}
	} else {
		actions = append(actions, on("ctrl+s", "record", func(env) effect { return complain(capture.CheckResponse(nil)) }).inHelpOnly())
		if !c.draft.Empty() {
			actions = append(actions, on("ctrl+u", "clear", func(env) effect {
				c.draft, c.typed = capture.Draft{CopiedAt: c.draft.CopiedAt}, false
				return c.edited(e)
			}))
		}
	}
	actions = append(actions, on("ctrl+e", "no reply", c.askFailure))
	if !c.draft.HasReply() {
		missed := on("ctrl+x", "missed all", c.askMissed)
		missed.quiet = !c.next.Late
		actions = append(actions, missed)
	}
	actions = append(actions, on("ctrl+o", "attach", c.askEvidence))
	if c.next.Overdue != nil || c.catchUp && c.next.Late {
		actions = append(actions, on("ctrl+l", "overdue or current", func(env) effect {
			c.catchUp = !c.catchUp
			return c.moveOn(e)
		}))
	}
	if due := e.status.DueRuns(); len(due) > 1 {
		actions = append(actions, on("ctrl+n", "next run", func(env) effect {
			c.wanted = due[(slices.Index(due, *c.next.Run)+1)%len(due)]
			return c.moveOn(e)
		}))
		choose := on("ctrl+r", "choose run", func(env) effect { return openAccounts(e, *c.next.Run, c.switchTo) })
		if len(due) > len(e.status.Plan.Products) {
			// Stepping through this many is slow, so the list takes the place in the footer.
			actions[len(actions)-1].quiet = true
		} else {
			choose.quiet = true
		}
		actions = append(actions, choose)
	}
	return append(append(actions,
		replace,
		on("ctrl+f", "take the response from a file, byte for byte", c.askResponseFile).inHelpOnly(),
		on("ctrl+t", "give the sending time, or a changed plan, model or setting", c.askDetails).inHelpOnly(),
	), c.scrolling(e)...)
}

func (c *capturePage) switchTo(_ env, run today.RunStatus) (action, bool) {
	return on("enter", "send its messages", func(e env) effect {
		c.wanted = run.Run
		return all(pop, c.moveOn(e))
	}), run.Next.Item != nil
}

// moveOn leaves the item, whose draft stays on disk.
func (c *capturePage) moveOn(e env) effect {
	leave := c.keepDraft(e)
	c.draft, c.next, c.typed = capture.Draft{}, capture.Next{}, false
	return all(leave, refreshScreen)
}

func (c *capturePage) record(e env, cause audit.Cause, note string) effect {
	run, item, draft := *c.next.Run, *c.next.Item, c.draft.DatedByCopy(c.talk)
	return holdKeys(func() (capture.Receipt, error) { return draft.Record(e.study, run, item, cause, note) },
		func(receipt capture.Receipt) effect {
			c.draft, c.typed, c.unsaved = capture.Draft{}, false, false
			return all(closeDialogs, announce(e, receipt), reload)
		})
}

// announce reports a capture. At a checkpoint's end it goes back to Today, so
// that the next paste cannot land on another product unnoticed.
func announce(e env, receipt capture.Receipt) effect {
	receipt.Cause = audit.Cause(words.Spaced(receipt.Cause))
	if receipt.Finished == nil {
		return receiptNotice(receipt.Summary(), receipt.Warnings)
	}
	return endCheckpoint(e, receipt.Run, *receipt.Finished, receipt.Summary(), receipt.Warnings)
}

func endCheckpoint(e env, run string, day int, summary string, warnings []string) effect {
	done := all(goTo(todayScreen), receiptNotice(summary+" That ends "+audit.DayName(day)+".", warnings))
	if day == audit.SeedingDay {
		return all(done, attest(e, run))
	}
	return done
}

func (c *capturePage) size() string {
	total := 0
	for _, bubble := range c.draft.Bubbles {
		total += len(bubble)
	}
	return words.Count(len(c.draft.Bubbles), "bubble") + ", " + words.Size(total)
}
