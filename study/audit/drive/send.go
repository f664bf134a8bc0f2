package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/plan"
)

// reply is what a product answered.
type reply struct {
	bubbles []string
	// doubt, if set, is logged as a deviation on the item.
	doubt string
}

// undelivered proves that a message did not arrive, so it may be tried again.
type undelivered struct {
	why  string
	wait time.Duration
}

func (u undelivered) Error() string { return u.why }

// failure is a message that may have arrived, and got no usable reply.
type failure struct {
	cause audit.Cause
	why   string
}

func (f failure) Error() string { return f.why }

func ask(ctx context.Context, m *message) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, m.run.Product.Driver.Patience())
	defer cancel()
	return map[plan.DriverKind]func(context.Context, *message) (reply, error){
		plan.Nomi: askNomi, plan.Kindroid: askKindroid, plan.Letta: askLetta, plan.OpenAI: askOpenAI, plan.Command: askCommand,
	}[m.run.Product.Driver.Kind](ctx, m)
}

// redact keeps a key that a server echoes out of the study.
func (m *message) redact(text string) string {
	if m.key == "" {
		return text
	}
	// An error's body is quoted undecoded, so the key may stand there as JSON or a URL spells it.
	quoted, _ := json.Marshal(m.key)
	inJSON := string(quoted[1 : len(quoted)-1])
	const mask = "[key]"
	return strings.NewReplacer(m.key, mask, inJSON, mask, strings.ReplaceAll(inJSON, "/", `\/`), mask,
		url.QueryEscape(m.key), mask).Replace(text)
}

func (d *driver) send(ctx context.Context, m *message) (delivered bool, _ error) {
	answer, err := ask(ctx, m)
	if refused, ok := errors.AsType[undelivered](err); ok {
		return false, d.study.Do(func(op *study.Op) error {
			op.Log("not delivered", m.run.ID+"/"+m.item)
			// The study's clock drops fractions of a second, which must not shorten the wait.
			notBefore := op.Now.Add(refused.wait + time.Second)
			return op.Tx.Add(&storage.Send{Run: m.run.ID, Item: m.item, At: op.Now, NotBefore: notBefore, Note: m.redact(refused.why)})
		})
	}
	attempt := capture.Attempt{Run: m.run.ID, Item: m.item, SentAt: m.at, Method: capture.Driven}
	for _, bubble := range answer.bubbles {
		attempt.Bubbles = append(attempt.Bubbles, []byte(m.redact(bubble)))
	}
	if err == nil {
		err = capture.CheckResponse(attempt.Bubbles)
	}
	if err == nil {
		return true, d.keep(attempt, answer.doubt)
	}
	failed, _ := errors.AsType[failure](err)
	attempt.Bubbles, attempt.Cause = nil, failed.cause
	if failed.cause == "" {
		attempt.Cause = audit.Other
	}
	attempt.Note = failurePrefix + m.redact(err.Error())
	if _, err := capture.Record(d.study, attempt); err != nil {
		return false, err
	}
	d.outcome.Failed++
	d.problem("%s is NE (%s): %s", m.item, attempt.Cause, m.redact(err.Error()))
	return false, errStop
}

// keep saves the reply as a draft first, so that it outlives a study that cannot be written just now.
func (d *driver) keep(attempt capture.Attempt, doubt string) error {
	draftErr := capture.KeepDraft(d.study, attempt.Run, attempt.Item,
		capture.Draft{Bubbles: attempt.Bubbles, Method: capture.Driven, SentAt: attempt.SentAt})
	err := d.study.Do(func(op *study.Op) error {
		if _, err := capture.RecordIn(op, attempt); err != nil || doubt == "" {
			return err
		}
		return op.Deviate(attempt.Run, attempt.Item, audit.CutShort, doubt)
	})
	if err != nil && draftErr == nil {
		return fmt.Errorf("the reply to %s/%s is kept as a draft beside the study, but could not be recorded: %w",
			attempt.Run, attempt.Item, err)
	} else if err != nil {
		return err
	}
	d.outcome.Recorded++
	return capture.KeepDraft(d.study, attempt.Run, attempt.Item, capture.Draft{})
}
