// Package endpoint describes, checks and reaches a server or a program that the user has named. It says what a
// failure proves and whom it concerns, and keeps keys out of what comes back. Whether to ask again is for its caller to decide.
package endpoint

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memaudit/study/text/span"
)

// Endpoint is a plan's account of how to reach a product, a memory layer, a reader, a grader or a forecaster. Its Role says which keys apply.
// The plan is published, so it names the variable that holds a key, and never the key.
//
// Lock hashes depend on the order of these fields, and on an unset one being left out.
type Endpoint struct {
	Kind Kind `yaml:"kind" json:"kind"`
	// URL is the service's address without the path. There is no default.
	URL     string `yaml:"url,omitempty" json:"url,omitempty"`
	Model   string `yaml:"model,omitempty" json:"model,omitempty"`
	Account `yaml:",inline"`
	// Accounts gives each battery its own, since every run needs a fresh one.
	Accounts []BatteryAccount `yaml:"accounts,omitempty" json:"accounts,omitempty"`
	// NeedsIDs holds the lock back until every run has an id, for a kind that could do without.
	NeedsIDs bool `yaml:"needs_ids,omitempty" json:"needs_ids,omitempty"`
	// History is what an OpenAI-compatible server is shown: all of the run so far, or none.
	History string `yaml:"history,omitempty" json:"history,omitempty"`
	// SendUser names each run's account to an OpenAI-compatible server, so that a memory layer can keep them apart.
	SendUser bool     `yaml:"send_user,omitempty" json:"send_user,omitempty"`
	Command  []string `yaml:"command,omitempty,flow" json:"command,omitempty"`
	// Concurrency is how many requests run at once.
	Concurrency int       `yaml:"concurrency,omitempty" json:"concurrency,omitempty"`
	Timeout     span.Span `yaml:"timeout,omitempty" json:"timeout,omitempty"`
	// Prompt is written out in the plan, so that the lock freezes it and a later release cannot change it.
	Prompt string `yaml:"prompt,omitempty" json:"prompt,omitempty"`

	Permission Permission `yaml:"permission,omitempty" json:"permission,omitempty"`
	Page       `yaml:",inline"`
}

// Account is the companion to talk to, and the environment variable with its key.
type Account struct {
	ID     string `yaml:"id,omitempty" json:"id,omitempty"`
	KeyEnv string `yaml:"key_env,omitempty" json:"key_env,omitempty"`
}

// BatteryAccount is the account of one run.
type BatteryAccount struct {
	Battery string `yaml:"battery" json:"battery"`
	Account `yaml:",inline"`
	// URL is the account's own chat page, where each has one.
	URL string `yaml:"url,omitempty" json:"url,omitempty"`
}

// Kind is a form of API.
type Kind string

// The kinds.
const (
	Nomi     Kind = "nomi"
	Kindroid Kind = "kindroid"
	Letta    Kind = "letta"
	OpenAI   Kind = "openai"
	Command  Kind = "command"
	Match    Kind = "match"
	Browser  Kind = "browser"

	Mem0      Kind = "mem0"
	Hindsight Kind = "hindsight"
)

// The values of History.
const (
	AllHistory = "all"
	NoHistory  = "none"
)

// AccountFor gives a run's account.
func (e *Endpoint) AccountFor(battery string) Account {
	at := slices.IndexFunc(e.Accounts, func(a BatteryAccount) bool { return a.Battery == battery })
	if at < 0 {
		return e.Account
	}
	own := e.Accounts[at].Account
	own.ID = cmp.Or(own.ID, e.ID)
	own.KeyEnv = cmp.Or(own.KeyEnv, e.KeyEnv)
	return own
}

// PageOf gives the address of a run's chat page.
func (e *Endpoint) PageOf(battery string) string {
	for _, account := range e.Accounts {
		if account.Battery == battery && account.URL != "" {
			return account.URL
		}
	}
	return e.URL
}

// KeyVariables names every environment variable that holds one of its keys. A nil Endpoint has none.
func (e *Endpoint) KeyVariables() []string {
	if e == nil {
		return nil
	}
	names := []string{e.KeyEnv}
	for _, account := range e.Accounts {
		names = append(names, account.KeyEnv)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Addresses lists its own url and those of its accounts.
func (e *Endpoint) Addresses() []string {
	addresses := []string{e.URL}
	for _, account := range e.Accounts {
		addresses = append(addresses, account.URL)
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
}

// Disarm clears the program, every address and every key's name, and lists the keys that had any.
func (e *Endpoint) Disarm() (cleared []Field) {
	if len(e.Command) > 0 {
		cleared = append(cleared, FieldCommand)
	}
	if len(e.Addresses()) > 0 {
		cleared = append(cleared, FieldURL)
	}
	if len(e.KeyVariables()) > 0 {
		cleared = append(cleared, FieldKeyEnv)
	}
	e.Command, e.URL, e.KeyEnv = nil, "", ""
	for i := range e.Accounts {
		e.Accounts[i].URL, e.Accounts[i].KeyEnv = "", ""
	}
	return cleared
}

// Forgets reports whether a product keeps nothing of a message, so that hearing one twice cannot help it.
func (e *Endpoint) Forgets() bool { return e.Kind == OpenAI && e.History == AllHistory && !e.SendUser }

// Patience is how long to wait for one reply.
func (e *Endpoint) Patience() time.Duration { return cmp.Or(e.Timeout.Duration(), 2*time.Minute) }

// AtOnce is how many requests may run together. A program may not bear a second copy of itself, so it gets one unless told.
func (e *Endpoint) AtOnce() int {
	const forAModel = 8
	if e.Kind == OpenAI {
		return cmp.Or(e.Concurrency, forAModel)
	}
	return cmp.Or(e.Concurrency, 1)
}

// AnswersAs reports whether two endpoints answer alike. Where one is reached, with which key and how patiently, does not matter.
func (e *Endpoint) AnswersAs(other *Endpoint) bool {
	if e == nil || other == nil {
		return false
	}
	return e.Kind == other.Kind && e.Model == other.Model && e.Prompt == other.Prompt && slices.Equal(e.Command, other.Command)
}

// String says who is asked; a nil Endpoint is nobody.
func (e *Endpoint) String() string {
	switch {
	case e == nil:
		return ""
	case e.Kind == Match:
		return "whole-word matching"
	case e.Kind == Command:
		shown := slices.Clone(e.Command)
		for i, word := range shown {
			if strings.Contains(word, " ") {
				shown[i] = `"` + word + `"`
			}
		}
		return "the command " + strings.Join(shown, " ")
	case e.Kind == Browser:
		return "its chat page, in a browser (" + e.Permission.Meaning() + ")"
	case e.Model != "":
		return "the model " + e.Model + " at " + e.URL
	}
	return string(e.Kind) + " at " + e.URL
}
