package endpoint

import (
	"cmp"
	"strings"

	"memaudit/study/text/document"
	"memaudit/study/text/span"
)

// Page names the parts of a chat page by CSS selectors. Teaching finds them, so that nobody need write one.
type Page struct {
	// Composer is the box in which a message is typed.
	Composer string `yaml:"composer,omitempty" json:"composer,omitempty"`
	// Send is the button to click, where Enter does not send.
	Send string `yaml:"send,omitempty" json:"send,omitempty"`
	// Ready must all be visible before anything is typed.
	Ready []string `yaml:"ready,omitempty,flow" json:"ready,omitempty"`
	// Replies matches the text of each of the product's bubbles.
	Replies string `yaml:"replies,omitempty" json:"replies,omitempty"`
	// Busy is visible while the product writes.
	Busy string `yaml:"busy,omitempty" json:"busy,omitempty"`
	// Still is how long a reply must stay the same to count as whole.
	Still span.Span `yaml:"still,omitempty" json:"still,omitempty"`
	// NewChat is clicked, in order, at each checkpoint.
	NewChat []string `yaml:"new_chat,omitempty,flow" json:"new_chat,omitempty"`
}

// Fields lays the parts out for reading.
func (p Page) Fields() document.Fields {
	if p.Composer == "" {
		return document.Fields{{Label: "Its parts", Value: "not taught yet", Tone: document.Warning}}
	}
	return document.Fields{
		{Label: "Message box", Value: p.Composer},
		{Label: "Sent by", Value: cmp.Or(p.Send, "Enter")},
		{Label: "Ready with", Value: strings.Join(p.Ready, " and ")},
		{Label: "Replies", Value: p.Replies},
		{Label: "Writing with", Value: p.Busy},
		{Label: "Whole after", Value: string(p.Still)},
		{Label: "New chat", Value: cmp.Or(strings.Join(p.NewChat, ", then "), "none: it stays in one chat")},
	}
}

// Permission is why a coordinator may automate a product's page. It is published with the plan.
type Permission string

// The grounds.
const (
	Own        Permission = "own"
	Written    Permission = "written"
	TermsAllow Permission = "terms_allow"
)

// Permissions lists the grounds.
var Permissions = []Permission{Own, Written, TermsAllow}

// Meaning gives the ground in words.
func (p Permission) Meaning() string {
	switch p {
	case Own:
		return "we run the product ourselves"
	case Written:
		return "its maker has agreed in writing"
	case TermsAllow:
		return "its terms allow automation"
	}
	return ""
}

// TermsWarning is said wherever someone chooses to drive a page.
const TermsWarning = "Several products' terms forbid automation: ChatGPT's, Claude's and Replika's did when last read. " +
	"Paste their replies by hand instead."
