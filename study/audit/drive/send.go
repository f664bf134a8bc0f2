package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/endpoint"
	"memaudit/study/endpoint/browser"
)

// reply is what a product answered.
type reply struct {
	bubbles   []string
	reasoning string
	// doubts are logged as a deviation on the item.
	doubts []string
	// count holds the server's token counts, if it gave any.
	count *storage.Send
	// calls are those that a memory layer answered.
	calls      []storage.LayerCall
	screenshot []byte
	// unfinished is what there was of a reply that failed.
	unfinished string
}

// failure is a product's own word that it has no reply to a message that may have arrived.
type failure struct {
	cause audit.Cause
	why   string
}

func (f failure) Error() string { return f.why }

func (d *driver) ask(ctx context.Context, m *message) (reply, error) {
	if m.run.Product.Layer != nil {
		return d.askLayer(ctx, m)
	}
	return map[endpoint.Kind]func(context.Context, *message) (reply, error){
		endpoint.Nomi: askNomi, endpoint.Kindroid: askKindroid, endpoint.Letta: askLetta, endpoint.OpenAI: askOpenAI, endpoint.Command: askCommand,
	}[m.run.Product.Driver.Kind](ctx, m)
}

// draft sets the reasoning apart and masks the keys, whichever driver gave the reply.
func (r reply) draft(m *message) capture.Draft {
	bubbles, thought := r.bubbles, ""
	if !m.run.Protocol.Retrieves(m.run.Product.ID) {
		bubbles, thought = endpoint.SplitBubbles(r.bubbles)
	}
	parts := m.conn.Keys.RedactParts(append([]string{endpoint.JoinReasoning(r.reasoning, thought)}, bubbles...))
	draft := capture.Draft{Method: capture.Driven, SentAt: m.at, Reasoning: parts[0], Doubt: strings.Join(r.doubts, "; ")}
	draft.NewChat, draft.Calls = m.opensChat, r.calls
	// A reader thinks aloud about all that was retrieved.
	draft.PrivateReasoning = m.reader != nil
	draft.Screenshot, draft.Unfinished = r.screenshot, m.conn.Keys.Redact(r.unfinished)
	for _, bubble := range parts[1:] {
		draft.Bubbles = append(draft.Bubbles, []byte(bubble))
	}
	return draft
}

func (d *driver) send(ctx context.Context, m *message) (delivered bool, _ error) {
	if m.conn.Kind == endpoint.Browser {
		return d.sendOnPage(ctx, m)
	}
	answer, err := d.ask(ctx, m)
	failed, _ := errors.AsType[*endpoint.Error](err)
	if failed != nil {
		if open, errOpen := d.staysOpen(ctx, m, failed); errOpen != nil {
			return false, errOpen
		} else if open {
			var trouble browser.Trouble
			if failed == errEmptied {
				trouble = LayerEmptied
			} else if failed.Proof == endpoint.MayHaveArrived && ctx.Err() == nil {
				// A later try may succeed, and then nothing else would tell of a crash.
				d.note("a message is tried again, since %s", m.conn.Keys.Redact(err.Error()))
			}
			return false, d.keepRefusal(m, failed, err.Error(), trouble)
		}
	}
	delivered, err = d.settle(m, answer, err)
	if m.run.Product.Layer != nil && m.endsDay && m.day == audit.SeedingDay && ignoreStop(err) == nil {
		err = cmp.Or(d.list(ctx, m), err)
	}
	return delivered, err
}

// settle records what came of a message that may have arrived.
func (d *driver) settle(m *message, answer reply, err error) (delivered bool, _ error) {
	draft := answer.draft(m)
	if err == nil {
		err = capture.CheckResponse(draft.Bubbles)
	}
	if err != nil {
		return false, d.keepFailure(m, draft, err)
	}
	return true, d.keep(m, draft, answer.count)
}

// mostTries bounds the asking again after a fault that nothing explains, since it may be the item's own.
const mostTries = 3

// staysOpen reports whether a failed message is to be sent again: it did not arrive, or the product keeps nothing of it.
func (d *driver) staysOpen(ctx context.Context, m *message, failed *endpoint.Error) (bool, error) {
	switch {
	case failed.Concern == endpoint.OneRequest:
		return false, nil
	case failed.Proof == endpoint.NothingArrived:
		return true, nil
	case !m.repeatable:
		return false, nil
	case failed.Concern != endpoint.Unexplained || ctx.Err() != nil:
		return true, nil
	}
	sends, err := rowsOf[storage.Send](d.study, storage.Is("run", m.run.ID), storage.Is("item", m.item))
	intents := slices.DeleteFunc(sends, func(send storage.Send) bool { return !send.NotBefore.IsZero() })
	return len(intents) < mostTries, err
}

// keepRefusal stores that a message left no trace, which leaves its item open.
func (d *driver) keepRefusal(m *message, refused *endpoint.Error, why string, trouble browser.Trouble) error {
	d.refused = true
	return d.study.Do(func(op *study.Op) error {
		proof := &storage.Send{Run: m.run.ID, Item: m.item, At: op.Now, NotBefore: op.Now, Note: m.conn.Keys.Redact(why)}
		proof.Trouble = string(trouble)
		switch {
		case trouble.OfThisMachine():
		case refused.Concern == endpoint.UntilMended || refused.Fate == endpoint.Rejected:
			proof.Hold = storage.HoldRefused
		default:
			// The study's clock drops fractions of a second, which must not shorten the wait.
			proof.NotBefore = op.Now.Add(cmp.Or(refused.Wait, endpoint.BriefWait) + time.Second)
		}
		op.Log("not delivered", m.run.ID+"/"+m.item)
		return op.Tx.Add(proof)
	})
}

func causeOf(err error) audit.Cause {
	if own, ok := errors.AsType[failure](err); ok {
		return own.cause
	}
	if failed, ok := errors.AsType[*endpoint.Error](err); ok {
		return causes[failed.Symptom]
	}
	return audit.Other
}

var causes = map[endpoint.Symptom]audit.Cause{
	endpoint.Broke: audit.Outage, endpoint.TimedOut: audit.Outage, endpoint.Garbled: audit.CaptureLost,
	endpoint.Throttled: audit.RateLimited, endpoint.Declined: audit.Other,
}

// keepFailure logs a message as NE. That ends the run's drive, unless the failure was this message's alone.
func (d *driver) keepFailure(m *message, draft capture.Draft, cause error) error {
	why := m.conn.Keys.Redact(cause.Error())
	if draft.Doubt != "" {
		why += "; " + draft.Doubt
	}
	draft.Bubbles = nil
	attempt, err := draft.Attempt(m.run.ID, m.item)
	if err != nil {
		return err
	}
	attempt.Cause, attempt.Note = causeOf(cause), failurePrefix+why
	err = d.study.Do(func(op *study.Op) error {
		_, err := capture.RecordIn(op, attempt)
		return cmp.Or(err, addCalls(op, draft.Calls))
	})
	if err != nil {
		return err
	}
	d.locked(func() { d.outcome.Failed++ })
	d.problem("%s is NE (%s): %s", m.item, attempt.Cause, why)
	if failed, ok := errors.AsType[*endpoint.Error](cause); ok && failed.Concern == endpoint.OneRequest {
		// Two in a row still hold the run, even under Resume: a history that has outgrown the context would use it all up.
		d.refused = true
		return nil
	}
	return errStop
}

// keep saves the reply as a draft first, so that it outlives a study that cannot be written just now.
func (d *driver) keep(m *message, draft capture.Draft, count *storage.Send) error {
	draftErr := capture.KeepDraft(d.study, m.run.ID, m.item, draft)
	err := d.study.Do(func(op *study.Op) error {
		if err := record(op, m.run.ID, m.item, draft); err != nil || count == nil {
			return err
		}
		count.Run, count.Item, count.At = m.run.ID, m.item, op.Now
		return op.Tx.Add(count)
	})
	if err != nil && draftErr == nil {
		return fmt.Errorf("the reply to %s/%s is kept as a draft beside the study, but could not be recorded: %w", m.run.ID, m.item, err)
	} else if err != nil {
		return err
	}
	d.locked(func() { d.outcome.Recorded++ })
	if draft.Doubt != "" {
		d.note("%s is flagged: %s", m.item, draft.Doubt)
	}
	return capture.KeepDraft(d.study, m.run.ID, m.item, capture.Draft{})
}

// record stores a reply with its reasoning and its flags.
func record(op *study.Op, run, item string, draft capture.Draft) error {
	attempt, err := draft.Attempt(run, item)
	if err != nil {
		return err
	}
	if _, err := capture.RecordIn(op, attempt); err != nil {
		return err
	}
	if err := addCalls(op, draft.Calls); err != nil {
		return err
	}
	if slices.ContainsFunc(draft.Bubbles, func(bubble []byte) bool { return strings.Contains(string(bubble), endpoint.Mask) }) {
		if err := op.Deviate(run, item, audit.Edited, "the reply has "+endpoint.Mask+", which is how a key is masked"); err != nil {
			return err
		}
	}
	if draft.Doubt == "" {
		return nil
	}
	return op.Deviate(run, item, audit.CutShort, draft.Doubt)
}
