package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

func (im *importing) record(step *audit.Step, e *exchange, later []exchange) error {
	sentAt := im.sentAt(e)
	if day := im.checkpoint(step, sentAt); step.Open() && day.State == audit.Upcoming {
		im.skip(step.ID, "too early")
		return im.flag(step.ID, audit.SentEarly, im.earlyNote(e))
	}
	if len(e.replies) == 0 && e.last {
		im.skip(step.ID, "the export ends before any reply in words")
		return nil
	}
	im.met[step.ID] = true
	if err := im.fillGap(step, sentAt); err != nil {
		return err
	}
	attempt, answered, err := im.attempt(step, e, later)
	if err != nil {
		return err
	}
	attempt.SentAt = sentAt
	if ok, err := im.store(attempt); !ok {
		// The item is still to be met, should the chat send it again in its place.
		im.met[step.ID], im.refused[step.ID] = false, append(im.refused[step.ID], e)
		return err
	}
	im.kept[answered] = len(attempt.Bubbles)
	for _, earlier := range im.refused[step.ID] {
		err = cmp.Or(err, im.flag(step.ID, audit.Retry, im.refusedNote(earlier)))
	}
	if err != nil || len(attempt.Bubbles) == 0 {
		return err
	}
	return im.describe(step.ID, e, answered)
}

// sentAt allows for a format that drops the seconds, which can put a message
// just before the lock or the item that it really followed.
func (im *importing) sentAt(e *exchange) time.Time {
	floor := im.run.Protocol.Versions[0].At
	if n := len(im.run.Rows.Records); n > 0 {
		floor = im.run.Rows.Records[n-1].SentAt
	}
	if e.At.Before(floor) && floor.Sub(e.At) < e.Precision {
		return floor
	}
	return e.At
}

// store records a capture. What the protocol refuses is skipped, with its reason.
func (im *importing) store(attempt capture.Attempt) (bool, error) {
	receipt, err := capture.RecordIn(im.Op, attempt)
	if refusal, refused := refuse.As(err); refused {
		im.result.PassesOver = im.result.PassesOver || refusal.Kind == refuse.OutOfOrder
		why := strings.TrimPrefix(refusal.Cause, im.run.ID+"/"+attempt.Item)
		if strings.HasPrefix(why, " ") {
			why = "it" + why // The cell was the sentence's subject.
		}
		im.skip(attempt.Item, "%s", strings.TrimPrefix(why, ":"))
		return false, nil
	} else if err != nil {
		return false, err
	}
	note := strings.Join(receipt.Warnings, "; ")
	if note != "" {
		im.result.warned++
	}
	if receipt.Cause != "" {
		note = strings.TrimSuffix(fmt.Sprintf("NE (%s); %s", receipt.Cause, note), "; ")
	}
	im.result.Recorded = append(im.result.Recorded, Line{attempt.Item, note})
	im.result.replies[attempt.Item] = excerpt(string(bytes.Join(attempt.Bubbles, []byte(" "))))
	im.run, err = im.Run(im.run.ID)
	return err == nil, err
}

// fillGap logs the items that the chat passed over, if the operator has asked for that.
func (im *importing) fillGap(step *audit.Step, at time.Time) error {
	for im.chat.options.MissingAsNE && im.run.Step(step.ID).Open() {
		missing := im.run.Next(at).Step
		if missing == nil || missing.ID == step.ID || missing.Day > step.Day {
			break
		}
		gap := capture.Attempt{
			Run:    im.run.ID,
			Item:   missing.ID,
			SentAt: at,
			Cause:  audit.OperatorError,
			Note:   "The " + im.chat.source() + " does not have it in its place.",
		}
		if ok, err := im.store(gap); !ok {
			return err
		}
		im.gaps++
	}
	return nil
}

func (chat *Chat) source() string {
	if chat.read[0].Format == chatlog.Transcript {
		return "page"
	}
	return "export"
}

// attempt gives the capture of an exchange, and the exchange whose reply it keeps.
func (im *importing) attempt(step *audit.Step, e *exchange, later []exchange) (capture.Attempt, *exchange, error) {
	attempt := capture.Attempt{Run: im.run.ID, Item: step.ID, Method: capture.Imported, Prompt: e.Text}
	attempt.NewChat = e.format.StartsWithItsChat() || im.chat.options.NewChat && len(im.result.Recorded) == im.gaps
	// The topmost message on record says which chat this is.
	for _, wording := range e.above {
		if attempt.Below = im.script[wording]; slices.ContainsFunc(attempt.Below, im.isRecorded) {
			break
		}
	}
	if len(e.replies) == 0 {
		attempt.Cause, attempt.Note = audit.Other, "The export shows no reply."
		if len(e.apart) > 0 {
			attempt.Note = "The export has no reply in words."
		}
		if len(later) == 0 || matchKey(later[0].Text) != matchKey(e.Text) || len(later[0].replies) == 0 {
			return attempt, e, nil
		}
		e, attempt.Cause, attempt.Note = &later[0], audit.Retried, "The first attempt got no reply; the second one's is kept."
	}
	var memory, shown []string
	for _, reply := range e.replies {
		attempt.Bubbles = append(attempt.Bubbles, []byte(reply.Text))
		memory, shown = append(memory, reply.Memory...), append(shown, cmp.Or(reply.Shown, reply.Text))
	}
	if slices.ContainsFunc(e.replies, func(m chatlog.Message) bool { return m.Shown != "" }) {
		attempt.Shown = strings.Join(shown, capture.BubbleBreak)
	}
	for _, s := range e.apart {
		memory = append(memory, s.Memory...)
	}
	if model, locked := e.replies[0].Model, im.run.Product.Model; model != "" && locked != "" && !strings.EqualFold(locked, "undisclosed") {
		attempt.Setup.Model = model
		if words.PhraseOf(locked).Contains(words.PhraseOf(model)) {
			attempt.Setup.Model = locked
		}
	}
	err := attempt.Keep(audit.MemoryTraffic, []byte(strings.Join(memory, "\n\n")), false)
	return attempt, e, err
}

// describe keeps what the export says about a response.
func (im *importing) describe(item string, sent, answered *exchange) error {
	row := &storage.Import{
		Run: im.run.ID, Item: item, Format: string(sent.format), Retry: string(answered.retry()),
		RawTime: sent.RawTime, Zone: sent.Zone, Model: answered.replies[0].Model,
	}
	return cmp.Or(im.flagAttempts(item, sent, answered), im.Tx.Add(row))
}

func (e *exchange) retry() chatlog.Retry {
	if slices.ContainsFunc(e.replies, func(m chatlog.Message) bool { return m.Retry == chatlog.RetrySeen }) {
		return chatlog.RetrySeen
	}
	return cmp.Or(e.replies[0].Retry, chatlog.RetryNotShown)
}

const (
	regenerated  = "the product was made to answer again, by a swipe or a regeneration; only its first answer is scored"
	editedInChat = "the chat shows that this message, or the reply to it, was edited after it was sent"
)

// flagAttempts flags what a reader of a response should know.
func (im *importing) flagAttempts(item string, sent, answered *exchange) (err error) {
	edited, cut, partial := sent.Edited, false, sent.Partial
	for _, reply := range answered.replies {
		edited, cut, partial = edited || reply.Edited, cut || reply.Cut, partial || reply.Partial
	}
	for _, f := range []struct {
		applies bool
		kind    audit.DeviationKind
		note    string
	}{
		{answered.retry() == chatlog.RetrySeen, audit.Retry, regenerated},
		{edited, audit.Edited, editedInChat},
		{cut, audit.CutShort, "the reply was interrupted"},
		{partial, audit.Unreadable, "a part of the message or its reply could not be understood, and is not stored"},
		{
			answered.replies[0].At.Sub(answered.At) > longestPause, audit.Noted,
			"the reply came over an hour after the message, and may not answer it",
		},
	} {
		if f.applies {
			err = cmp.Or(err, im.flag(item, f.kind, f.note))
		}
	}
	return err
}

func (im *importing) isRecorded(item string) bool { return im.run.Step(item).Record != nil }
