package drive

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
)

const (
	// historyTime is how long a page may take to show a conversation that it is known to keep, and
	// reloadTime how long to show one before it is taken to keep none.
	historyTime = 30 * time.Second
	reloadTime  = 5 * time.Second
)

// visit is a run's chat page while it is open.
type visit struct {
	*browser.Chat
	// home is the account's address in the plan.
	home string
	// typed is the message that is in the page's box.
	typed *message
	// answered is the latest message of this visit that got its reply.
	answered *message
	// met ends a first contact. It may be called any number of times.
	met func()
}

func (v *visit) holds(m *message) bool {
	return v != nil && v.typed != nil && v.typed.item == m.item && v.typed.text == m.text
}

// typeOnPage does all that comes before an intent. A failure leaves the item open.
func (d *driver) typeOnPage(ctx context.Context, m *message) error {
	err := d.ready(ctx, m)
	if ctx.Err() != nil {
		return errStop
	}
	if fault, ok := errors.AsType[*browser.Fault](err); ok {
		return d.keepFault(m, fault)
	}
	return err
}

func (d *driver) ready(ctx context.Context, m *message) error {
	if d.visit == nil {
		if err := d.openPage(ctx, m); err != nil {
			return err
		}
	}
	c, err := d.conversation(m.run)
	if err != nil {
		return err
	}
	if m.day != audit.SeedingDay && m.day != c.openedOn && len(m.conn.NewChat) > 0 {
		if err := d.newChat(ctx, m, c); err != nil {
			return err
		}
		c.said = nil
	}
	if err := d.visit.Type(ctx, m.text); err != nil {
		return err
	}
	d.visit.typed = m
	_, err = d.readAgain(ctx, m, c)
	return err
}

func (d *driver) openPage(ctx context.Context, m *message) error {
	c, err := d.conversation(m.run)
	if err != nil {
		return err
	}
	met := func() {}
	if len(m.run.Rows.Records) == 0 {
		d.firstContact.Lock()
		met = sync.OnceFunc(d.firstContact.Unlock)
	}
	chat, err := browser.Visit(ctx, profileOf(d.study, m.run.ID), c.address, m.conn.Page, m.conn.Limit)
	if err != nil {
		met()
		return err
	}
	d.visit = &visit{Chat: chat, home: c.home, met: met}
	found := true
	if c.expected {
		shown, err := chat.AwaitConversation(ctx, c.messages(), historyTime)
		if err != nil {
			return err
		}
		found = shown.Last() >= 0
	}
	if err := d.refuseStrangers(ctx, m); err != nil || found {
		return err
	}
	return &browser.Fault{Trouble: browser.ChatGone, Why: "the page does not show this run's conversation, so it may be in another account or none"}
}

func (d *driver) newChat(ctx context.Context, m *message, c conversation) error {
	shown, err := d.readAgain(ctx, m, c)
	if err != nil {
		return err
	}
	var latest []string
	if at := shown.Last(); at >= 0 {
		latest = []string{c.said[at].message}
	}
	if err := d.visit.NewChat(ctx, latest); err != nil {
		return err
	}
	opened, err := d.visit.Shows(ctx, nil)
	if err != nil {
		return err
	}
	return d.study.Do(func(op *study.Op) error {
		op.Log("new chat", m.run.ID+", "+audit.DayName(m.day))
		return cmp.Or(op.Tx.Add(d.chatRow(m, storage.ChatOpened, opened.Address)), keepGreeting(op, m, opened.After))
	})
}

func (d *driver) chatRow(m *message, event storage.ChatEvent, address string) *storage.Chat {
	return &storage.Chat{Run: d.run, Day: m.day, Event: event, Home: d.visit.home, Address: address}
}

// readAgain keeps apart whatever the product has said since its last reply was recorded.
func (d *driver) readAgain(ctx context.Context, m *message, c conversation) (browser.Shown, error) {
	shown, err := d.visit.Shows(ctx, c.messages())
	at := shown.Last()
	if err != nil || at < 0 {
		return shown, err
	}
	later := unrecorded(shown.After, c.said[at:])
	if len(later) == 0 {
		return shown, nil
	}
	text := m.conn.Keys.Redact(strings.Join(later, "\n\n"))
	return shown, d.study.Do(func(op *study.Op) error { return d.keepUnasked(op, c.said[at], text) })
}

// sendOnPage sends the message whose intent has just been written.
func (d *driver) sendOnPage(ctx context.Context, m *message) (delivered bool, _ error) {
	v := d.visit
	v.typed = nil
	defer v.met()
	// The first reply shows whether the product adds bubbles late, and after the last nobody would see one.
	shown, err := v.Send(ctx, m.text, v.answered == nil || m.endsDay)
	fault, _ := errors.AsType[*browser.Fault](err)
	if fault != nil && fault.Trouble.Fate().Proof == endpoint.NothingArrived {
		return false, d.keepFault(m, fault)
	}
	var answer reply
	if fault != nil {
		cause := audit.Outage
		if shown.Changed != nil {
			cause = audit.CaptureLost // The product may well have answered.
		}
		answer.unfinished, err = strings.Join(shown.Bubbles, "\n\n"), failure{cause, fault.Why}
	} else {
		answer.bubbles, v.answered = shown.Bubbles, m
	}
	if fault == nil && shown.Cut != "" {
		answer.doubts = []string{shown.Cut + ", so the reply may be only a part"}
	}
	if m.run.Step(m.item).Probe != nil {
		var failed error
		if answer.screenshot, failed = v.Screenshot(ctx); failed != nil && fault == nil {
			d.note("%s has no screenshot, since the browser gave none", m.item)
		}
	}
	// The address goes first: without it, a kill would leave a recorded reply in a chat that cannot be found.
	errAddress := d.keepAddress(ctx, m)
	delivered, err = d.settle(m, answer, err)
	if changed, ok := errors.AsType[*browser.Fault](shown.Changed); ok && ignoreStop(err) == nil {
		err = d.keepFault(&message{run: m.run, conn: m.conn}, changed)
	}
	return delivered, cmp.Or(ignoreStop(err), errAddress, err)
}

// keepAddress notes where the page is, if it shows the message there. Some pages give a chat its address with its first message.
func (d *driver) keepAddress(ctx context.Context, m *message) error {
	shown, err := d.visit.Shows(ctx, []string{m.text})
	if err != nil || shown.Last() < 0 && d.visit.answered != m {
		return nil
	}
	return d.study.Do(func(op *study.Op) error {
		chats, err := storage.All[storage.Chat](op.Reader, storage.Is("run", d.run))
		if err != nil || addressIn(chats, d.visit.home) == shown.Address {
			return err
		}
		op.Log("chat address", d.run)
		return op.Tx.Add(d.chatRow(m, storage.ChatMoved, shown.Address))
	})
}

// keepFault stores why nothing could be sent. The page is closed, so that what was typed cannot leave later.
func (d *driver) keepFault(m *message, fault *browser.Fault) error {
	if d.visit != nil {
		d.visit.answered = nil
		d.closePage()
	}
	failed := &endpoint.Error{Fate: fault.Trouble.Fate(), Wait: endpoint.DefaultWait}
	if err := d.keepRefusal(m, failed, fault.Why, fault.Trouble); err != nil {
		return err
	}
	switch {
	case fault.Trouble.OfThisMachine():
		d.problem("nothing was sent, since %s; %s", fault.Why, d.remedy(m.run, fault.Trouble))
	case failed.Fate == endpoint.NeedsPerson:
		d.problem("held, since %s; %s", fault.Why, d.remedy(m.run, fault.Trouble))
	default:
		return nil
	}
	return errStop
}

func (d *driver) closePage() {
	d.visit.Close()
	d.visit.met()
	d.visit = nil
}

// leavePage closes the page, if it is open. The first time, it learns whether the page keeps a conversation.
func (d *driver) leavePage(ctx context.Context) error {
	if d.visit == nil {
		return nil
	}
	defer d.closePage()
	m := d.visit.answered
	if m == nil {
		return nil
	}
	chats, err := rowsOf[storage.Chat](d.study, storage.Is("run", d.run))
	known := func(c storage.Chat) bool { return c.Event == storage.ChatLasts || c.Event == storage.ChatFleeting }
	if err != nil || slices.ContainsFunc(chats, known) {
		return err
	}
	address := addressIn(chats, d.visit.home)
	if d.visit.Load(ctx, address) != nil {
		return nil // The next visit meets the same trouble, and tells of it.
	}
	shown, err := d.visit.AwaitConversation(ctx, []string{m.text}, reloadTime)
	if err != nil || ctx.Err() != nil {
		return nil
	}
	event := storage.ChatLasts
	if shown.Last() < 0 {
		event = storage.ChatFleeting
	}
	return d.study.Do(func(op *study.Op) error {
		op.Log("chat address", d.run)
		return op.Tx.Add(d.chatRow(m, event, address))
	})
}
