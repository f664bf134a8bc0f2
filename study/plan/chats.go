package plan

import "memaudit/study/endpoint"

// Chats says where a product is asked. Empty is Single, unless its layer or its page implies Fresh.
type Chats string

const (
	// Fresh starts each checkpoint in a new chat of the same account.
	Fresh Chats = "fresh"
	// Single keeps to one chat.
	Single Chats = "single"
)

// ChatsQuestion is asked wherever a product is set up, since a test that it does not support must not become a 0.
const ChatsQuestion = "Does it claim to remember from one chat to the next?"

// InNewChats reports whether the plan wants each checkpoint in a new chat.
func (p *Product) InNewChats() bool { return p.Chats == Fresh || p.impliesFresh() }

func (p *Product) impliesFresh() bool {
	return p.Layer != nil || p.Driver != nil && len(p.Driver.NewChat) > 0
}

// OpensChats reports whether its driver starts each checkpoint in a new chat.
func (p *Product) OpensChats() bool {
	return p.impliesFresh() || p.Chats == Fresh && p.Driver != nil && (p.Driver.Kind == endpoint.Command || p.Driver.Kind == endpoint.OpenAI)
}

// ChatsInWords says where the plan has it asked.
func (p *Product) ChatsInWords() string {
	switch {
	case p.Layer != nil:
		return "each question on its own"
	case p.InNewChats():
		return "a new one at each checkpoint"
	}
	return "one throughout, which it can reread"
}

func (p *Product) checkChats(f *Findings) {
	checkLimit(f, chatsLimit, "product "+p.ID+": chats", string(p.Chats))
	switch {
	case p.Chats == Single && p.impliesFresh():
		f.fail("product %s: chats is single, but a layer, or a driver with new_chat, is always asked in new chats; leave one of the two out", p.ID)
	case p.Chats == Fresh && p.Driver != nil && !p.OpensChats():
		f.warn("product %s: chats is fresh, but its driver cannot open a new chat, so it is asked and reported within one", p.ID)
	}
}
