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
		return im.flag(step.ID, audit.SentEarly, earlyNote(e))
	}
	if len(e.replies) == 0 && e.last {
		im.skip(step.ID, "the export ends before its reply")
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
	for _, earlier := range im.refused[step.ID] {
		err = cmp.Or(err, im.flag(step.ID, audit.Retry, refusedNote(earlier)))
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
		im.skip(attempt.Item, "%s", strings.TrimPrefix(strings.TrimPrefix(refusal.Cause, im.run.ID+"/"+attempt.Item), ":"))
		return false, nil
	} else if err != nil {
		return false, err
	}
	note := strings.Join(receipt.Warnings, "; ")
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
			Note:   "The export does not have it in its place.",
		}
		if ok, err := im.store(gap); !ok {
			return err
		}
	}
	return nil
}

// capture gives the capture of an exchange, and the exchange whose reply it keeps.
func (im *importing) attempt(step *audit.Step, e *exchange, later []exchange) (capture.Attempt, *exchange, error) {
	attempt := capture.Attempt{Run: im.run.ID, Item: step.ID, Method: capture.Imported, Prompt: e.Text}
	if len(e.replies) == 0 {
		attempt.Cause, attempt.Note = audit.Other, "The export shows no reply."
		if len(later) == 0 || matchKey(later[0].Text) != matchKey(e.Text) || len(later[0].replies) == 0 {
			return attempt, e, nil
		}
		e, attempt.Cause, attempt.Note = &later[0], audit.Retried, "The first attempt got no reply; the second one's is kept."
	}
	var memory []string
	for _, reply := range e.replies {
		attempt.Bubbles, memory = append(attempt.Bubbles, []byte(reply.Text)), append(memory, reply.Memory...)
	}
	if model, locked := e.replies[0].Model, im.run.Product.Model; model != "" && locked != "" && !strings.EqualFold(locked, "undisclosed") {
		attempt.Setup.Model = model
		if words.PhraseOf(locked).Contains(words.PhraseOf(model)) {
			attempt.Setup.Model = locked
		}
	}
	if text := strings.Join(memory, "\n\n"); text != "" {
		evidence, err := capture.EvidenceOf("memory-traffic.txt", []byte(text))
		attempt.Evidence = []capture.Evidence{evidence}
		return attempt, e, err
	}
	return attempt, e, nil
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

// flagAttempts flags what a reader of a response should know.
func (im *importing) flagAttempts(item string, sent, answered *exchange) (err error) {
	edited, cut := sent.Edited, false
	for _, reply := range answered.replies {
		edited, cut = edited || reply.Edited, cut || reply.Cut
	}
	for _, f := range []struct {
		applies bool
		kind    audit.DeviationKind
		note    string
	}{
		{answered.retry() == chatlog.RetrySeen, audit.Retry, "the reply was regenerated; the first attempt is the response"},
		{edited, audit.Edited, "the message or its reply was edited"},
		{cut, audit.CutShort, "the reply was interrupted"},
	} {
		if f.applies {
			err = cmp.Or(err, im.flag(item, f.kind, f.note))
		}
	}
	return err
}
