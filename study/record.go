package study

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/safetext"
	"memaudit/study/textenc"
	"memaudit/study/words"
)

const (
	// MaxResponseSize is the limit for all bubbles of a response together.
	MaxResponseSize = 1 << 20
	// BubbleBreak stands between the bubbles of a stored response.
	BubbleBreak = "\n\n"
	// An entry made longer than this after sending rests on notes or memory.
	promptEntry = 24 * time.Hour
)

// Method is how a response reached the study.
type Method string

// A file is kept byte for byte; a paste as the terminal delivered it.
const (
	Pasted   Method = "paste"
	FromFile Method = "file"
	Imported Method = "import"
	Driven   Method = "driver"
)

// Capture is a response to one item, or the failure to get one.
type Capture struct {
	Run, Item string
	Bubbles   [][]byte
	Method    Method
	Evidence  []Evidence
	// SentAt is zero for now.
	SentAt time.Time
	// Cause makes the item NE. A response given with it is kept, and not scored.
	Cause audit.Cause
	Note  string
	// Setup holds what has changed since the run's last response.
	Setup plan.Setup
	// Prompt is the message as sent, where it differs from the script's spelling.
	Prompt string
}

// Receipt says what a capture did.
type Receipt struct {
	Run      string      `json:"run"`
	Item     string      `json:"item"`
	Bytes    int         `json:"bytes"`
	Cause    audit.Cause `json:"cause,omitempty"`
	Warnings []string    `json:"warnings"`
	// Finished names the checkpoint that this capture ended, if it did.
	Finished *int `json:"finished_day,omitempty"`
}

// Summary says in a sentence what was stored.
func (r Receipt) Summary() string {
	if r.Cause != "" {
		return fmt.Sprintf("Logged %s/%s as NE (%s).", r.Run, r.Item, r.Cause)
	}
	return fmt.Sprintf("Recorded %s/%s (%s).", r.Run, r.Item, words.Size(r.Bytes))
}

// ReadResponse reads a response from a file, byte for byte.
func ReadResponse(path string) ([]byte, error) {
	return textenc.ReadBytes(path, "a response", MaxResponseSize)
}

// Record keeps a capture, if the protocol allows it.
func (s *Study) Record(capture Capture) (receipt Receipt, err error) {
	err = s.Do(func(op *Op) error {
		receipt, err = op.Record(capture)
		return err
	})
	return receipt, err
}

// Record is Study.Record within an operation. Pasted, imported and driven
// responses all pass through here.
func (op *Op) Record(c Capture) (Receipt, error) {
	run, err := op.Run(c.Run)
	if err != nil {
		return Receipt{}, err
	}
	record := &storage.Record{
		Run: run.ID, Item: c.Item, Version: run.Protocol.Current().Version, SentAt: op.Now, EnteredAt: op.Now,
		Actor: op.Actor, Delivered: len(c.Bubbles) > 0, Cause: string(c.Cause), Note: strings.TrimSpace(c.Note),
	}
	if !c.SentAt.IsZero() {
		record.SentAt = c.SentAt.UTC().Truncate(time.Second)
		if err := op.checkSentAt(run, record); err != nil {
			return Receipt{}, err
		}
	}
	turn, err := run.Admit(c.Item, record.SentAt)
	if err = cmp.Or(err, c.check()); err != nil {
		return Receipt{}, err
	}
	record.Late = turn.Checkpoint.State == audit.Overdue && record.Delivered
	if record.Late && c.Cause == "" && run.Protocol.Rules.Late == plan.ExcludeLate {
		record.Cause = string(audit.Late)
	}
	if turn.Step.Probe != nil && record.Cause == "" {
		if record.Code, err = op.newReviewCode(); err != nil {
			return Receipt{}, err
		}
	}
	receipt := Receipt{Run: run.ID, Item: c.Item, Cause: audit.Cause(record.Cause), Warnings: []string{}}
	if err := op.storeCapture(run, turn, record, c, &receipt); err != nil {
		return Receipt{}, err
	}
	receipt.describe(run, op.advance(run, audit.Rows{Records: []*storage.Record{record}}), turn)
	if receipt.Finished != nil {
		op.milestone = safetext.FileName(run.ID + "-" + audit.DayName(*receipt.Finished))
	}
	if c.Cause != "" {
		op.Log("failure", fmt.Sprintf("%s (%s)", run.CellID(turn.Step), c.Cause))
	} else {
		op.Log("capture", run.CellID(turn.Step))
	}
	return receipt, nil
}

func (c Capture) check() error {
	if c.Cause != "" && !slices.Contains(audit.Causes, c.Cause) {
		return refuse.Because("%q is not a cause of NE", c.Cause).Hint("choose from %s", words.List(audit.Causes))
	}
	if c.Cause == audit.PrerequisiteMissing {
		return refuse.Because("%s is not for an operator to give", c.Cause).Hint("log the item that failed; the cells that need it follow by themselves")
	}
	if c.Cause != "" && strings.TrimSpace(c.Note) == "" {
		return refuse.Because("an NE needs a note").Hint("say what happened, with --note TEXT")
	}
	if c.Cause != "" && len(c.Bubbles) == 0 {
		return nil
	}
	return CheckResponse(c.Bubbles)
}

// CheckResponse refuses a response that is empty or too large.
func CheckResponse(bubbles [][]byte) error {
	body := bytes.Join(bubbles, []byte(BubbleBreak))
	if len(body) > MaxResponseSize {
		return refuse.Because("the response is too large: the limit is %s", textenc.Limit(MaxResponseSize)).
			Hint("record only the product's reply, and attach anything else as evidence")
	}
	if !bytes.ContainsFunc(body, func(r rune) bool { return !unicode.IsSpace(r) && r != '\uFEFF' }) {
		return refuse.Because("the response is empty").Hint("if the product gave no reply, log an NE with its cause instead")
	}
	return nil
}

func (op *Op) checkSentAt(run *audit.Run, record *storage.Record) error {
	show := func(t time.Time) string { return t.In(run.Protocol.Zone).Format(time.RFC3339) }
	wrong := func(where string, bound time.Time) error {
		return refuse.Because("%s/%s: the sending time %s lies %s (%s)", run.ID, record.Item, show(record.SentAt), where, show(bound)).
			Hint("give the time at which this message was really sent")
	}
	if record.SentAt.After(op.Now) {
		return wrong("in the future, after the study's clock", op.Now)
	}
	if lockedAt := run.Protocol.Versions[0].At; record.SentAt.Before(lockedAt) {
		return wrong("before the lock", lockedAt)
	}
	if n := len(run.Rows.Records); n > 0 && record.SentAt.Before(run.Rows.Records[n-1].SentAt) {
		return wrong("before the previous item, "+run.Rows.Records[n-1].Item, run.Rows.Records[n-1].SentAt)
	}
	return nil
}

func (op *Op) storeCapture(run *audit.Run, turn audit.Turn, record *storage.Record, c Capture, receipt *Receipt) error {
	rows := []storage.Row{record}
	deviate := func(kind audit.DeviationKind, note string) {
		receipt.Warnings = append(receipt.Warnings, note)
		rows = append(rows, &storage.Deviation{Run: run.ID, Item: c.Item, Kind: string(kind), Note: note, At: op.Now, Actor: op.Actor})
	}
	if record.Late {
		fate := "it is scored and flagged"
		if record.Cause != "" {
			fate = "it is kept as evidence, and the cell is NE"
		}
		deviate(audit.SentLate, fmt.Sprintf("late: sent %s after the window closed; %s", words.Span(record.SentAt.Sub(turn.Checkpoint.ClosesAt)), fate))
	}
	if delay := op.Now.Sub(record.SentAt); delay > promptEntry {
		deviate(audit.EnteredLate, fmt.Sprintf("entered %s after it was sent", words.Span(delay)))
	}
	if record.Delivered {
		last, err := op.Setup(run)
		if err != nil {
			return err
		}
		setup := plan.Setup{Plan: cmp.Or(c.Setup.Plan, last.Plan), Model: cmp.Or(c.Setup.Model, last.Model), Memory: cmp.Or(c.Setup.Memory, last.Memory)}
		if setup != run.Product.Setup {
			deviate(audit.SetupChanged, setupChange(run.Product.Setup, setup))
		}
		response := responseRow(run, turn.Step, c, setup)
		receipt.Bytes = len(response.Body)
		rows = append(rows, response)
	}
	if err := op.Tx.Add(rows...); err != nil {
		return err
	}
	return op.attach(run.ID, c.Item, c.Evidence)
}

func responseRow(run *audit.Run, step *audit.Step, c Capture, setup plan.Setup) *storage.Response {
	sizes := make([]string, len(c.Bubbles))
	for i, bubble := range c.Bubbles {
		sizes[i] = strconv.Itoa(len(bubble))
	}
	return &storage.Response{
		Run: run.ID, Item: step.ID, Method: string(c.Method), ProductPlan: setup.Plan, Model: setup.Model, Memory: setup.Memory,
		BubbleSizes: strings.Join(sizes, " "), Prompt: cmp.Or(c.Prompt, step.Say), Body: bytes.Join(c.Bubbles, []byte(BubbleBreak)),
	}
}

// Response gives the text kept for a delivered item.
func (v *View) Response(run, item string) (storage.Response, error) {
	response, err := storage.Last[storage.Response](v.Reader, storage.Is("run", run), storage.Is("item", item))
	if err != nil || response == nil {
		return storage.Response{}, cmp.Or(err, fmt.Errorf("%w: the response of %s/%s is missing", storage.ErrDamaged, run, item))
	}
	return *response, nil
}

func (op *Op) newReviewCode() (string, error) {
	for {
		code := rand.Text()[:8]
		if taken, err := storage.Count[storage.Record](op.Reader, storage.Is("code", code)); err != nil || taken == 0 {
			return code, err
		}
	}
}

// describe adds what the capture did to the rest of the run.
func (r *Receipt) describe(before, after *audit.Run, turn audit.Turn) {
	lost := map[audit.Cause][]string{}
	finished := true
	for i := range after.Steps {
		step := &after.Steps[i]
		if before.Steps[i].Open() && step.Record == nil && step.Cause != "" {
			lost[step.Cause] = append(lost[step.Cause], step.ID)
		}
		finished = finished && (step.Day != turn.Step.Day || !step.Open())
	}
	for _, cause := range audit.Causes {
		if items := lost[cause]; len(items) > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s became NE (%s): %s", words.Count(len(items), "cell"), words.Spaced(cause), words.List(items)))
		}
	}
	if finished {
		r.Finished = new(turn.Step.Day)
	}
}
