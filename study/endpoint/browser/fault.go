// Package browser talks to a chat page through the user's own Chrome, Chromium or Edge, and learns a page's parts
// from a person's clicks. It hides nothing from a site, and never sends a message a second time.
package browser

import (
	"fmt"

	"memaudit/study/endpoint"
)

// Trouble sorts what can go wrong with a page. Test for one with errors.Is.
type Trouble string

func (t Trouble) Error() string { return string(t) }

// These prove that no message was sent.
const (
	NoBrowser    Trouble = "no_browser"
	ProfileInUse Trouble = "profile_in_use"
	Unreachable  Trouble = "unreachable"
	NeedsSignIn  Trouble = "needs_sign_in"
	PartMissing  Trouble = "part_missing"
	StaysBusy    Trouble = "stays_busy"
	// ChatGone is a page without the run's conversation, and ChatShared one with another run's.
	ChatGone   Trouble = "chat_gone"
	ChatShared Trouble = "chat_shared"
	// AlreadySent is a page that shows the next message, of which the study knows nothing.
	AlreadySent Trouble = "already_sent"
)

// Unanswered is the one trouble after which the message may have arrived.
const Unanswered Trouble = "unanswered"

// Fate sorts a trouble like any server's failure.
func (t Trouble) Fate() endpoint.Fate {
	switch t {
	case Unanswered:
		return endpoint.Unknown
	case Unreachable, StaysBusy:
		return endpoint.Passing
	}
	return endpoint.NeedsPerson
}

// OfThisMachine is true of a trouble that says nothing of the page, so that the next drive may simply try again.
func (t Trouble) OfThisMachine() bool { return t == NoBrowser || t == ProfileInUse }

// Fault is a trouble with its account. That quotes neither the page nor a path, since a study publishes it.
type Fault struct {
	Trouble Trouble
	Why     string
}

func (f *Fault) Error() string { return f.Why }

func (f *Fault) Unwrap() error { return f.Trouble }

func fault(trouble Trouble, format string, args ...any) error {
	return &Fault{trouble, fmt.Sprintf(format, args...)}
}

// part is a key of endpoint.Page, as messages name it.
type part struct{ key, words string }

var (
	composerPart = part{"composer", "message box"}
	sendPart     = part{"send", "send button"}
	readyPart    = part{"ready", "sign of being ready"}
	repliesPart  = part{"replies", "replies"}
	busyPart     = part{"busy", "sign of writing"}
	newChatPart  = part{"new_chat", "way to a new chat"}
)

func (p part) named(selector string) string {
	return fmt.Sprintf("the page's %s (%s: %s)", p.words, p.key, selector)
}

func (p part) missing(selector string) error {
	return fault(PartMissing, "%s could not be found", p.named(selector))
}
