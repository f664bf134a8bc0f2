package remote

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/importer"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
	"memaudit/tui/shell"
)

// deed is the button that sent the operator's form.
type deed string

const (
	// autosave comes from the script, and wants no page back.
	autosave    deed = "autosave"
	attach      deed = "attach"
	detach      deed = "detach"
	newChat     deed = "new-chat"
	oldChat     deed = "old-chat"
	record      deed = "record"
	recordAsIs  deed = "record-as-is"
	noEvidence  deed = "ne"
	missedWhole deed = "missed"
)

// entry is the operator's form, for the one item that it names.
type entry struct {
	*visit
	run, item, reply string
	deed             deed
	draft            capture.Draft
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// replyOf is a draft as a browser's box would hold it.
func replyOf(draft capture.Draft) string {
	return lineEnds.Replace(string(bytes.Join(draft.Bubbles, []byte(capture.BubbleBreak))))
}

// takeReply saves all that the form holds as the item's draft, and only then does what its button asks.
func takeReply(v *visit) error {
	v.server.drafting.Lock()
	defer v.server.drafting.Unlock()
	e := &entry{visit: v, run: v.field("run"), item: v.field("item"), reply: v.field("reply"), deed: deed(v.field("do"))}
	if e.run == "" {
		return errBadForm
	}
	next, err := capture.NextOf(v.study, e.run)
	if err != nil {
		return e.overtaken(err)
	}
	if e.isFor(next.Overdue) {
		next = *next.Overdue
	}
	if !e.isFor(&next) {
		return e.stale()
	}
	e.run = *next.Run
	err = e.keepDraft()
	switch {
	case err != nil:
		return e.refused(err)
	case e.deed == autosave:
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	case e.deed == attach || e.deed == detach || e.deed == newChat || e.deed == oldChat:
		return v.backToRun()
	case e.draft.HasReply() && e.draft.OwesChatAnswer(next):
		return e.refused(refuse.Because("this message should open a new chat").Of(refuse.Missing).Hint("say first whether it did"))
	case e.deed == record || e.deed == recordAsIs:
		return e.recordUnlessDoubted()
	case e.field("cause") == "":
		return e.refused(refuse.Because("an NE needs a cause").Of(refuse.Missing).Hint("choose what went wrong"))
	case e.deed == noEvidence:
		return e.store(capture.Record, audit.Cause(e.field("cause")), e.field("note"))
	case e.deed == missedWhole:
		return e.store(capture.RecordMissed, audit.Cause(e.field("cause")), e.field("note"))
	}
	return e.refused(errBadForm)
}

func (e *entry) isFor(next *capture.Next) bool {
	return next != nil && next.Item != nil && *next.Item == e.item
}

func (e *entry) now() (time.Time, error) {
	return study.Query(e.study, func(v *study.View) (time.Time, error) { return v.Now, nil })
}

func (e *entry) keepDraft() (err error) {
	now, errNow := e.now()
	e.draft, err = capture.ReadDraft(e.study, e.run, e.item)
	if err := cmp.Or(errNow, err); err != nil {
		return err
	}
	// Emptying the box is saved as it happens, so this box never held the reply that waits.
	if e.draft.HasReply() && e.reply == "" && e.deed != autosave {
		e.reply = replyOf(e.draft)
		return refuse.Because("a reply to this message was pasted elsewhere, and is in the box now").Of(refuse.Exists).Hint("check it, and try again")
	}
	// A reply that the console took keeps its bubbles and its bytes, unless it was edited here.
	if e.reply != replyOf(e.draft) {
		e.draft.Bubbles = nil
		if strings.TrimSpace(e.reply) != "" {
			if err := e.draft.Add([]byte(e.reply), capture.Pasted); err != nil {
				return err
			}
		}
	}
	e.draft.NotePaste(now)
	if e.deed == newChat || e.deed == oldChat {
		e.draft.NewChat, e.draft.OldChat = e.deed == newChat, e.deed == oldChat
	}
	if e.deed == detach {
		e.draft.Uploads = nil
	}
	errUpload := e.takeUploads()
	return cmp.Or(capture.KeepDraft(e.study, e.run, e.item, e.draft), errUpload)
}

func (e *entry) takeUploads() error {
	if e.r.MultipartForm == nil {
		return nil
	}
	for _, header := range e.r.MultipartForm.File["screenshot"] {
		file, err := header.Open()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
		if err := e.draft.AddUpload(header.Filename, content); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) recordUnlessDoubted() error {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(e.reply)))
	if vouched := e.deed == recordAsIs && e.field("doubted") == digest; !vouched {
		doubts, err := e.doubts()
		if err != nil {
			return e.refused(err)
		}
		if len(doubts) > 0 {
			e.status = http.StatusUnprocessableEntity
			return e.showAgain(doubts, digest)
		}
	}
	return e.store(capture.Record, "", "")
}

func (e *entry) doubts() ([]string, error) {
	// The box runs a reply's bubbles together, with a blank line between them.
	reply := replyOf(e.draft)
	doubts, err := capture.Suspicions(e.study, e.run, e.item, bytes.Split([]byte(reply), []byte(capture.BubbleBreak)))
	if err != nil || len(doubts) > 0 {
		return doubts, err
	}
	page := importer.Pasted(e.run, reply, e.draft)
	split, err := page.PreviewPaste(e.study)
	if _, unsplittable := refuse.As(err); split != nil || unsplittable {
		return []string{"the reply holds a message of the script, as a copied chat would; only the console can split one"}, nil
	}
	return nil, err
}

func (e *entry) store(write func(*study.Study, capture.Attempt) (capture.Receipt, error), cause audit.Cause, note string) error {
	now, errNow := e.now()
	talk, err := capture.ConversationAt(e.study, e.run, e.item)
	if err := cmp.Or(errNow, err); err != nil {
		return e.refused(err)
	}
	receipt, err := e.draft.DatedByPaste(now).DatedByCopy(talk).Store(write, e.study, e.run, e.item, cause, note)
	if err != nil {
		return e.refused(err)
	}
	receipt.Cause = audit.Cause(words.Spaced(receipt.Cause))
	summary := receipt.Summary()
	if receipt.Finished != nil {
		summary += " That ends " + audit.DayName(*receipt.Finished) + "."
	}
	e.tell(document.Good, summary)
	for _, warning := range receipt.Warnings {
		e.tell(document.Warning, shell.Sentence(warning)+".")
	}
	// The run's own page asks for the attestation that follows seeding.
	if receipt.Finished != nil && *receipt.Finished != audit.SeedingDay {
		return e.goTo("", nil)
	}
	return e.backToRun()
}

// refused gives the reply back in its box.
func (e *entry) refused(err error) error {
	e.complain(err)
	return e.showAgain(nil, "")
}

func (e *entry) showAgain(doubts []string, digest string) error {
	if e.deed == autosave {
		e.w.WriteHeader(e.status)
		return nil
	}
	page, err := readRun(e.visit, e.isFor)
	if err != nil || !e.isFor(&page.Next) {
		return e.overtaken(err)
	}
	page.Reply, page.Doubts, page.Doubted = e.reply, doubts, digest
	return e.show("run", page)
}

// stale takes a second tap on Record for the first, and stores nothing else.
func (e *entry) stale() error {
	stored, err := capture.DetailOf(e.study, e.run+"/"+e.item)
	repeated := err == nil && stored.Response != nil && *stored.Response == e.reply
	hasUpload := e.r.MultipartForm != nil && len(e.r.MultipartForm.File) > 0
	if repeated && !hasUpload && (e.deed == record || e.deed == recordAsIs) {
		return e.backToRun()
	}
	return e.overtaken(nil)
}

// overtaken gives the reply back on a page with no form, so that it cannot go to the item that is due now.
func (e *entry) overtaken(err error) error {
	if err != nil {
		e.complain(err)
	}
	e.status = http.StatusConflict
	if e.deed == autosave {
		e.w.WriteHeader(e.status)
		return nil
	}
	return e.show("overtaken", struct{ Run, Item, Reply string }{e.run, e.item, e.reply})
}
