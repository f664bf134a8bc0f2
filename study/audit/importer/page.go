package importer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer/chatlog"
	"memaudit/study/audit/importer/transcript"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// MaxPageSize is the limit for the text of a chat page.
const MaxPageSize = 4 << 20

// Page is the text of a product's chat page, selected whole, and how to record it.
type Page struct {
	Run, Text string
	// Method is Pasted for a page that the operator has just watched grow, and Imported for a file.
	Method capture.Method
	// CopiedAt times each item that it holds, and SentAt the others. A zero SentAt is now.
	CopiedAt map[string]time.Time
	SentAt   time.Time
	// Draft holds the evidence, the changed setup and the word of a new chat that wait on Capture. They go with the first new item.
	Draft capture.Draft

	DropFurniture bool
	// FooterLines counts the last reply's last lines that are furniture too.
	FooterLines                  int
	MissingAsNE, AttestNoRetries bool
}

// ReadPage reads a page that was saved as text.
func ReadPage(path string, encoding input.Encoding) (Page, error) {
	data, err := input.ReadBytes(path, "a transcript", MaxPageSize)
	if err != nil {
		return Page{}, err
	}
	text, err := input.Decode(path, data, encoding)
	return Page{Text: string(text), Method: capture.Imported}, err
}

// split also gives, for each message that it looked for, the items with those words.
func (p Page) split(run *audit.Run) (transcript.Page, [][]string) {
	script := transcript.Script{
		Senders:  []string{run.Script.Battery.Persona.Name},
		Products: append([]string{run.Product.Name, run.Product.ID}, run.Product.Aliases...),
		Plain:    plain,
	}
	byWording := scriptOf(run)
	for _, item := range run.Script.Items {
		script.Messages = append(script.Messages, item.Say)
	}
	// The wordings of earlier plans come last, out of the sending order.
	earlier := maps.Clone(byWording)
	var items [][]string
	for _, message := range script.Messages {
		items = append(items, byWording[matchKey(message)])
		delete(earlier, matchKey(message))
	}
	for _, wording := range slices.Sorted(maps.Keys(earlier)) {
		script.Messages, items = append(script.Messages, wording), append(items, earlier[wording])
	}
	return transcript.Split(p.Text, script), items
}

// Pasted is a page that came to Capture. A sending time that the operator gave overrules those of the copies.
func Pasted(run, text string, draft capture.Draft) Page {
	page := Page{Run: run, Text: text, Method: capture.Pasted, CopiedAt: draft.CopiedAt, Draft: draft}
	if !draft.SentAt.IsZero() && !draft.SentAt.Equal(draft.PastedAt) {
		page.SentAt, page.CopiedAt = draft.SentAt, nil
	}
	return page
}

// PreviewPaste gives nil for a paste that is a single reply. It fixes the time of the paste, however long the preview is read.
func (p *Page) PreviewPaste(s *study.Study) (*PageResult, error) {
	conversation, err := study.Query(s, func(v *study.View) (bool, error) {
		p.SentAt = cmp.Or(p.SentAt, v.Now)
		return p.isConversation(v)
	})
	if !conversation {
		return nil, err
	}
	return p.Propose(s, Controls{}).Try()
}

// Propose offers to record what is new on the page. controls name the ways to change how it is read.
func (p Page) Propose(s *study.Study, controls Controls) study.Proposal[*PageResult] {
	proposal := study.Propose(s, p.apply, func(r *PageResult) (string, document.Document) { return r.question(), r.Document(controls) })
	proposal.Commit = func() (*PageResult, error) {
		result, err := study.Perform(s, func(op *study.Op) (*PageResult, error) {
			result, err := p.apply(op)
			if err != nil {
				return nil, err
			}
			return result, result.refusal()
		})
		if err != nil {
			return nil, err
		}
		for _, line := range result.Recorded {
			_ = capture.KeepDraft(s, p.Run, line.Item, capture.Draft{}) // A leftover draft of a recorded item is never offered.
		}
		capture.TidyCopies(s, p.Run)
		return result, nil
	}
	return proposal
}

// isConversation holds for a page that answers a message which is still open, or has two different ones.
func (p Page) isConversation(v *study.View) (bool, error) {
	run, err := v.Run(p.Run)
	if err != nil || len(p.Text) > MaxPageSize {
		return false, err
	}
	page, items := p.split(run)
	return slices.ContainsFunc(page.Exchanges, func(e transcript.Exchange) bool {
		open := slices.ContainsFunc(items[e.Message], func(item string) bool { return run.Step(item).Open() })
		return e.Answered() && open || e.Message != page.Exchanges[0].Message
	}), nil
}

// paging is one pass of a page over a run.
type paging struct {
	*importing
	Page
	shown     *PageResult
	exchanges []transcript.Exchange
	items     [][]string
	evidence  capture.Evidence
}

func (p Page) apply(op *study.Op) (*PageResult, error) {
	run, err := op.Run(p.Run)
	if err != nil {
		return nil, err
	}
	page, items := p.split(run)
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
	shown := &PageResult{
		Result: im.result, FurnitureDropped: p.DropFurniture, LinesAbove: page.Above, title: page.Title, zone: run.Protocol.Zone,
	}
	shown.FooterLines = page.EndEarlier(p.FooterLines)
	pg := &paging{importing: im, Page: p, shown: shown, exchanges: page.Exchanges, items: items}
	pg.evidence, err = capture.EvidenceOf(audit.PastedPage, []byte(p.Text[page.Start:]))
	for i := 0; i < len(page.Exchanges) && err == nil; i++ {
		err = pg.takeExchange(i)
	}
	if err == nil && p.Method == capture.Imported {
		err = im.attest()
	}
	if err != nil {
		return nil, err
	}
	for _, day := range im.run.Checkpoints(op.Now) {
		if last := len(im.result.Recorded) - 1; last >= 0 && day.Open == 0 && day.Day == run.Step(im.result.Recorded[last].Item).Day {
			shown.Finished = &day.Day
		}
	}
	im.log()
	return shown, nil
}

func (pg *paging) takeExchange(index int) error {
	e := pg.exchanges[index]
	step, again, err := pg.stepOf(e)
	if err != nil {
		return err
	}
	shown := Exchange{Item: step.ID, Message: step.Say, Furniture: append([]string{}, e.Furniture()...), Notes: []string{}, Aside: e.Aside}
	pg.result.Matched++
	pg.result.Read[0].Messages++
	if e.Answered() {
		shown.Reply = e.Reply(pg.DropFurniture)
		pg.result.Read[0].Messages++
	}
	switch {
	case again:
		shown.Fate = Repeated
		err = pg.flag(step.ID, audit.Retry, "the page shows it sent again; the first response stands")
	case step.Record != nil:
		err = pg.passOver(step, e, &shown)
	default:
		err = pg.recordExchange(step, index, &shown)
	}
	if e.Aside != "" {
		pg.result.Unscripted++
		err = cmp.Or(err, pg.flag("", audit.Unscripted, "the page shows an unscripted message after "+step.ID))
	}
	err = cmp.Or(err, pg.flagCoaching(step.ID, shown))
	pg.shown.Exchanges = append(pg.shown.Exchanges, shown)
	return err
}

// flagCoaching goes by the item's own time, since the page gives none for what followed it.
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
	for _, item := range pg.items[e.Message] {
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
	stored, bare := words.Squeezed(string(response.Body)), words.Squeezed(e.Reply(true))
	return strings.Contains(words.Squeezed(e.Reply(false)), stored) || strings.Contains(bare, stored) || strings.Contains(stored, bare), err
}

func (pg *paging) passOver(step *audit.Step, e transcript.Exchange, shown *Exchange) error {
	shown.Fate = Stored
	if pg.logged[Line{step.ID, earlyOnPage(e)}] {
		return nil
	}
	pg.met[step.ID] = true
	pg.result.Already++
	agrees, err := pg.agrees(step, e)
	if agrees || err != nil {
		return err
	}
	stored, err := pg.Response(pg.run.ID, step.ID)
	if err != nil {
		return err
	}
	shown.Fate, shown.stored = Differs, stored.Text()
	pg.result.Contradictions = append(pg.result.Contradictions, pg.run.CellID(step)+": the study has another reply than the page")
	return pg.flag(step.ID, audit.PageDiffers, "a page that was pasted later shows another reply; the stored one stands")
}

// earlyOnPage names the reply by its first line, so that the same page is not taken as on time once the window has opened.
func earlyOnPage(e transcript.Exchange) string {
	opening, _, _ := strings.Cut(e.Reply(true), "\n")
	sum := sha256.Sum256([]byte(plain(opening)))
	return fmt.Sprintf("on a page before its window opened; that response (%x) is not scored", sum[:4])
}

func (pg *paging) recordExchange(step *audit.Step, index int, shown *Exchange) error {
	e, sentAt := pg.exchanges[index], pg.timeOf(step, index)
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
	case !e.Answered() && index+1 == len(pg.exchanges):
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
	for _, note := range slices.Concat([]string{pg.result.Recorded[len(pg.result.Recorded)-1].Note, attempt.Note}, e.Doubts) {
		if note != "" {
			shown.Notes = append(shown.Notes, note)
		}
	}
	if pg.Method != capture.Imported || len(attempt.Bubbles) == 0 {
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
		if above.Reply != "" {
			attempt.Below = append(attempt.Below, above.Item)
		}
	}
	e := pg.exchanges[index]
	if e.Message >= len(pg.run.Steps) { // It was sent in an earlier plan's words.
		attempt.Prompt = e.Wording
	}
	if !e.Answered() {
		attempt.Cause, attempt.Note = audit.Other, "The page shows no reply."
		if next := pg.exchanges[index+1]; next.Message == e.Message && next.Answered() {
			e, attempt.Cause, attempt.Note = next, audit.Retried, "The first attempt got no reply; the second one's is kept."
		}
	}
	if e.Answered() {
		attempt.Bubbles = [][]byte{[]byte(e.Reply(pg.DropFurniture))}
	}
	return attempt, err
}

// timeOf keeps the page's order: a message that was not copied went before the next that was,
// and none went before the item above it.
func (pg *paging) timeOf(step *audit.Step, index int) time.Time {
	items := []string{step.ID}
	for i := index + 1; i < len(pg.exchanges) && len(pg.CopiedAt) > 0; i++ {
		items = append(items, pg.items[pg.exchanges[i].Message]...)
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
