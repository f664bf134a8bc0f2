package importer

import (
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

// importing is one pass of a chat over a run.
type importing struct {
	*study.Op
	chat   *Chat
	run    *audit.Run
	result *Result
	script map[string][]string
	// met holds the items that the chat has sent so far.
	met map[string]bool
	// logged holds the run's deviations, so that importing again adds none twice.
	logged map[[2]string]bool
	// refused holds the sendings of each item that the protocol did not admit.
	refused map[string][]*exchange
}

// Apply records what is new in the chat. Under Study.Try it is the preview.
func (chat *Chat) Apply(op *study.Op) (_ *Result, err error) {
	im := &importing{Op: op, chat: chat, met: map[string]bool{}, logged: map[[2]string]bool{}, refused: map[string][]*exchange{}}
	if im.run, err = op.Run(chat.options.Run); err != nil {
		return nil, err
	}
	im.script, im.result = scriptOf(im.run), newResult(im.run.ID, chat)
	err = storage.Each(op.Reader, func(d *storage.Deviation) error {
		im.logged[[2]string{d.Item, d.Note}] = true
		return nil
	}, storage.Is("run", im.run.ID))
	for i := 0; i < len(chat.exchanges) && err == nil; i++ {
		err = im.take(i)
	}
	if err = cmp.Or(err, im.checkContradictions()); err != nil {
		return nil, err
	}
	if err = im.attest(); err != nil {
		return nil, err
	}
	if r := im.result; r.Writes() {
		op.Log("import", fmt.Sprintf("%s, %s", im.run.ID, words.Count(len(r.Recorded), "item")))
	}
	return im.result, nil
}

func (im *importing) checkContradictions() error {
	if len(im.result.Contradictions) == 0 || im.chat.options.KeepStored {
		return nil
	}
	return refuse.Because("the export contradicts %s, so nothing was imported", words.Count(len(im.result.Contradictions), "stored response")).
		Listing(im.result.Contradictions).Hint("check that this is the right account; --keep-stored leaves those as they are and imports the rest")
}

// attest also covers earlier imports that nobody has vouched for.
func (im *importing) attest() error {
	hidden, err := storage.Last[storage.Import](im.Reader, storage.Is("run", im.run.ID), storage.Is("retry", storage.RetryNotShown))
	if err != nil || hidden == nil {
		return err
	}
	vouched, err := storage.Last[storage.Attestation](im.Reader, storage.Is("run", im.run.ID), storage.Is("kind", string(audit.NoRetries)))
	if err != nil || vouched != nil && vouched.Op >= hidden.Op {
		return err
	}
	if !im.chat.options.AttestNoRetries {
		im.result.NeedsAttestation = true
		return nil
	}
	im.result.attested = true
	return im.Attest(im.run.ID, audit.NoRetries)
}

func (im *importing) take(index int) error {
	e := &im.chat.exchanges[index]
	if e.before(im.chat.lockedAt) {
		im.result.BeforeLock++
		return nil
	}
	items := im.script[matchKey(e.Text)]
	if items == nil {
		return im.unscripted(e)
	}
	im.result.Matched++
	unmet := slices.IndexFunc(items, func(item string) bool { return !im.met[item] })
	if unmet < 0 {
		if err := im.flag(items[len(items)-1], audit.Retry, "sent again at "+stamp(e)+"; the first response stands"); err != nil {
			return err
		}
		return im.flagCoached(e, "a repeated message")
	}
	step := im.run.Step(items[unmet])
	if step.Record != nil {
		return im.compare(step, e)
	}
	return im.record(step, e, im.chat.exchanges[index+1:])
}

func stamp(e *exchange) string { return e.At.UTC().Format(time.RFC3339) }

// flag logs a deviation once. With no item it concerns the run.
func (im *importing) flag(item string, kind audit.DeviationKind, note string) error {
	if im.logged[[2]string{item, note}] {
		return nil
	}
	im.logged[[2]string{item, note}] = true
	im.result.Flags = append(im.result.Flags, Line{item, note})
	return im.Deviate(im.run.ID, item, kind, note)
}

func (im *importing) skip(item, format string, args ...any) {
	im.result.Skipped = append(im.result.Skipped, Line{item, fmt.Sprintf(format, args...)})
}

func earlyNote(e *exchange) string {
	return "sent at " + stamp(e) + ", before its window opened; that response is not scored"
}

func refusedNote(e *exchange) string {
	return "also sent at " + stamp(e) + ", when it could not be recorded; that response is not scored"
}

func (im *importing) compare(step *audit.Step, e *exchange) error {
	if im.logged[[2]string{step.ID, earlyNote(e)}] || im.logged[[2]string{step.ID, refusedNote(e)}] {
		return nil
	}
	if step.Day > 0 && e.before(im.checkpoint(step, e.At).OpensAt) {
		return im.flag(step.ID, audit.SentEarly, earlyNote(e))
	}
	if !step.Record.Delivered || len(e.replies) == 0 {
		// A message that went unanswered and was sent again is met when the answer comes.
		if im.met[step.ID] = !step.Record.Delivered; len(e.replies) > 0 {
			im.skip(step.ID, "it is logged as NE already")
		}
		return nil
	}
	im.met[step.ID] = true
	stored, err := im.Response(im.run.ID, step.ID)
	if err != nil {
		return err
	}
	// A longer export may show bubbles that came after the response was kept.
	var text strings.Builder
	for _, reply := range e.replies {
		text.WriteString(" " + reply.Text)
		if plain(text.String()) == plain(string(stored.Body)) {
			im.result.Already++
			return im.flagAttempts(step.ID, e, e)
		}
	}
	im.result.Contradictions = append(im.result.Contradictions,
		fmt.Sprintf("%s: the study has %q, and the export %q", im.run.CellID(step), excerpt(string(stored.Body)), excerpt(text.String())))
	return nil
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

func (im *importing) checkpoint(step *audit.Step, at time.Time) audit.Checkpoint {
	days := im.run.Checkpoints(at)
	return days[slices.IndexFunc(days, func(c audit.Checkpoint) bool { return c.Day == step.Day })]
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
