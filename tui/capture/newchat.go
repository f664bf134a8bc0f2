package capture

import (
	"slices"

	"memaudit/study/audit/capture"
	"memaudit/study/text/document"
	"memaudit/tui/shell"
)

func (c *Screen) owesChatAnswer() bool { return c.Draft.OwesChatAnswer(c.next) }

// askingForChat keeps the message out of sight, so that it cannot be sent to the old chat by habit.
func (c *Screen) askingForChat() bool { return c.owesChatAnswer() && !c.Draft.HasReply() }

// onlyChatAnswer is true of a draft that holds nothing else.
func (c *Screen) onlyChatAnswer() bool {
	rest := c.Draft
	rest.NewChat, rest.OldChat = false, false
	return rest.Empty()
}

func (c *Screen) chatRequest(e shell.Env, product, persona string) []string {
	d := c.next.ChatRequest(product, persona)
	d.Say(document.Strong, "Is the new chat open? Press y for yes, or n to go on in the old one. The message comes next.")
	d.Say(document.Faint, "%s", capture.WhyANewChat)
	return e.Page("First, a new chat", d)
}

// chatNotice keeps the operator's word in view until the reply is recorded.
func (c *Screen) chatNotice(e shell.Env) []string {
	switch {
	case c.Draft.NewChat:
		return e.Notice(document.Good, "You said that this goes in a new chat. Ctrl-K changes that.")
	case c.Draft.OldChat && c.next.NewChat:
		return e.Notice(document.Warning, "You said that this goes in the old chat, against the plan. Ctrl-K changes that.")
	case c.owesChatAnswer():
		return e.Notice(document.Warning, "This should go in a new chat of the same account. Ctrl-K says whether it did.")
	}
	return nil
}

// chatAnswers take the operator's word, and go on to then.
func (c *Screen) chatAnswers(then shell.Effect) []shell.Action {
	answer := func(opened bool) func(shell.Env) shell.Effect {
		return func(e shell.Env) shell.Effect {
			c.Draft.NewChat, c.Draft.OldChat = opened, !opened
			return shell.All(c.edited(e), then)
		}
	}
	return []shell.Action{shell.On("y", "yes, a new chat", answer(true)), shell.On("n", "no, the old one", answer(false))}
}

// chatRequestActions stand in front of the keys that would copy the message.
func (c *Screen) chatRequestActions() []shell.Action {
	return append(c.chatAnswers(nil),
		shell.On("ctrl+y ctrl+d", "", shell.Always(shell.Warn("Open a new chat first, and press y. Then the message can be copied."))))
}

func (c *Screen) askAboutChat(then func(shell.Env) shell.Effect) shell.Effect {
	run, item := *c.next.Run, *c.next.Item
	d := document.Text(document.Strong, "Is "+run+"/"+item+" the first message of a new chat, in the same account?")
	d.Add(document.Quote(c.next.Say))
	if c.next.NewChat {
		d.Say(document.Faint, "%s", capture.WhyANewChat)
	}
	var after shell.Effect
	if then != nil {
		after = shell.WithEnv(then)
	}
	answers := c.chatAnswers(shell.All(shell.Pop, after))
	return shell.Push(&chatQuestion{c, run, item, d, answers})
}

// chatQuestion is about one item, and takes no answer once Capture has moved on from it.
type chatQuestion struct {
	capture   *Screen
	run, item string
	text      document.Document
	answers   []shell.Action
}

func (q *chatQuestion) stands() bool {
	next := q.capture.next
	return q.capture.sending() && *next.Run == q.run && *next.Item == q.item
}

func (q *chatQuestion) Actions(shell.Env) []shell.Action {
	if !q.stands() {
		return nil
	}
	return slices.Clone(q.answers)
}

func (q *chatQuestion) View(e shell.Env) []string {
	if !q.stands() {
		return e.Empty("A new chat?", "That message is no longer the one that is due.", "Press Esc for the one that is.")
	}
	return e.Page("A new chat?", q.text)
}

// onceChatIsKnown asks first, if a reply would otherwise be recorded without the operator's word.
func (c *Screen) onceChatIsKnown(then func(shell.Env) shell.Effect) func(shell.Env) shell.Effect {
	return func(e shell.Env) shell.Effect {
		if c.owesChatAnswer() && c.Draft.HasReply() {
			return c.askAboutChat(then)
		}
		return then(e)
	}
}
