package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memaudit/study/audit/importer/chatlog"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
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
	// logged holds the run's deviations, so that importing again adds none twice. One that was withdrawn is there, and false.
	logged map[Line]bool
	// refused holds the sendings of each item that the protocol did not admit.
	refused map[string][]*exchange
	// kept counts the bubbles of each exchange that are in a stored response.
	kept map[*exchange]int
	// gaps counts the recorded items that the chat does not have.
	gaps int
}

// Propose offers to record what is new in the chat.
func (chat *Chat) Propose(s *study.Study) study.Proposal[*Result] {
	return study.Propose(s, chat.apply, func(r *Result) (string, document.Document) { return r.question(), r.Document() })
}

func (r *Result) question() string {
	if !r.Writes() {
		return ""
	}
	return "Import these?"
}

func (chat *Chat) apply(op *study.Op) (*Result, error) {
	run, err := op.Run(chat.options.Run)
	if err != nil {
		return nil, err
	}
	im, err := chat.begin(op, run)
	if err != nil {
		return nil, err
	}
	account := chat.account
	account.Skipped = maps.Clone(account.Skipped)
	im.result.Account = &account
	for i := range chat.exchanges {
		outcome, err := im.take(i)
		if err != nil {
			return nil, err
		}
		if err := im.settle(&chat.exchanges[i], outcome); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(account.check(), im.checkElsewhere(), im.checkContradictions()); err != nil {
		return nil, err
	}
	im.doubtDates()
	if err := im.attest(); err != nil {
		return nil, err
	}
	im.log()
	return im.result, nil
}

func (chat *Chat) begin(op *study.Op, run *audit.Run) (*importing, error) {
	im := &importing{
		Op: op, chat: chat, run: run, script: scriptOf(run), result: newResult(run.ID, chat),
		met: map[string]bool{}, logged: map[Line]bool{}, refused: map[string][]*exchange{}, kept: map[*exchange]int{},
	}
	deviations, err := op.Deviations(storage.Is("run", run.ID))
	for _, d := range deviations {
		im.logged[Line{d.Item, d.Note}] = d.Withdrawn == nil
		im.logged[Line{d.Item, rewordedSince.Replace(d.Note)}] = d.Withdrawn == nil
	}
	return im, err
}

// rewordedSince puts the notes that studies of formats 1 and 2 hold into today's words, since an import knows a flag by its note.
var rewordedSince = strings.NewReplacer(
	"; the first response stands", "; only the reply to the first sending is scored",
	", before its window opened; that response", ", sooner than the plan allows; that reply",
	", when it could not be recorded; that response", ", out of its turn; that reply",
	"the reply was regenerated; the first attempt is the response", regenerated,
	"the message or its reply was edited", editedInChat,
	"an unscripted message at ", offScript+" at ",
	" touches a fact that this cell needs", mayRemind,
)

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

// doubtDates warns where every message of the script precedes the lock, as a wrong order of the date's parts brings about.
func (im *importing) doubtDates() {
	if im.result.Matched > 0 || im.result.BeforeLock == 0 {
		return
	}
	latest := im.chat.exchanges[len(im.chat.exchanges)-1]
	im.result.DateDoubt = fmt.Sprintf("Every message of the script is dated before the lock (%s), so the dates may be misread: "+
		"%q was read as %s. Check --date-order (dmy, mdy or ymd) and --timezone.",
		words.Time(im.chat.lockedAt, im.run.Protocol.Zone), latest.RawTime, words.Time(latest.At, im.run.Protocol.Zone))
}

func (im *importing) take(index int) (outcome, error) {
	e := &im.chat.exchanges[index]
	if e.before(im.chat.lockedAt) {
		im.result.BeforeLock++
		return outcome{skip: SkipBeforeLock}, nil
	}
	if err := im.flagGreeting(e); err != nil {
		return outcome{}, err
	}
	later, items := im.chat.exchanges[index+1:], im.script[matchKey(e.Text)]
	if items == nil || e.Kind != chatlog.Text {
		return im.takeOffScript(e, later)
	}
	im.result.Matched++
	unmet := slices.IndexFunc(items, func(item string) bool { return !im.met[item] })
	if unmet < 0 {
		item := items[len(items)-1]
		err := im.flag(item, audit.Retry, "sent again at "+im.stamp(e.At)+"; only the reply to the first sending is scored")
		return outcome{item, SkipReply}, cmp.Or(err, im.flagCoached(e, "a repeated message"))
	}
	return im.takeAs(im.run.Step(items[unmet]), e, later)
}

func (im *importing) takeOffScript(e *exchange, later []exchange) (outcome, error) {
	step, err := im.mistyped(e, later)
	if step == nil {
		return outcome{skip: SkipReply}, cmp.Or(err, im.unscripted(e))
	}
	im.result.Matched++
	taken, err := im.takeAs(step, e, later)
	if err != nil || !im.met[step.ID] {
		return taken, err
	}
	return taken, im.flagTypo(step, e.Text)
}

func (im *importing) takeAs(step *audit.Step, e *exchange, later []exchange) (outcome, error) {
	if step.Record != nil {
		skip, err := im.compare(step, e)
		return outcome{step.ID, skip}, err
	}
	err := im.record(step, e, later)
	if !im.met[step.ID] {
		return outcome{step.ID, SkipUnrecordable}, err
	}
	return outcome{item: step.ID}, err
}

// stamp has seconds, since a flag's note is also how a later import knows the message again.
func (im *importing) stamp(at time.Time) string {
	return at.In(im.run.Protocol.Zone).Format("Mon 2 Jan 2006 15:04:05 MST")
}

func (im *importing) wasLogged(item, note string) bool {
	_, logged := im.logged[Line{item, note}]
	return logged
}

// flag logs a deviation once. With no item it concerns the run.
func (im *importing) flag(item string, kind audit.DeviationKind, note string) error {
	if im.wasLogged(item, note) {
		return nil
	}
	im.logged[Line{item, note}] = true
	im.result.Flags = append(im.result.Flags, Line{item, note})
	return im.Deviate(im.run.ID, item, kind, note)
}

func (im *importing) skip(item, format string, args ...any) {
	im.result.Skipped = append(im.result.Skipped, Line{item, fmt.Sprintf(format, args...)})
}

func (im *importing) earlyNote(e *exchange) string {
	return "sent at " + im.stamp(e.At) + ", sooner than the plan allows; that reply is not scored"
}

func (im *importing) refusedNote(e *exchange) string {
	return "also sent at " + im.stamp(e.At) + ", out of its turn; that reply is not scored"
}

// compare holds an exchange against its item's record, and says why it is skipped, if it is.
func (im *importing) compare(step *audit.Step, e *exchange) (Skip, error) {
	if im.logged[Line{step.ID, im.earlyNote(e)}] || im.wasLogged(step.ID, im.refusedNote(e)) {
		return SkipReply, nil
	}
	if step.Day > 0 && e.before(im.checkpoint(step, e.At).OpensAt) {
		return SkipReply, im.flag(step.ID, audit.SentEarly, im.earlyNote(e))
	}
	if !step.Record.Delivered || len(e.replies) == 0 {
		// A message that went unanswered and was sent again is met when the answer comes.
		im.met[step.ID] = !step.Record.Delivered
		if len(e.replies) == 0 {
			return "", nil
		}
		im.skip(step.ID, "it is logged as NE already")
		return SkipUnrecordable, nil
	}
	im.met[step.ID] = true
	bubbles, stored, err := im.storedBubbles(step, e)
	if err != nil {
		return "", err
	}
	if bubbles > 0 {
		im.result.Already++
		im.kept[e] = bubbles
		return "", im.flagAttempts(step.ID, e, e)
	}
	im.result.Contradictions = append(im.result.Contradictions,
		fmt.Sprintf("%s: the study has %q, and the export %q", im.run.CellID(step), excerpt(stored), excerpt(textOf(e.replies))))
	return SkipDiffers, nil
}

// storedBubbles counts the bubbles that make up an item's stored reply, and is 0 if none do.
// A longer export may show bubbles that came after the response was kept.
func (im *importing) storedBubbles(step *audit.Step, e *exchange) (bubbles int, stored string, err error) {
	response, err := im.Response(im.run.ID, step.ID)
	stored = string(response.Body)
	var text, shown string
	for i, reply := range e.replies {
		text, shown = text+"\n"+reply.Text, shown+"\n"+cmp.Or(reply.Shown, reply.Text)
		if err == nil && (sameReply(text, stored) || sameReply(shown, stored)) {
			return i + 1, stored, nil
		}
	}
	return 0, stored, err
}

func textOf(messages []chatlog.Message) string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.Text
	}
	return strings.Join(texts, capture.BubbleBreak)
}

func (im *importing) checkpoint(step *audit.Step, at time.Time) audit.Checkpoint {
	days := im.run.Checkpoints(at)
	return days[slices.IndexFunc(days, func(c audit.Checkpoint) bool { return c.Day == step.Day })]
}
