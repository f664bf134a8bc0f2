package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/audit/importer/transcript"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// paging is one pass of a page over a run.
type paging struct {
	*importing
	Page
	page     splitPage
	shown    *PageResult
	evidence capture.Evidence
}

func (p Page) apply(op *study.Op) (*PageResult, error) {
	run, err := op.Run(p.Run)
	if err != nil {
		return nil, err
	}
	page, err := p.split(op.View, run)
	if err != nil {
		return nil, err
	}
	if len(page.Exchanges) == 0 {
		return nil, refuse.Because("no message on the page is one of the script of %s", run.ID).Of(refuse.ChatUnrelated).
			Hint("select the whole conversation of that run's account, with the messages that you sent, and save it as plain text")
	}
	chat := &Chat{
		options:  Options{MissingAsNE: p.MissingAsNE, AttestNoRetries: p.AttestNoRetries},
		read:     []chatlog.Summary{{Format: chatlog.Transcript, Conversations: 1}},
		matching: 1,
	}
	im, err := chat.begin(op, run)
	if err != nil {
		return nil, err
	}
	shown := &PageResult{Result: im.result, LinesAbove: page.Above, Page: page.Page, Doubts: []Doubt{}, zone: run.Protocol.Zone}
	shown.FurnitureDropped, shown.asShown = p.DropFurniture || !page.hasNewFurniture(), p.AsShown
	for _, item := range run.Script.Items {
		shown.Script = append(shown.Script, Line{item.ID, item.Say})
	}
	pg := &paging{importing: im, Page: p, page: page, shown: shown}
	pg.evidence, err = capture.EvidenceOf(audit.PastedPage, []byte(p.Text[page.Start:]))
	for i := 0; i < len(page.Exchanges) && err == nil; i++ {
		err = pg.takeExchange(i)
	}
	for _, step := range []func() error{im.checkElsewhere, pg.checkFurniture, pg.checkDiffering, im.attest, pg.rememberFurniture} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		return nil, err
	}
	pg.listDoubts()
	for _, day := range im.run.Checkpoints(op.Now) {
		if last := len(im.result.Recorded) - 1; last >= 0 && day.Open == 0 && day.Day == run.Step(im.result.Recorded[last].Item).Day {
			shown.Finished = &day.Day
		}
	}
	im.log()
	return shown, nil
}

// replyOf keeps the furniture that nobody has confirmed.
func (pg *paging) replyOf(e transcript.Exchange) string {
	if pg.shown.FurnitureDropped {
		return e.Text(transcript.Reply)
	}
	return e.WithFurniture()
}

func (pg *paging) takeExchange(index int) error {
	e, written := &pg.page.Exchanges[index], len(pg.result.Recorded)+len(pg.result.Flags)
	step, again, err := pg.stepOf(*e)
	if err != nil {
		return err
	}
	shown := Exchange{Item: step.ID, Message: step.Say, Notes: []string{}}
	switch {
	case again:
		shown.Fate = Repeated
		err = pg.flag(step.ID, audit.Retry, "the page shows it sent again; only the reply to the first sending is scored")
	case step.Record != nil:
		err = pg.passOver(step, e, &shown)
	default:
		err = pg.recordExchange(step, index, &shown)
	}
	shown.Furniture, shown.Aside, shown.Later = append([]string{}, e.LeftOut()...), e.Text(transcript.Aside), e.Text(transcript.Later)
	pg.result.Matched++
	pg.result.Read[0].Messages++
	if e.Answered() {
		shown.Reply = pg.replyOf(*e)
		pg.result.Read[0].Messages++
	}
	if shown.Aside != "" {
		pg.result.Unscripted++
		err = cmp.Or(err, pg.flag("", audit.Unscripted, "the page shows an unscripted message after "+step.ID))
	}
	if e.Typos > 0 && (shown.Fate == New || shown.Fate == Stored) {
		err = cmp.Or(err, pg.flagTypo(step, e.Text(transcript.Sent)))
	}
	err = cmp.Or(err, pg.flagCoaching(step.ID, shown), pg.keepLater(step.ID, shown.Later))
	shown.writes = len(pg.result.Recorded)+len(pg.result.Flags) > written
	pg.shown.Exchanges = append(pg.shown.Exchanges, shown)
	return err
}

// keepLater goes by the item's own time, since the page gives none for what followed it.
func (pg *paging) keepLater(item, text string) error {
	record, known := pg.run.Step(item).Record, len(pg.result.Flags)
	if text == "" || record == nil {
		return nil
	}
	opening, _, _ := strings.Cut(text, "\n")
	err := cmp.Or(
		pg.flag(item, audit.KeptApart, fmt.Sprintf("the product said more after its reply, unasked, which is not scored: %q", excerpt(opening))),
		pg.flagSpoiled(text, record.SentAt, "after its reply to "+item),
	)
	if err != nil || len(pg.result.Flags) == known {
		return err
	}
	return pg.keep(item, audit.LaterMessages, text)
}

func (pg *paging) flagCoaching(item string, shown Exchange) (err error) {
	record := pg.run.Step(item).Record
	if record == nil {
		return nil
	}
	said := func(text string) *exchange { return &exchange{Message: chatlog.Message{Text: text, At: record.SentAt}} }
	if shown.Fate == Repeated {
		err = pg.flagCoached(said(shown.Message), "a repeat of the message sent")
	}
	if shown.Aside != "" {
		err = cmp.Or(err, pg.flagCoached(said(shown.Aside), "an unscripted exchange after the message sent"))
	}
	return err
}

// stepOf chooses among the items that share a message's words. again is set when the page has met them all.
func (pg *paging) stepOf(e transcript.Exchange) (step *audit.Step, again bool, err error) {
	for _, item := range pg.page.items[e.Message] {
		candidate := pg.run.Step(item)
		if state := pg.checkpoint(candidate, cmp.Or(pg.SentAt, pg.Now)).
			State; step != nil && (state == audit.Upcoming || state == audit.Waiting) {
			break
		}
		step, again = candidate, pg.met[item]
		if again {
			continue
		}
		// A page need not go back as far as the first item with these words.
		agrees, err := pg.agrees(step, e)
		if agrees || err != nil {
			return step, false, err
		}
	}
	return step, again, nil
}

// agrees reports whether an exchange can be the one that is stored, with or without its furniture.
func (pg *paging) agrees(step *audit.Step, e transcript.Exchange) (bool, error) {
	if step.Record == nil || !step.Record.Delivered || !e.Answered() {
		return true, nil
	}
	response, err := pg.Response(pg.run.ID, step.ID)
	stored, bare := lettersOf(response.Text()), lettersOf(e.Text(transcript.Reply))
	return strings.Contains(lettersOf(e.WithFurniture()), stored) || strings.Contains(stored, bare) ||
		sameReply(response.Text(), e.Text(transcript.Reply)), err
}

func lettersOf(text string) string { return words.Squeezed(plain(text)) }

func (pg *paging) passOver(step *audit.Step, e *transcript.Exchange, shown *Exchange) error {
	shown.Fate = Stored
	if pg.logged[Line{step.ID, earlyOnPage(*e)}] {
		return nil
	}
	pg.met[step.ID] = true
	pg.result.Already++
	if !step.Record.Delivered {
		return nil
	}
	stored, err := pg.Response(pg.run.ID, step.ID)
	if err != nil {
		return err
	}
	e.Fit(lettersOf(stored.Text()))
	if agrees, err := pg.agrees(step, *e); agrees || err != nil {
		return err
	}
	shown.Fate, shown.Stored = Differs, stored.Text()
	pg.result.Contradictions = append(pg.result.Contradictions, pg.run.CellID(step)+": the study has another reply than the page")
	return pg.flag(step.ID, audit.PageDiffers, "a page that was pasted later shows another reply; the stored one stands")
}

// earlyOnPage names the reply by its first line, so that the same page is not taken as on time once the window has opened.
func earlyOnPage(e transcript.Exchange) string {
	opening, _, _ := strings.Cut(e.Text(transcript.Reply), "\n")
	sum := sha256.Sum256([]byte(plain(opening)))
	return fmt.Sprintf("on a page before its window opened; that response (%x) is not scored", sum[:4])
}

func (pg *paging) recordExchange(step *audit.Step, index int, shown *Exchange) error {
	e, sentAt := pg.page.Exchanges[index], pg.timeOf(step, index)
	hold := func(why string) {
		shown.Fate, shown.Notes = Held, append(shown.Notes, why)
		pg.skip(step.ID, "%s", why)
	}
	early := step.Open() && pg.checkpoint(step, sentAt).State == audit.Upcoming
	switch {
	case early && pg.run.Rows.Records[len(pg.run.Rows.Records)-1].EnteredAt.Equal(pg.Now) && len(pg.result.Recorded) > 0:
		hold("too early at the time given to this page; if it was sent later, import the page again with that time")
		return nil
	case early || pg.logged[Line{step.ID, earlyOnPage(e)}]:
		hold("too early: it was sent before its window opened")
		return pg.flag(step.ID, audit.SentEarly, earlyOnPage(e))
	case !e.Answered() && index+1 == len(pg.page.Exchanges):
		hold("the page ends before its reply")
		return nil
	}
	if err := pg.fillGap(step, sentAt); err != nil {
		return err
	}
	attempt, err := pg.attemptOf(step, index)
	if err != nil {
		return err
	}
	attempt.SentAt = sentAt
	stored, err := pg.store(attempt)
	if err != nil {
		return err
	}
	pg.met[step.ID] = true
	if !stored {
		if due := pg.run.Next(sentAt).Step; pg.shown.missing == nil && due != nil && due.ID != step.ID && pg.shown.PassesOver {
			pg.shown.missing = &Line{due.ID, excerpt(due.Say)}
		}
		shown.Fate, shown.Notes = Held, []string{strings.TrimSpace(pg.result.Skipped[len(pg.result.Skipped)-1].Note)}
		return nil
	}
	pg.Draft = capture.Draft{}
	shown.Fate, shown.SentAt = New, sentAt
	for _, note := range []string{pg.result.Recorded[len(pg.result.Recorded)-1].Note, attempt.Note} {
		if note != "" {
			shown.Notes = append(shown.Notes, note)
		}
	}
	if len(attempt.Bubbles) == 0 {
		return nil
	}
	return pg.Tx.Add(&storage.Import{
		Run: pg.run.ID, Item: step.ID, Format: string(chatlog.Transcript), Retry: string(chatlog.RetryNotShown),
	})
}

func (pg *paging) attemptOf(step *audit.Step, index int) (capture.Attempt, error) {
	attempt, err := capture.Draft{Evidence: pg.Draft.Evidence, Setup: pg.Draft.Setup, NewChat: pg.Draft.NewChat}.Attempt(pg.run.ID, step.ID)
	attempt.Method, attempt.Evidence = pg.Method, append(attempt.Evidence, pg.evidence)
	for _, above := range pg.shown.Exchanges {
		if above.Reply != "" && pg.isRecorded(above.Item) {
			attempt.Below = []string{above.Item}
			break
		}
	}
	e := pg.page.Exchanges[index]
	if inEarlierWords := e.Message >= len(pg.run.Steps); inEarlierWords || e.Typos > 0 {
		attempt.Prompt = strings.TrimSpace(e.Text(transcript.Sent))
	}
	if !e.Answered() {
		attempt.Cause, attempt.Note = audit.Other, "The page shows no reply."
		if next := pg.page.Exchanges[index+1]; pg.page.sameWords(next, e) && next.Answered() {
			e, attempt.Cause, attempt.Note = next, audit.Retried, "The first attempt got no reply; the second one's is kept."
		}
	}
	if e.Answered() {
		attempt.Bubbles = [][]byte{[]byte(pg.replyOf(e))}
	}
	return attempt, err
}

// timeOf keeps the page's order: a message that was not copied went before the next that was,
// and none went before the item above it.
func (pg *paging) timeOf(step *audit.Step, index int) time.Time {
	items := []string{step.ID}
	for i := index + 1; i < len(pg.page.Exchanges) && len(pg.CopiedAt) > 0; i++ {
		items = append(items, pg.page.items[pg.page.Exchanges[i].Message]...)
	}
	at := cmp.Or(pg.SentAt, pg.Now)
	for _, item := range items {
		if copied, ok := pg.CopiedAt[item]; ok && pg.run.Step(item).Open() {
			at = copied
			break
		}
	}
	if records := pg.run.Rows.Records; len(pg.CopiedAt) > 0 && len(records) > 0 && at.Before(records[len(records)-1].SentAt) {
		return records[len(records)-1].SentAt
	}
	return at
}
