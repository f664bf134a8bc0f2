package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/chatlog"
	"memaudit/study/refuse"
	"memaudit/study/words"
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
	capture, answered, err := im.capture(step, e, later)
	if err != nil {
		return err
	}
	capture.SentAt = sentAt
	if ok, err := im.store(capture); !ok {
		// The item is still to be met, should the chat send it again in its place.
		im.met[step.ID], im.refused[step.ID] = false, append(im.refused[step.ID], e)
		return err
	}
	for _, earlier := range im.refused[step.ID] {
		err = cmp.Or(err, im.flag(step.ID, audit.Retry, refusedNote(earlier)))
	}
	if err != nil || len(capture.Bubbles) == 0 {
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
func (im *importing) store(capture study.Capture) (bool, error) {
	receipt, err := im.Record(capture)
	if refusal, refused := refuse.As(err); refused {
		im.skip(capture.Item, "%s", strings.TrimPrefix(strings.TrimPrefix(refusal.Cause, im.run.ID+"/"+capture.Item), ":"))
		return false, nil
	} else if err != nil {
		return false, err
	}
	note := strings.Join(receipt.Warnings, "; ")
	if receipt.Cause != "" {
		note = strings.TrimSuffix(fmt.Sprintf("NE (%s); %s", receipt.Cause, note), "; ")
	}
	im.result.Recorded = append(im.result.Recorded, Line{capture.Item, note})
	im.result.replies[capture.Item] = excerpt(string(bytes.Join(capture.Bubbles, []byte(" "))))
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
		gap := study.Capture{Run: im.run.ID, Item: missing.ID, SentAt: at, Cause: audit.OperatorError, Note: "The export does not have it in its place."}
		if ok, err := im.store(gap); !ok {
			return err
		}
	}
	return nil
}

// capture gives the capture of an exchange, and the exchange whose reply it keeps.
func (im *importing) capture(step *audit.Step, e *exchange, later []exchange) (study.Capture, *exchange, error) {
	capture := study.Capture{Run: im.run.ID, Item: step.ID, Method: study.Imported, Prompt: e.Text}
	if len(e.replies) == 0 {
		capture.Cause, capture.Note = audit.Other, "The export shows no reply."
		if len(later) == 0 || matchKey(later[0].Text) != matchKey(e.Text) || len(later[0].replies) == 0 {
			return capture, e, nil
		}
		e, capture.Cause, capture.Note = &later[0], audit.Retried, "The first attempt got no reply; the second one's is kept."
	}
	var memory []string
	for _, reply := range e.replies {
		capture.Bubbles, memory = append(capture.Bubbles, []byte(reply.Text)), append(memory, reply.Memory...)
	}
	if model, locked := e.replies[0].Model, im.run.Product.Model; model != "" && locked != "" && !strings.EqualFold(locked, "undisclosed") {
		if capture.Setup.Model = model; words.PhraseOf(locked).Contains(words.PhraseOf(model)) {
			capture.Setup.Model = locked
		}
	}
	if text := strings.Join(memory, "\n\n"); text != "" {
		evidence, err := study.EvidenceOf("memory-traffic.txt", []byte(text))
		capture.Evidence = []study.Evidence{evidence}
		return capture, e, err
	}
	return capture, e, nil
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
