package tui

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// capturePage is where responses are pasted. A terminal without bracketed paste
// delivers a paste as key presses, so every letter, Enter and Tab here is text.
type capturePage struct {
	// wanted is the run that the operator has asked for; empty for the most urgent.
	wanted string
	// catchUp prefers an overdue item to the open checkpoint that would give it up.
	catchUp bool
	next    capture.Next
	draft   capture.Draft
	// typed is set while keys go on the end of the last bubble.
	typed, afterReturn bool
	unsaved            bool
	preview            pager
	zone               *time.Location
}

func (c *capturePage) explain() string {
	return "Copy the message with Ctrl-Y and send it to the product, word for word. Paste its reply here, then press Ctrl-S.\n" +
		"If the reply came as several bubbles, paste each in turn. Keep the first reply, even a refusal: never regenerate or swipe. " +
		"If no reply came, Ctrl-E logs the item as NE (no evidence), which is never scored as zero.\n" +
		"Letters, Enter and Tab are text on this screen. What you paste is kept even if the program is closed."
}

func (c *capturePage) sending() bool { return c.next.Item != nil }

func (c *capturePage) hasReply() bool {
	return slices.ContainsFunc(c.draft.Bubbles, func(bubble []byte) bool { return len(bytes.TrimSpace(bubble)) > 0 })
}

func (c *capturePage) choose(e env) capture.Next {
	for _, run := range e.status.Runs {
		if run.Run != c.wanted {
			continue
		}
		if c.catchUp && run.Next.Overdue != nil {
			return *run.Next.Overdue
		}
		if run.Next.Item != nil {
			return run.Next
		}
	}
	return e.status.Next
}

func (c *capturePage) refresh(e env) effect {
	if dated := c.draft.DatedByPaste(e.status.Now); !dated.SentAt.Equal(c.draft.SentAt) {
		c.draft = dated
		c.redraw()
	}
	c.zone = e.status.Zone
	next := c.choose(e)
	sameRun := c.sending() && next.Run != nil && *next.Run == *c.next.Run
	switch {
	case sameRun && next.Item != nil && *next.Item == *c.next.Item:
		c.next = next
		return nil
	case c.sending() && !c.draft.Empty() && c.wanted == *c.next.Run:
		// Someone else's write must not move a pasted response to another item.
		return nil
	}
	leave := c.keepDraft(e)
	c.next, c.draft, c.typed = next, capture.Draft{}, false
	c.redraw()
	if !c.sending() {
		return leave
	}
	c.wanted = *next.Run
	return all(
		leave,
		load(func() (capture.Draft, error) { return capture.ReadDraft(e.study, *next.Run, *next.Item) }, func(draft capture.Draft) effect {
			if c.next.Item == nil || *c.next.Run != *next.Run || *c.next.Item != *next.Item || draft.Empty() {
				return nil
			}
			c.draft, c.typed = draft.DatedByPaste(e.status.Now), false
			c.redraw()
			return notify(document.Warning, "This response was pasted earlier and not recorded. Ctrl-S records it.")
		}),
	)
}

func (c *capturePage) keepDraft(e env) effect {
	if !c.unsaved {
		return nil
	}
	c.unsaved = false
	if !c.hasReply() {
		if c.draft.SentAt.Equal(c.draft.PastedAt) {
			c.draft.SentAt = time.Time{}
		}
		c.draft.PastedAt = time.Time{}
	} else if c.draft.PastedAt.IsZero() {
		c.draft.PastedAt = e.status.Now
	}
	run, item, draft := *c.next.Run, *c.next.Item, c.draft
	draft.Bubbles = slices.Clone(draft.Bubbles)
	return peek(func() (bool, error) { return true, capture.KeepDraft(e.study, run, item, draft) }, func(bool) effect { return nil })
}

func (c *capturePage) edited(e env) effect {
	c.unsaved = true
	defer c.redraw()
	return c.keepDraft(e)
}

func (c *capturePage) typing(env) bool { return true }

func (c *capturePage) input(e env, msg tea.Msg) effect {
	if !c.sending() {
		return notify(document.Warning, "No message is due, so there is nothing to record. ← and → change screens.")
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		// Terminals send CR for a newline.
		return c.addBubble(e, []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste.Content)), capture.Pasted)
	}
	return c.typeKey(msg.(tea.KeyPressMsg))
}

func (c *capturePage) addBubble(e env, bubble []byte, method capture.Method) effect {
	kept := c.draft.Bubbles
	if last := len(kept) - 1; c.typed && len(bytes.TrimSpace(kept[last])) == 0 {
		kept = kept[:last] // A stray Enter or Tab before the paste is no bubble.
	}
	bubbles := append(slices.Clone(kept), bubble)
	if err := cmp.Or(capture.CheckResponse([][]byte{bubble}), capture.CheckResponse(bubbles)); err != nil {
		return complain(err)
	}
	// Only a response that came wholly from files is exact.
	if len(kept) == 0 || method == capture.Pasted {
		c.draft.Method = method
	}
	c.draft.Bubbles, c.typed = bubbles, false
	if strings.TrimSpace(string(bubble)) == strings.TrimSpace(c.next.Say) {
		return all(c.edited(e), notify(document.Warning, "That is the message itself, not the reply. Ctrl-U takes it back."))
	}
	return c.edited(e)
}

func (c *capturePage) actions(e env) []action {
	if !c.sending() {
		return nil
	}
	actions := []action{on("ctrl+y", "copy message", func() effect {
		return all(
			command(tea.SetClipboard(c.next.Say)),
			notify(document.Good, "Copied. If your terminal keeps its clipboard shut, select the message with the mouse."),
		)
	})}
	if c.hasReply() {
		actions = []action{
			on("ctrl+s", "record", func() effect { return c.record(e, "", "") }), actions[0].inHelpOnly(),
			on("ctrl+u", "undo paste", func() effect {
				c.draft.Bubbles, c.typed = c.draft.Bubbles[:len(c.draft.Bubbles)-1], false
				return c.edited(e)
			}),
		}
	} else {
		actions = append(actions, on("ctrl+s", "record", func() effect { return complain(capture.CheckResponse(nil)) }).inHelpOnly())
		if !c.draft.Empty() {
			actions = append(actions, on("ctrl+u", "clear", func() effect {
				c.draft, c.typed = capture.Draft{}, false
				return c.edited(e)
			}))
		}
	}
	actions = append(actions,
		on("ctrl+e", "no reply", func() effect { return c.askFailure(e) }),
		on("ctrl+o", "attach", func() effect { return c.askEvidence(e) }))
	if c.next.Overdue != nil || c.catchUp && c.next.Late {
		actions = append(actions, on("ctrl+l", "overdue or current", func() effect {
			c.catchUp = !c.catchUp
			return c.moveOn(e)
		}))
	}
	if due := dueRuns(e); len(due) > 1 {
		actions = append(actions, on("ctrl+n", "next run", func() effect {
			c.wanted = due[(slices.Index(due, *c.next.Run)+1)%len(due)]
			return c.moveOn(e)
		}))
	}
	return append(append(actions,
		on("ctrl+f", "take the response from a file, byte for byte", func() effect { return c.askResponseFile(e) }).inHelpOnly(),
		on("ctrl+t", "give the sending time, or a changed plan, model or setting", func() effect { return c.askDetails(e) }).inHelpOnly(),
	), c.preview.actions(false)...)
}

// moveOn leaves the item, whose draft stays on disk.
func (c *capturePage) moveOn(e env) effect {
	leave := c.keepDraft(e)
	c.draft, c.next, c.typed = capture.Draft{}, capture.Next{}, false
	return all(leave, refreshScreen)
}

func dueRuns(e env) (runs []string) {
	for _, run := range e.status.Runs {
		if run.Next.Item != nil {
			runs = append(runs, run.Run)
		}
	}
	return runs
}

func (c *capturePage) record(e env, cause audit.Cause, note string) effect {
	run, item, draft := *c.next.Run, *c.next.Item, c.draft
	if cause != "" && capture.CheckResponse(draft.Bubbles) != nil {
		draft.Bubbles = nil
	}
	return write(func() (capture.Receipt, error) {
		attempt, err := draft.Attempt(run, item)
		if err != nil {
			return capture.Receipt{}, err
		}
		attempt.Cause, attempt.Note = cause, note
		receipt, err := capture.Record(e.study, attempt)
		if err == nil {
			_ = capture.KeepDraft(e.study, run, item, capture.Draft{}) // A leftover draft of a recorded item is never offered.
		}
		return receipt, err
	}, func(receipt capture.Receipt) effect {
		c.draft, c.typed, c.unsaved = capture.Draft{}, false, false
		return all(closeDialogs, announce(e, receipt))
	})
}

// announce reports a capture. At a checkpoint's end it goes back to Today, so
// that the next paste cannot land on another product unnoticed.
func announce(e env, receipt capture.Receipt) effect {
	receipt.Cause = audit.Cause(words.Spaced(receipt.Cause))
	if receipt.Finished == nil {
		return receiptNotice(receipt.Summary(), receipt.Warnings)
	}
	done := all(goTo(todayScreen, func(*todayPage) {}),
		receiptNotice(receipt.Summary()+" That ends "+audit.DayName(*receipt.Finished)+".", receipt.Warnings))
	if *receipt.Finished == audit.SeedingDay {
		return all(done, attest(e, receipt.Run))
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
