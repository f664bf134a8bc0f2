package storage

// Chat is something learnt of the conversation that a run has on a chat page.
type Chat struct {
	Stamp
	Run   string    `db:"run"`
	Day   int       `db:"day"`
	Event ChatEvent `db:"event"`
	// Address is where the conversation is. It holds only while Home is the account's address in the plan.
	Home    string `db:"home"`
	Address string `db:"address"`
}

// ChatEvent is what a Chat row tells.
type ChatEvent string

// The events.
const (
	ChatOpened ChatEvent = "new_chat"
	ChatMoved  ChatEvent = "moved"
	// One of these two says whether the page, loaded again, still shows the conversation.
	ChatLasts    ChatEvent = "lasts"
	ChatFleeting ChatEvent = "fleeting"
)
