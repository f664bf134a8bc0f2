package capture

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/storage/wholefile"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Draft is a response that has been pasted but not confirmed. It lies beside
// the study, which holds only what is final, and it survives a crash.
type Draft struct {
	Bubbles  [][]byte   `json:"bubbles"`
	Method   Method     `json:"method"`
	Evidence []string   `json:"evidence"`
	Uploads  []Upload   `json:"uploads,omitempty"`
	SentAt   time.Time  `json:"sent_at,omitzero"`
	Setup    plan.Setup `json:"setup"`
	// NewChat is the word of the operator, or of a driver, that the message opened a new chat.
	NewChat bool `json:"new_chat,omitempty"`
	// OldChat is the operator's word that it did not, which is kept so that they are not asked again.
	OldChat bool `json:"old_chat,omitempty"`
	// Calls are those that a memory layer answered on the way to the reply.
	Calls []storage.LayerCall `json:"calls,omitempty"`
	// Reasoning is what a model thought before a driven reply. Doubt says why that reply or its history seems cut.
	Reasoning        string `json:"reasoning,omitempty"`
	Doubt            string `json:"doubt,omitempty"`
	PrivateReasoning bool   `json:"private_reasoning,omitempty"`
	// Screenshot shows a driven exchange on its page. Unfinished is what the page had of a reply that failed.
	Screenshot []byte `json:"screenshot,omitempty"`
	Unfinished string `json:"unfinished,omitempty"`
	// PastedAt dates a response that is confirmed only after a crash or a long break.
	PastedAt time.Time `json:"pasted_at,omitzero"`
	// CopiedAt is when each message was first copied, by item: this draft's own, and those sent ahead of its reply.
	// NoteCopy saves it, for the whole run.
	CopiedAt map[string]time.Time `json:"-"`
}

// Empty reports whether there is nothing worth keeping.
func (d Draft) Empty() bool {
	return len(d.Bubbles) == 0 && len(d.Evidence)+len(d.Uploads) == 0 && d.SentAt.IsZero() && d.Setup == plan.Setup{} && !d.NewChat && !d.OldChat
}

// HasReply reports whether any bubble holds more than white space.
func (d Draft) HasReply() bool {
	return slices.ContainsFunc(d.Bubbles, func(bubble []byte) bool { return !blank(bubble) })
}

func blank(bubble []byte) bool { return len(bytes.TrimSpace(bubble)) == 0 }

// Add appends a bubble, or refuses it and leaves the draft as it was.
func (d *Draft) Add(bubble []byte, method Method) error {
	// A stray Enter or Tab before the paste is no bubble.
	bubbles := append(slices.DeleteFunc(slices.Clone(d.Bubbles), blank), bubble)
	if err := cmp.Or(CheckResponse([][]byte{bubble}), CheckResponse(bubbles)); err != nil {
		return err
	}
	// Only a response that came wholly from files is exact.
	if len(bubbles) == 1 || method == Pasted {
		d.Method = method
	}
	d.Bubbles = bubbles
	return nil
}

// NotePaste keeps the time at which the reply first came. A reply that is taken back takes its times with it.
func (d *Draft) NotePaste(now time.Time) {
	if d.HasReply() {
		d.PastedAt = cmp.Or(d.PastedAt, now)
		return
	}
	if d.SentAt.Equal(d.PastedAt) {
		d.SentAt = time.Time{}
	}
	d.PastedAt = time.Time{}
}

// Warning is the item's, except that a message sent within its window is not late.
func (d Draft) Warning(next Next, zone *time.Location) string {
	next.Late = next.Late && (d.SentAt.IsZero() || d.SentAt.After(next.ClosesAt))
	return next.Warning(zone)
}

// DatedByPaste takes the paste's time for the sending time once they may differ,
// so that a reply pasted within its window is not late for being confirmed after it.
func (d Draft) DatedByPaste(now time.Time) Draft {
	const shortBreak = 2 * time.Minute
	if d.SentAt.IsZero() && !d.PastedAt.IsZero() && now.Sub(d.PastedAt) > shortBreak {
		d.SentAt = d.PastedAt
	}
	return d
}

// Attempt turns the draft into what Record takes.
func (d Draft) Attempt(run, item string) (Attempt, error) {
	attempt := Attempt{Run: run, Item: item, Bubbles: d.Bubbles, Method: d.Method, SentAt: d.SentAt, Setup: d.Setup, NewChat: d.NewChat}
	for _, path := range d.Evidence {
		file, err := EvidenceFile(path)
		if err != nil {
			return Attempt{}, err
		}
		attempt.Evidence = append(attempt.Evidence, file)
	}
	for _, upload := range d.Uploads {
		// A phone's picture can show its owner's notifications, or hold the place where it was taken.
		if err := attempt.Keep(upload.Name, upload.Content, true); err != nil {
			return Attempt{}, err
		}
	}
	err := cmp.Or(
		attempt.Keep("reasoning.txt", []byte(d.Reasoning), d.PrivateReasoning),
		attempt.Keep("screenshot.png", d.Screenshot, true),
		attempt.Keep("unfinished-reply.txt", []byte(d.Unfinished), true),
	)
	return attempt, err
}

// recorder is Record or RecordMissed.
type recorder func(*study.Study, Attempt) (Receipt, error)

// Store records the draft, as NE if a cause is given, and then drops it.
func (d Draft) Store(record recorder, s *study.Study, run, item string, cause audit.Cause, note string) (Receipt, error) {
	if cause != "" && CheckResponse(d.Bubbles) != nil {
		d.Bubbles = nil
	}
	attempt, err := d.Attempt(run, item)
	if err != nil {
		return Receipt{}, err
	}
	attempt.Cause, attempt.Note = cause, note
	receipt, err := record(s, attempt)
	if err == nil {
		_ = KeepDraft(s, run, item, Draft{}) // A leftover draft of a recorded item is never offered.
		TidyCopies(s, run)
	}
	return receipt, err
}

// displacedPaste gives the reply that waits for an attempt's item, unless the attempt holds its words.
// A page, an export or a command would otherwise drop it unseen, and it may be the first reply.
func displacedPaste(s *study.Study, run string, a Attempt) []byte {
	var waiting Draft
	if readDraftFile(draftPath(s, run, a.Item), &waiting) != nil || !waiting.HasReply() {
		return nil // Capture reports a draft that cannot be read.
	}
	recorded := words.Squeezed(string(bytes.Join(a.Bubbles, nil)) + a.Shown)
	for _, bubble := range waiting.Bubbles {
		if !strings.Contains(recorded, words.Squeezed(string(bubble))) {
			return bytes.Join(waiting.Bubbles, []byte(BubbleBreak))
		}
	}
	return nil
}

func draftPath(s *study.Study, run, item string) string {
	name := sha256.Sum256([]byte(s.ID() + "/" + run + "/" + item))
	return filepath.Join(s.Path()+study.DraftsEnding, fmt.Sprintf("%x.json", name[:8]))
}

// KeepDraft saves the draft for an item; an empty one is removed.
func KeepDraft(s *study.Study, run, item string, draft Draft) error {
	path := draftPath(s, run, item)
	if !draft.Empty() {
		return withDrafts(s, func() error { return writeDraftFile(path, draft) })
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return withDrafts(s, func() error { return removeDraftFile(path) })
}

// withDrafts lets one writer at a time into the folder, since removing the last draft removes the folder too.
func withDrafts(s *study.Study, change func() error) error {
	return wholefile.InTurn(s.Path()+study.DraftsEnding, func(string) error { return change() })
}

func removeDraftFile(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(filepath.Dir(path)) // It stays while it holds other drafts.
	return nil
}

func writeDraftFile(path string, content any) error {
	if err := wholefile.EnsureFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return wholefile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(content) })
}

// readDraftFile leaves content as it is where there is no file.
func readDraftFile(path string, content any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(data, content)
}

// ReadDraft gives the saved draft for an item, or an empty one.
func ReadDraft(s *study.Study, run, item string) (draft Draft, err error) {
	if err := readDraftFile(draftPath(s, run, item), &draft); err != nil {
		return Draft{}, err
	}
	draft.CopiedAt, err = readCopies(s, run)
	return draft, err
}

// HasPaste looks at the item that is due, and at the overdue one before it. Capture reports a draft that cannot be read.
func HasPaste(s *study.Study, next *Next) bool {
	if next == nil || next.Item == nil {
		return false
	}
	draft, _ := ReadDraft(s, *next.Run, *next.Item)
	return len(draft.Bubbles) > 0 || HasPaste(s, next.Overdue)
}
