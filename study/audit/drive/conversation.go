package drive

import (
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/endpoint/browser"
	"memaudit/study/text/words"
)

// conversation is what the study knows of the chat that a run is in.
type conversation struct {
	home, address string
	// openedOn is the checkpoint at which it was opened.
	openedOn int
	// said are its latest exchanges, the last one last.
	said []exchange
	// expected is set where the page must show one of them.
	expected bool
}

type exchange struct {
	item, message, reply string
	delivered            bool
}

func (c conversation) messages() (messages []string) {
	for _, e := range c.said {
		messages = append(messages, e.message)
	}
	return messages
}

func addressIn(chats []storage.Chat, home string) string {
	if len(chats) > 0 && chats[len(chats)-1].Home == home {
		return chats[len(chats)-1].Address
	}
	return home
}

func (d *driver) conversation(run *audit.Run) (conversation, error) {
	// A few, since a kill can take the last ones from a page that saves late.
	const latest = 4
	return study.Query(d.study, func(v *study.View) (c conversation, err error) {
		chats, err := storage.All[storage.Chat](v.Reader, storage.Is("run", run.ID))
		if err != nil {
			return c, err
		}
		c.home = run.Product.Driver.PageOf(run.Script.Battery.ID)
		c.address = addressIn(chats, c.home)
		var opened int64
		fleeting := false
		for _, chat := range chats {
			fleeting = fleeting || chat.Event == storage.ChatFleeting
			if chat.Event == storage.ChatOpened {
				opened, c.openedOn = chat.Op, chat.Day
			}
		}
		records := run.Rows.Records
		for _, record := range records[max(0, len(records)-latest):] {
			step := run.Step(record.Item)
			if step == nil || record.Op < opened {
				continue
			}
			said := exchange{item: step.ID, message: step.Say, delivered: record.Delivered}
			if record.Delivered {
				response, err := v.Response(run.ID, record.Item)
				if err != nil {
					return c, err
				}
				said.message, said.reply = response.Prompt, response.Text()
				c.expected = c.expected || !fleeting && response.Method == string(capture.Driven)
			}
			c.said = append(c.said, said)
		}
		if c.expected {
			accepted, err := lossAccepted(v, run, browser.ChatGone, storage.Is("run", run.ID))
			c.expected = !accepted
			return c, err
		}
		return c, nil
	})
}

// lossAccepted reports whether a person has logged a deviation since the run was held for this loss. The run has a record.
func lossAccepted(v *study.View, run *audit.Run, loss browser.Trouble, loggedOn storage.Filter) (bool, error) {
	ofRun, latest := storage.Is("run", run.ID), run.Rows.Records[len(run.Rows.Records)-1]
	holds, err := storage.All[storage.Send](v.Reader, ofRun, storage.Is("trouble", loss), storage.After(latest.Op))
	if err != nil || len(holds) == 0 {
		return false, err
	}
	noted, err := storage.Count[storage.Deviation](v.Reader, loggedOn, storage.Is("kind", audit.Noted), storage.After(holds[0].Op))
	return noted > 0, err
}

// unrecorded gives the bubbles that are no part of the recorded replies.
func unrecorded(bubbles []string, recorded []exchange) (others []string) {
	var known string
	for _, e := range recorded {
		known += words.Squeezed(e.reply)
	}
	for _, bubble := range bubbles {
		before, after, found := strings.Cut(known, words.Squeezed(bubble))
		if found {
			known = before + after
		} else {
			others = append(others, bubble)
		}
	}
	return others
}

// keepUnasked stores what the product said after an exchange had ended, unless the run has that already.
func (d *driver) keepUnasked(op *study.Op, after exchange, text string) error {
	file, err := capture.EvidenceOf(audit.LaterMessages, []byte(text))
	if err != nil {
		return err
	}
	kept, err := storage.Count[storage.Attachment](op.Reader, storage.Is("run", d.run), storage.Is("item", after.item), storage.Is("sha256", file.SHA256))
	if err != nil || kept > 0 {
		return err
	}
	d.note("the product said more after %s, which is kept apart and flagged", after.item)
	op.Log("deviation", d.run+"/"+after.item)
	const note = "the product said more after this exchange had ended; that is kept as evidence, and is not scored"
	if err := op.Deviate(d.run, after.item, audit.KeptApart, note); err != nil {
		return err
	}
	if err := capture.Attach(op, d.run, after.item, []capture.Evidence{file}); err != nil {
		return err
	}
	return flagAnswered(op, d.run, text, "after "+after.item)
}

// keepGreeting stores a new chat's opening words only where they hold an answer, since most products greet everyone alike.
func keepGreeting(op *study.Op, m *message, bubbles []string) error {
	text := m.conn.Keys.Redact(strings.Join(bubbles, capture.BubbleBreak))
	answered := m.run.SpoiledBy(text, time.Time{})
	if len(answered) == 0 {
		return nil
	}
	file, err := capture.EvidenceOf(audit.Greeting, []byte(text))
	if err != nil {
		return err
	}
	if err := capture.Attach(op, m.run.ID, answered[0].ID, []capture.Evidence{file}); err != nil {
		return err
	}
	return flagAnswered(op, m.run.ID, text, "as the chat of "+audit.DayName(m.day)+" opened")
}

func flagAnswered(op *study.Op, runID, text, when string) error {
	run, err := op.Run(runID)
	if err != nil {
		return err
	}
	for _, step := range run.SpoiledBy(text, time.Time{}) {
		if err := op.Deviate(runID, step.ID, audit.Coached, audit.SpoiledNote(when)); err != nil {
			return err
		}
	}
	return nil
}
