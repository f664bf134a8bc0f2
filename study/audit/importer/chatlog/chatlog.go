// Package chatlog reads the chat exports of companion products into one form.
// It knows formats, and nothing of a study.
package chatlog

import (
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
)

// Format is a kind of export.
type Format string

// The formats, by the names that --format takes.
const (
	ChatGPT     Format = "chatgpt"
	Claude      Format = "claude"
	SillyTavern Format = "sillytavern"
	Llama       Format = "llama"
	CharacterAI Format = "characterai"
	WhatsApp    Format = "whatsapp"
	Telegram    Format = "telegram"
	Table       Format = "table"
	// Transcript is the text of a chat page. It is never detected, and only a script can split it.
	Transcript Format = "transcript"
)

// format is all that the program knows of a Format.
type format struct {
	name    Format
	product string
	// A JSON export is known by its first record, which has all the keys of one of its marks.
	marks []string
	read  func(*reading, *records) error
}

var formats = []format{
	{ChatGPT, "ChatGPT", []string{"mapping"}, (*reading).chatGPT},
	{Claude, "Claude", []string{"chat_messages"}, (*reading).claude},
	{CharacterAI, "Character.AI", []string{"turns", "candidates"}, (*reading).characterAI},
	{Llama, "llama.cpp", []string{"conv messages"}, (*reading).llama},
	{Telegram, "Telegram", []string{"messages type", "chats.list"}, (*reading).telegram},
	{SillyTavern, "SillyTavern", []string{"chat_metadata", "character_name", "mes"}, (*reading).sillyTavern},
	{name: WhatsApp, product: "WhatsApp"},
	{name: Table, product: "a table"},
}

// Formats lists them for people: by the names that --format takes, and by their products.
func Formats() (names, products string) {
	for _, f := range formats {
		names, products = names+", "+string(f.name), products+", "+f.product
	}
	return names[2:] + ", " + string(Transcript), products[2:]
}

// Options settle what a file leaves open.
type Options struct {
	// Format is empty to detect it from the content.
	Format    Format
	DateOrder table.DateOrder
	Encoding  input.Encoding
	// Zone is for times that carry none. Without it, such a file is refused.
	Zone     *time.Location
	Progress func(done float64)
}

// Conversation is one chat, with its branches laid end to end: each message of
// the user, on whichever branch, is followed by the first attempt at its reply.
// It holds every message of the export. Those that are no turn may stand anywhere.
type Conversation struct {
	Format   Format
	Messages []Message
	// Timeless is set where the times are those of the export, and show no delay.
	Timeless bool
}

// Role is who wrote a message.
type Role int

// Formats that only name their speakers give Unknown.
const (
	Unknown Role = iota
	User
	Companion
)

// Retry is what an export shows of further attempts at a reply.
type Retry string

// The three cases.
const (
	RetrySeen     Retry = "seen"
	NoRetrySeen   Retry = "none_seen"
	RetryNotShown Retry = "not_shown_by_format"
)

// Message is one bubble.
type Message struct {
	Kind    Kind
	Role    Role
	Speaker string
	Text    string
	// Shown is the text as its reader saw it, where the export adds markup.
	Shown string
	// Unattributed is set where the export does not tell which side sent it, and Partial where a part was not understood.
	Unattributed, Partial bool

	// At is zero where the export has no time. RawTime is the time as written,
	// Zone the zone that it was read in, and Precision its smallest unit.
	At        time.Time
	RawTime   string
	Zone      string
	Precision time.Duration

	// Edited is set on each version of a message that was edited.
	Edited bool
	// Whole is set on a reply that the product always sends as one message, so that any which follows was not asked for.
	Whole bool
	// Retry, Cut, Model and Memory concern a reply. Cut means that it was
	// interrupted; Memory is what the product wrote to its memory on the way.
	Retry  Retry
	Cut    bool
	Model  string
	Memory []string
}

// Summary counts what a file held.
type Summary struct {
	Format        Format `json:"format"`
	Conversations int    `json:"conversations"`
	Messages      int    `json:"messages"`
}

// StartsWithItsChat reports whether the format exports each chat from its first message. Any other may show only the end of a long one.
func (f Format) StartsWithItsChat() bool {
	return f == ChatGPT || f == Claude || f == SillyTavern || f == CharacterAI || f == Llama
}
