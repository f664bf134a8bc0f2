// Package capture is the screen where responses are pasted.
package capture

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/text/words"
	"memaudit/study/today"
	"memaudit/tui/dialog"
	"memaudit/tui/shell"
	"memaudit/tui/widget"
)

// Screen is where responses are pasted.
type Screen struct {
	// wanted is the run that the operator has asked for; empty for the most urgent.
	wanted string
	// catchUp prefers an overdue item to the open checkpoint that would give it up.
	catchUp bool
	next    capture.Next
	dialog.ReplyEditor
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

func (c *Screen) Explain() string {
	return "Copy the message with Ctrl-Y and send it to the product, word for word. Paste its reply here, then press Ctrl-S.\n" +
		"Quicker: Ctrl-D copies one message after another. Send each and wait for its reply. " +
		"After the last, select the whole chat page and paste it here once.\n" +
		"If the reply came as several bubbles, paste each in turn. Keep the first reply, even a refusal: never regenerate or swipe. " +
		"If no reply came, Ctrl-E logs the item as NE (no evidence), which is never scored as zero.\n" +
		"Where a checkpoint starts in a new chat, you are first asked to open one: y says that you have, and n that you stay in the old one.\n" +
		"Otherwise letters, Enter and Tab are text on this screen. What you paste is kept even if the program is closed."
}

func (c *Screen) Begin(_ shell.Env, todo today.Todo) shell.Effect {
	c.wanted = todo.Subject
	return shell.GoTo(shell.CaptureScreen)
}

func (c *Screen) sending() bool { return c.next.Item != nil }

func (c *Screen) Refresh(e shell.Env) shell.Effect {
	if dated := c.Draft.DatedByPaste(e.Status.Now); !dated.SentAt.Equal(c.Draft.SentAt) {
		c.Draft = dated
		c.redraw()
	}
	c.zone = e.Status.Zone
	next := e.Status.NextFor(c.wanted, c.catchUp)
	sameRun := c.sending() && next.Run != nil && *next.Run == *c.next.Run
	switch {
	case sameRun && next.Item != nil && *next.Item == *c.next.Item:
		c.next = next
		return c.readTalk(e)
	case c.sending() && !c.onlyChatAnswer() && c.wanted == *c.next.Run:
		// Someone else's write must not move a pasted response to another item.
		run, item := *c.next.Run, *c.next.Item
		read := func(*shell.Task) (bool, error) { return capture.IsRecorded(e.Study, run, item) }
		return shell.FreeKeys(shell.NoBar, read, func(recorded bool) shell.Effect {
			c.overtaken = recorded && c.sending() && *c.next.Run == run && *c.next.Item == item
			return nil
		})
	}
	leave := c.keepDraft(e)
	c.next, c.Draft, c.Typed, c.overtaken = next, capture.Draft{}, false, false
	c.talk, c.talkRead, c.scrolledBack = capture.Conversation{}, 0, 0
	c.redraw()
	if !c.sending() {
		return leave
	}
	c.wanted = *next.Run
	return shell.All(leave, c.readTalk(e), shell.HoldKeys(func() (capture.Draft, error) { return capture.ReadDraft(e.Study, *next.Run, *next.Item) },
		func(draft capture.Draft) shell.Effect {
			if c.next.Item == nil || *c.next.Run != *next.Run || *c.next.Item != *next.Item {
				return nil
			}
			c.Draft, c.Typed = draft.DatedByPaste(e.Status.Now), false
			c.redraw()
			if c.onlyChatAnswer() {
				return nil
			}
			return shell.Warn("This response was pasted earlier and not recorded. Ctrl-S records it.")
		}))
}

func (c *Screen) keepDraft(e shell.Env) shell.Effect {
	if !c.unsaved {
		return nil
	}
	c.unsaved = false
	c.Draft.NotePaste(e.Status.Now)
	run, item, draft := *c.next.Run, *c.next.Item, c.Draft
	draft.Bubbles = slices.Clone(draft.Bubbles)
	return shell.FreeKeys(shell.NoBar, func(*shell.Task) (shell.Effect, error) { return nil, capture.KeepDraft(e.Study, run, item, draft) }, shell.Itself)
}

// Save keeps what was typed a moment before the console closes.
func (c *Screen) Save(e shell.Env) error {
	if !c.unsaved {
		return nil
	}
	return capture.KeepDraft(e.Study, *c.next.Run, *c.next.Item, c.Draft)
}

func (c *Screen) edited(e shell.Env) shell.Effect {
	c.unsaved = true
	defer c.redraw()
	return c.keepDraft(e)
}

func (c *Screen) Typing(shell.Env) bool { return true }

func (c *Screen) Input(e shell.Env, msg tea.Msg) shell.Effect {
	if !c.sending() {
		return shell.Warn("No message is due, so there is nothing to record. ← and → change screens.")
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		return c.takePaste(e, dialog.PastedText(paste))
	}
	switch c.TakeKey(msg.(tea.KeyPressMsg)) {
	case dialog.KeyEdited:
		c.unsaved = true
		// A burst of keys is drawn and saved once.
		return shell.AfterBurst(shell.All(shell.Do(c.redraw), shell.WithEnv(c.keepDraft)))
	case dialog.KeyStray:
		return shell.Warn("Ctrl-S records the reply.")
	default:
		return nil
	}
}

func (c *Screen) addBubble(e shell.Env, bubble []byte, method capture.Method) shell.Effect {
	if err := c.AppendBubble(bubble, method); err != nil {
		return shell.Complain(err)
	}
	if strings.TrimSpace(string(bubble)) == strings.TrimSpace(c.next.Say) {
		return shell.All(c.edited(e), shell.Warn("That is the message itself, not the reply. Ctrl-U takes it back."))
	}
	return c.edited(e)
}

func (c *Screen) Actions(e shell.Env) []shell.Action {
	replace := shell.On("ctrl+p", "replace a reply that was pasted wrongly", chooseReplacement).InHelpOnly()
	if !c.sending() {
		return []shell.Action{replace}
	}
	actions := c.copyActions()
	if c.askingForChat() {
		actions = c.chatRequestActions()
	}
	if c.Draft.HasReply() {
		actions = []shell.Action{
			shell.On("ctrl+s", "record", c.onceChatIsKnown(func(e shell.Env) shell.Effect {
				return dialog.UnlessSuspect(e, *c.next.Run, *c.next.Item, c.Draft.Bubbles, c.record(e, "", ""))
			})), actions[0].InHelpOnly(),
			shell.On("ctrl+u", "undo paste", func(shell.Env) shell.Effect {
				c.DropBubble()
				return shell.All(c.edited(e), shell.RefreshScreen)
			}),
		}
	} else {
		actions = append(actions, shell.On("ctrl+s", "record",
			func(shell.Env) shell.Effect { return shell.Complain(capture.CheckResponse(nil)) }).InHelpOnly())
		if !c.onlyChatAnswer() {
			actions = append(actions, shell.On("ctrl+u", "clear", func(shell.Env) shell.Effect {
				c.Draft, c.Typed = capture.Draft{CopiedAt: c.Draft.CopiedAt, NewChat: c.Draft.NewChat, OldChat: c.Draft.OldChat}, false
				return c.edited(e)
			}))
		}
	}
	actions = append(actions, shell.On("ctrl+e", "no reply", c.onceChatIsKnown(c.askFailure)))
	if !c.Draft.HasReply() {
		missed := shell.On("ctrl+x", "missed all", c.askMissed)
		missed.Quiet = !c.next.Late
		actions = append(actions, missed)
	}
	actions = append(actions, shell.On("ctrl+o", "attach", c.askEvidence))
	if c.next.Overdue != nil || c.catchUp && c.next.Late {
		actions = append(actions, shell.On("ctrl+l", "overdue or current", func(shell.Env) shell.Effect {
			c.catchUp = !c.catchUp
			return c.moveOn(e)
		}))
	}
	if due := e.Status.DueRuns(); len(due) > 1 {
		actions = append(actions, shell.On("ctrl+n", "next run", func(shell.Env) shell.Effect {
			c.wanted = due[(slices.Index(due, *c.next.Run)+1)%len(due)]
			return c.moveOn(e)
		}))
		choose := shell.On("ctrl+r", "choose run", func(shell.Env) shell.Effect { return dialog.OpenAccounts(e, *c.next.Run, c.switchTo) })
		if len(due) > len(e.Status.Plan.Products) {
			// Stepping through this many is slow, so the list takes the place in the footer.
			actions[len(actions)-1].Quiet = true
		} else {
			choose.Quiet = true
		}
		actions = append(actions, choose)
	}
	if c.next.Kind == audit.Probe {
		actions = append(actions,
			shell.On("ctrl+k", "say whether this message opened a new chat", func(shell.Env) shell.Effect { return c.askAboutChat(nil) }).InHelpOnly())
	}
	return append(append(actions,
		replace,
		shell.On("ctrl+f", "take the response from a file, byte for byte", c.askResponseFile).InHelpOnly(),
		shell.On("ctrl+t", "give the sending time, or a changed plan, model or setting", c.askDetails).InHelpOnly(),
	), c.scrolling(e)...)
}

func (c *Screen) switchTo(_ shell.Env, run today.RunStatus) (shell.Action, bool) {
	return shell.On("enter", "send its messages", func(e shell.Env) shell.Effect {
		c.wanted = run.Run
		return shell.All(shell.Pop, c.moveOn(e))
	}), run.Next.Item != nil
}

// moveOn leaves the item, whose draft stays on disk.
func (c *Screen) moveOn(e shell.Env) shell.Effect {
	leave := c.keepDraft(e)
	c.Draft, c.next, c.Typed = capture.Draft{}, capture.Next{}, false
	return shell.All(leave, shell.RefreshScreen)
}

func (c *Screen) record(e shell.Env, cause audit.Cause, note string) shell.Effect {
	run, item, draft := *c.next.Run, *c.next.Item, c.Draft.DatedByCopy(c.talk)
	return c.store(e, func() (capture.Receipt, error) { return draft.Store(capture.Record, e.Study, run, item, cause, note) })
}

func (c *Screen) store(e shell.Env, write func() (capture.Receipt, error)) shell.Effect {
	return shell.HoldKeys(write, func(receipt capture.Receipt) shell.Effect {
		c.Draft, c.Typed, c.unsaved = capture.Draft{}, false, false
		receipt.Cause = audit.Cause(words.Spaced(receipt.Cause))
		return announce(e, receipt.Run, receipt.Finished, receipt.Summary(), receipt.Warnings)
	})
}

// announce reports a capture. At a checkpoint's end it goes back to Today, so
// that the next paste cannot land on another product unnoticed.
func announce(e shell.Env, run string, finished *int, summary string, warnings []string) shell.Effect {
	if finished == nil {
		return shell.Finished(summary, warnings...)
	}
	done := shell.All(shell.GoTo(shell.TodayScreen), shell.ReceiptNotice(summary+" That ends "+audit.DayName(*finished)+".", warnings))
	if *finished == audit.SeedingDay {
		done = shell.All(done, dialog.Attest(e, run))
	}
	return shell.All(shell.CloseDialogs, done, shell.Reload)
}
