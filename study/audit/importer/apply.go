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
	"memaudit/study/audit/capture"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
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
func (chat *Chat) Apply(op *study.Op) (*Result, error) {
	run, err := op.Run(chat.options.Run)
	if err != nil {
		return nil, err
	}
	im, err := chat.begin(op, run)
	for i := 0; i < len(chat.exchanges) && err == nil; i++ {
		err = im.take(i)
	}
	err = cmp.Or(err, im.checkContradictions())
	if err != nil {
		return nil, err
	}
	err = im.attest()
	if err != nil {
		return nil, err
	}
	im.log()
	return im.result, nil
}

func (chat *Chat) begin(op *study.Op, run *audit.Run) (*importing, error) {
	im := &importing{
		Op: op, chat: chat, run: run, script: scriptOf(run), result: newResult(run.ID, chat),
		met: map[string]bool{}, logged: map[[2]string]bool{}, refused: map[string][]*exchange{},
	}
	return im, storage.Each(op.Reader, func(d *storage.Deviation) error {
		im.logged[[2]string{d.Item, d.Note}] = true
		return nil
	}, storage.Is("run", run.ID))
}

func (im *importing) log() {
	if im.result.Writes() {
		im.Log("import", fmt.Sprintf("%s, %s", im.run.ID, words.Count(len(im.result.Recorded), "item")))
	}
}

func (im *importing) checkContradictions() error {
	if len(im.result.Contradictions) == 0 || im.chat.options.KeepStored {
		return nil
	}
	return refuse.Because("the export contradicts %s, so nothing was imported",
		words.Count(len(im.result.Contradictions), "stored response")).Listing(im.result.Contradictions).Of(refuse.ChatContradicts).
		Hint("check that this is the right account and encoding; --keep-stored leaves those as they are and imports the rest")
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
	return capture.AttestIn(im.Op, im.run.ID, audit.NoRetries)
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
		im.met[step.ID] = !step.Record.Delivered
		if len(e.replies) > 0 {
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

func (im *importing) checkpoint(step *audit.Step, at time.Time) audit.Checkpoint {
	days := im.run.Checkpoints(at)
	return days[slices.IndexFunc(days, func(c audit.Checkpoint) bool { return c.Day == step.Day })]
}
