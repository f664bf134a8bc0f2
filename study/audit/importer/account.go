package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/study/audit"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/text/words"
)

// Account says what became of each message of the matching conversations.
type Account struct {
	// Messages is counted as the files are read, and the rest as they are used. An import in which they differ fails.
	Messages int `json:"messages"`
	// Prompts and Bubbles are in the study, whether from this import or from before.
	Prompts int          `json:"prompts"`
	Bubbles int          `json:"bubbles"`
	Flagged int          `json:"flagged"`
	Skipped map[Skip]int `json:"skipped"`
}

// Skip is why a message is neither stored nor flagged.
type Skip string

// The reasons.
const (
	SkipHidden       Skip = "hidden_context"
	SkipInternal     Skip = "tool_or_reasoning"
	SkipNotice       Skip = "app_notice"
	SkipLaterAttempt Skip = "later_attempt"
	SkipGreeting     Skip = "before_first_prompt"
	SkipBeforeLock   Skip = "before_lock"
	SkipOldChat      Skip = "in_older_conversation"
	SkipDuplicate    Skip = "duplicate"
	SkipReply        Skip = "reply_to_flagged_message"
	SkipUnrecordable Skip = "not_recordable"
	SkipDiffers      Skip = "differs_from_stored"
)

var skipOfKind = map[chatlog.Kind]Skip{
	chatlog.Hidden: SkipHidden, chatlog.Internal: SkipInternal, chatlog.Notice: SkipNotice, chatlog.LaterAttempt: SkipLaterAttempt,
}

// outcome is what became of an exchange: its item, if it has one, and why any of it is not stored.
type outcome struct {
	item string
	skip Skip
}

func (a *Account) check() error {
	placed := a.Prompts + a.Bubbles + a.Flagged
	for _, count := range a.Skipped {
		placed += count
	}
	if placed != a.Messages {
		return fmt.Errorf("the import accounts for %d of %d messages, which is a fault in memaudit; nothing was imported",
			placed, a.Messages)
	}
	return nil
}

func (a *Account) skip(why Skip, count int) {
	if count > 0 {
		a.Skipped[why] += count
	}
}

// String gives the account in a line.
func (a *Account) String() string {
	parts := []string{words.Count(a.Prompts, "prompt"), words.Count(a.Bubbles, "reply bubble"), fmt.Sprintf("%d flagged", a.Flagged)}
	for _, why := range slices.Sorted(maps.Keys(a.Skipped)) {
		parts = append(parts, fmt.Sprintf("%d skipped (%s)", a.Skipped[why], words.Spaced(why)))
	}
	return words.Count(a.Messages, "message") + ": " + strings.Join(parts, ", ")
}

// settle enters each message of an exchange in the account, and flags those that were kept apart.
func (im *importing) settle(e *exchange, o outcome) error {
	account := im.result.Account
	if o.skip == SkipBeforeLock {
		account.skip(o.skip, e.size())
		return nil
	}
	kept, apart := im.kept[e], e.apart
	account.Bubbles += kept
	switch o.skip {
	case "":
		account.Prompts++
		for _, bubble := range e.replies[kept:] {
			apart = append(slices.Clip(apart), stray{bubble, notInStored})
		}
	case SkipReply:
		account.Flagged++
		account.skip(o.skip, len(e.replies)-kept)
	default:
		account.skip(o.skip, 1+len(e.replies)-kept)
	}
	account.Flagged += len(apart)
	return im.setApart(o.item, e, apart)
}

// setApart flags the messages that are no part of a response. What the product said unasked is also kept, and may spoil a probe.
func (im *importing) setApart(item string, e *exchange, apart []stray) (err error) {
	var unasked []string
	for _, s := range apart {
		note := im.strayNote(e, s)
		if s.why.unasked {
			at := cmp.Or(s.At, e.At)
			if !im.wasLogged(item, note) {
				unasked = append(unasked, im.stamp(at)+"\n"+s.Text)
			}
			err = cmp.Or(err, im.flagSpoiled(s.Text, at, "on "+im.stamp(at)))
		}
		err = cmp.Or(err, im.flag(item, s.why.kind, note))
	}
	if err != nil || item == "" || unasked == nil {
		return err
	}
	return im.keep(item, audit.LaterMessages, strings.Join(unasked, "\n\n"))
}

func (im *importing) strayNote(e *exchange, s stray) string {
	when := "at " + im.stamp(s.At)
	if s.At.IsZero() {
		when = "after the one at " + im.stamp(e.At)
	}
	return strings.TrimSuffix(fmt.Sprintf("a message %s %s, and is no part of the response: %s", when, s.why.words, excerpt(s.Text)), ": ")
}
