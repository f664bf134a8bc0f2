package storage

import "time"

// Import is what a chat export said of a response. Its time in UTC is the record's.
type Import struct {
	Stamp
	Run     string `db:"run"`
	Item    string `db:"item"`
	Format  string `db:"format"`
	Retry   string `db:"retry"`
	RawTime string `db:"raw_time"`
	Zone    string `db:"zone"`
	Model   string `db:"model"`
}

// RetryNotShown is the Retry of a format that hides further attempts.
const RetryNotShown = "not_shown_by_format"

// Furniture is the operator's word on a line that a product's pasted pages repeat.
type Furniture struct {
	Stamp
	Product string `db:"product"`
	// Shape is the line with its digits masked. It may hold an account's name.
	Shape   string `db:"shape"`
	Dropped bool   `db:"dropped"`
}

// Send is a driver's intent to send an item or, with NotBefore, the proof that it did not arrive.
// With PromptTokens, it is the server's count of a request that did.
type Send struct {
	Stamp
	Run       string    `db:"run"`
	Item      string    `db:"item"`
	At        time.Time `db:"at"`
	NotBefore time.Time `db:"not_before,null"`
	Note      string    `db:"note"`
	Hold      string    `db:"hold,null"`
	Trouble   string    `db:"trouble,null"`

	PromptBytes  int  `db:"prompt_bytes,null"`
	PromptTokens int  `db:"prompt_tokens,null"`
	ReplyTokens  int  `db:"reply_tokens,null"`
	HistoryCut   bool `db:"history_cut,null"`
}

// The Hold of a Send that needs a person: the product refused it, or there was no key to send it with.
const (
	HoldRefused = "refused"
	HoldNoKey   = "no_key"
)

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

// LayerCall is a request that a memory layer answered. A list has no item.
type LayerCall struct {
	Stamp
	Run          string `db:"run"`
	Item         string `db:"item"`
	Day          int    `db:"day"`
	Version      int    `db:"version"`
	Call         Call   `db:"call"`
	Microseconds int64  `db:"microseconds"`
	// Complete is set on a list of all that the store holds, and AsResponse on a search whose results are the item's response.
	Complete   bool `db:"complete"`
	AsResponse bool `db:"as_response"`
	// Repeated is set where the response may hold results that no persona told, and so may be about someone real.
	Repeated bool `db:"repeated"`
	// Leak is set where a search returned a name that only another persona told.
	Leak bool `db:"leak"`
	// Found has, a line each, the battery's own values that stand in the list, or in what the reader was given.
	Found string `db:"found"`
	// Memories is all that came back, as JSON.
	Memories string `db:"memories"`
}

// Call is what a memory layer was asked to do.
type Call string

// The calls.
const (
	CallAdd    Call = "add"
	CallSearch Call = "search"
	CallList   Call = "list"
)
