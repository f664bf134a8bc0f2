// Package capture gets the products' responses into a study: what to send next, and what came back.
package capture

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
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/input"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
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

// Attempt is a response to one item, or the failure to get one.
type Attempt struct {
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
	// Shown is the whole reply as its user saw it, where the bubbles hold a vendor's markup. People read it in their place.
	Shown string
	// NewChat says that the message opened a new chat. Below names items that stand above it in its chat, which overrules that.
	NewChat bool
	Below   []string
}

// Receipt says what a capture did.
type Receipt struct {
	Run      string      `json:"run"`
	Item     string      `json:"item"`
	Bytes    int         `json:"bytes"`
	Cause    audit.Cause `json:"cause,omitempty"`
	Warnings []string    `json:"warnings"`
	// Items are all that a missed checkpoint logged, from Item on.
	Items []string `json:"items,omitempty"`
	// Finished names the checkpoint that this capture ended, if it did.
	Finished *int `json:"finished_day,omitempty"`

	skipped []*audit.Step
}

// Summary says in a sentence what was stored.
func (r Receipt) Summary() string {
	if len(r.Items) > 1 {
		return fmt.Sprintf("Logged %s of %s as NE (%s).", words.Count(len(r.Items), "message"), r.Run, r.Cause)
	}
	if r.Cause != "" {
		return fmt.Sprintf("Logged %s/%s as NE (%s).", r.Run, r.Item, r.Cause)
	}
	return fmt.Sprintf("Recorded %s/%s (%s).", r.Run, r.Item, words.Size(r.Bytes))
}

// ReadResponse reads a response from a file, byte for byte.
func ReadResponse(path string) ([]byte, error) {
	return input.ReadBytes(path, "a response", MaxResponseSize)
}

// Record keeps an attempt, if the protocol allows it.
func Record(s *study.Study, attempt Attempt) (Receipt, error) {
	return study.Perform(s, func(op *study.Op) (Receipt, error) { return RecordIn(op, attempt) })
}

// RecordIn is Record within an operation. Pasted, imported and driven
// responses all pass through here.
func RecordIn(op *study.Op, a Attempt) (Receipt, error) {
	run, err := op.Run(a.Run)
	if err != nil {
		return Receipt{}, err
	}
	record := &storage.Record{
		Run: run.ID, Item: a.Item, Version: run.Protocol.Current().Version, SentAt: op.Now, EnteredAt: op.Now,
		Actor: op.Actor, Delivered: len(a.Bubbles) > 0, Cause: string(a.Cause), Note: strings.TrimSpace(a.Note),
	}
	if !a.SentAt.IsZero() {
		record.SentAt = a.SentAt.UTC().Truncate(time.Second)
		if err := checkSentAt(op, run, record, run.SentAfter(record.SentAt), nil); err != nil {
			return Receipt{}, err
		}
	}
	turn, err := run.Admit(a.Item, record.SentAt)
	err = cmp.Or(err, a.check())
	if err != nil {
		return Receipt{}, err
	}
	record.Late = turn.Checkpoint.State == audit.Overdue && record.Delivered
	if record.Late && a.Cause == "" && run.Protocol.Rules.Late == plan.ExcludeLate {
		record.Cause = string(audit.Late)
	}
	record.Chat = a.chatIn(run)
	if turn.Step.Probe != nil && record.Cause == "" {
		record.Code, err = newReviewCode(op)
		if err != nil {
			return Receipt{}, err
		}
	}
	receipt := Receipt{Run: run.ID, Item: a.Item, Cause: audit.Cause(record.Cause), Warnings: []string{}}
	if err := storeCapture(op, run, turn, record, a, &receipt); err != nil {
		return Receipt{}, err
	}
	run, receipt.skipped = op.Advance(run, audit.Rows{Records: []*storage.Record{record}})
	receipt.describe(run, turn.Step.Item)
	if receipt.Finished != nil {
		op.BackUpAfter()
	}
	if a.Cause != "" {
		op.Log("failure", fmt.Sprintf("%s (%s)", run.CellID(turn.Step), a.Cause))
	} else {
		op.Log("capture", run.CellID(turn.Step))
	}
	return receipt, nil
}

// chatIn gives the number of the attempt's chat, or nil if that is the chat of the last record.
func (a Attempt) chatIn(run *audit.Run) *int64 {
	opens := a.NewChat || run.Product.Layer != nil
	if len(run.Rows.Records) == 0 || !opens && len(a.Below) == 0 {
		return nil
	}
	chats := run.Chats()
	var shared []int64
	for _, item := range a.Below {
		if step := run.Step(item); step != nil && step.Record != nil {
			shared = append(shared, chats.Of(step))
		}
	}
	switch {
	case len(shared) > 0 && slices.Min(shared) != chats.Current:
		return new(slices.Min(shared))
	case len(shared) == 0 && opens:
		return new(chats.Newest + 1)
	}
	return nil
}

// chatDeparture says how a probe's chat departs from the plan, once for each checkpoint.
func chatDeparture(run *audit.Run, step *audit.Step, record *storage.Record) string {
	if step.Probe == nil || !record.Delivered || run.Product.Layer != nil {
		return ""
	}
	chats := run.Chats()
	switch opens := record.Chat != nil && *record.Chat > chats.Newest; {
	case opens && !run.Product.InNewChats():
		return "asked in a new chat, though the plan keeps this product in one"
	case !opens && chats.WantsNew(step.Item) && !run.Begun(step.Item):
		return "the plan wants a new chat for " + audit.DayName(step.Day) + ", and nothing says that this was asked in one"
	}
	return ""
}

func (a Attempt) check() error {
	if a.Cause != "" && !slices.Contains(audit.Causes, a.Cause) {
		return refuse.Because("%q is not a cause of NE", a.Cause).Hint("choose from %s", words.List(audit.Causes))
	}
	if a.Cause == audit.PrerequisiteMissing {
		return refuse.Because("%s is not for an operator to give", a.Cause).
			Hint("log the item that failed; the cells that need it follow by themselves")
	}
	if a.Cause != "" && strings.TrimSpace(a.Note) == "" {
		return refuse.Because("an NE needs a note").Of(refuse.NeedsReason).Hint("say what happened, with --note TEXT")
	}
	if a.Cause != "" && len(a.Bubbles) == 0 {
		return nil
	}
	return cmp.Or(CheckResponse(a.Bubbles), checkSize(len(a.Shown)))
}

func checkSize(size int) error {
	if size > MaxResponseSize {
		return refuse.Because("the response is too large: the limit is %s", input.Limit(MaxResponseSize)).
			Of(refuse.TooLarge).Hint("record only the product's reply, and attach anything else as evidence")
	}
	return nil
}

// CheckResponse refuses a response that is empty or too large.
func CheckResponse(bubbles [][]byte) error {
	body := bytes.Join(bubbles, []byte(BubbleBreak))
	if err := checkSize(len(body)); err != nil {
		return err
	}
	if !bytes.ContainsFunc(body, func(r rune) bool { return !unicode.IsSpace(r) && r != '\uFEFF' }) {
		return refuse.Because("the response is empty").
			Of(refuse.BadInput).Hint("if the product gave no reply, log an NE with its cause instead")
	}
	return nil
}

// checkSentAt holds a record between those before it and the delivered ones after it.
func checkSentAt(op *study.Op, run *audit.Run, record *storage.Record, before, after []*storage.Record) error {
	show := func(t time.Time) string { return t.In(run.Protocol.Zone).Format(time.RFC3339) }
	wrong := func(where string, bound time.Time) error {
		return refuse.Because("%s/%s: the sending time %s lies %s (%s)", run.ID, record.Item, show(record.SentAt), where, show(bound)).
			Of(refuse.BadTime).Hint("give the time at which this message was really sent")
	}
	if record.SentAt.After(op.Now) {
		return wrong("in the future, after the study's clock", op.Now)
	}
	if lockedAt := run.Protocol.Versions[0].At; record.SentAt.Before(lockedAt) {
		return wrong("before the lock", lockedAt)
	}
	for _, earlier := range slices.Backward(before) {
		if record.SentAt.Before(earlier.SentAt) {
			return wrong("before the previous item, "+earlier.Item, earlier.SentAt)
		}
	}
	for _, later := range after {
		if later.Delivered && record.SentAt.After(later.SentAt) {
			return wrong("after the next item, "+later.Item, later.SentAt)
		}
	}
	return nil
}

func lateNote(by time.Duration, excluded bool) string {
	fate := "the reply is scored all the same"
	if excluded {
		fate = "the reply is kept, but counts as no evidence (NE)"
	}
	return fmt.Sprintf("late: sent %s after the time allowed for it; %s", words.Span(by), fate)
}

func storeCapture(op *study.Op, run *audit.Run, turn audit.Turn, record *storage.Record, a Attempt, receipt *Receipt) error {
	rows := []storage.Row{record}
	deviate := func(kind audit.DeviationKind, note string) {
		receipt.Warnings = append(receipt.Warnings, note)
		rows = append(rows, &storage.Deviation{Run: run.ID, Item: a.Item, Kind: string(kind), Note: note, At: op.Now, Actor: op.Actor})
	}
	if record.Late {
		deviate(audit.SentLate, lateNote(record.SentAt.Sub(turn.Checkpoint.ClosesAt), record.Cause != ""))
	}
	if delay := op.Now.Sub(record.SentAt); delay > promptEntry {
		deviate(audit.EnteredLate, fmt.Sprintf("the reply was entered in the study only %s after it was sent", words.Span(delay)))
	}
	if note := chatDeparture(run, turn.Step, record); note != "" && a.Method != Driven {
		deviate(audit.OtherChat, note)
		if run.Product.InNewChats() {
			receipt.Warnings = append(receipt.Warnings, "if it was, say so with the next message, and only this one counts as asked within the old chat; "+
				"a product is reported as asked in new chats only if nine tenths of its questions were")
		}
	}
	if paste := displacedPaste(op.Study(), run.ID, a); paste != nil {
		if err := a.Keep(audit.EarlierPaste, paste, false); err != nil {
			return err
		}
		deviate(audit.OtherPaste, "another reply was pasted first and then set aside by the operator; it is kept as evidence, and is not scored")
	}
	if record.Delivered {
		last, err := Setup(op.View, run)
		if err != nil {
			return err
		}
		setup := plan.Setup{
			Plan:   cmp.Or(a.Setup.Plan, last.Plan),
			Model:  cmp.Or(a.Setup.Model, last.Model),
			Memory: cmp.Or(a.Setup.Memory, last.Memory),
		}
		if setup != run.Product.Setup {
			deviate(audit.SetupChanged, setupChange(run.Product.Setup, setup))
		}
		response := responseRow(run, turn.Step, a, setup)
		receipt.Bytes = len(response.Body)
		rows = append(rows, response)
	}
	if err := op.Tx.Add(rows...); err != nil {
		return err
	}
	return Attach(op, run.ID, a.Item, a.Evidence)
}

func responseRow(run *audit.Run, step *audit.Step, a Attempt, setup plan.Setup) *storage.Response {
	sizes := make([]string, len(a.Bubbles))
	for i, bubble := range a.Bubbles {
		sizes[i] = strconv.Itoa(len(bubble))
	}
	response := &storage.Response{
		Run: run.ID, Item: step.ID, Method: string(a.Method), ProductPlan: setup.Plan, Model: setup.Model, Memory: setup.Memory,
		BubbleSizes: strings.Join(sizes, " "), Prompt: cmp.Or(a.Prompt, step.Say), Body: bytes.Join(a.Bubbles, []byte(BubbleBreak)),
	}
	if a.Shown != "" && a.Shown != string(response.Body) {
		response.Shown = new([]byte(a.Shown))
	}
	return response
}

func newReviewCode(op *study.Op) (string, error) {
	for {
		code := rand.Text()[:8]
		if taken, err := op.RecordWithCode(code); err != nil || taken == nil {
			return code, err
		}
	}
}

// describe adds what the capture did to the rest of the run.
func (r *Receipt) describe(run *audit.Run, item *audit.Item) {
	lost := map[audit.Cause][]string{}
	for _, step := range r.skipped {
		lost[step.Cause] = append(lost[step.Cause], step.ID)
	}
	for _, cause := range audit.Causes {
		if items := lost[cause]; len(items) > 0 {
			r.Warnings = append(r.Warnings,
				fmt.Sprintf("%s became NE (%s): %s", words.Count(len(items), "cell"), words.Spaced(cause), words.List(items)))
		}
	}
	if run.Finished(item) {
		r.Finished = new(item.Day)
	}
}

// RecordMissed logs the attempt's item and the rest of its checkpoint as NE, in one operation.
// The attempt's evidence goes with the first item.
func RecordMissed(s *study.Study, attempt Attempt) (Receipt, error) {
	if attempt.Cause == "" || len(attempt.Bubbles) > 0 {
		return Receipt{}, refuse.Because("a missed checkpoint has a cause and no reply").
			Hint("record the replies that came, then log the rest as NE")
	}
	defer TidyCopies(s, attempt.Run)
	return study.Perform(s, func(op *study.Op) (Receipt, error) {
		before, err := op.Run(attempt.Run)
		if err != nil {
			return Receipt{}, err
		}
		receipt := Receipt{Run: before.ID, Item: attempt.Item, Cause: attempt.Cause, Warnings: []string{}}
		first := before.Step(attempt.Item)
		for next := 0; ; {
			logged, err := RecordIn(op, attempt)
			if err != nil {
				return Receipt{}, err
			}
			receipt.Items, receipt.skipped = append(receipt.Items, attempt.Item), append(receipt.skipped, logged.skipped...)
			after := op.Current(before)
			if after.Finished(first.Item) {
				slices.SortFunc(receipt.skipped, audit.InOrder)
				receipt.describe(after, first.Item)
				op.Log("failure", fmt.Sprintf("%s, %s of %s (%s)",
					before.ID, words.Count(len(receipt.Items), "message"), audit.DayName(first.Day), attempt.Cause))
				return receipt, nil
			}
			for after.Steps[next].Day != first.Day || !after.Steps[next].Open() {
				next++
			}
			attempt.Item, attempt.Evidence, attempt.NewChat = after.Steps[next].ID, nil, false
		}
	})
}

// Setup is how the run's account was last seen: a change stays until the
// operator, or an amendment, says otherwise.
func Setup(v *study.View, run *audit.Run) (plan.Setup, error) {
	for _, record := range slices.Backward(run.Rows.Records) {
		if !record.Delivered {
			continue
		}
		then := run.Protocol.VersionOf(record).Plan.Products
		if !slices.ContainsFunc(then, func(p plan.Product) bool { return p.ID == run.Product.ID && p.Setup == run.Product.Setup }) {
			break
		}
		response, err := v.Response(run.ID, record.Item)
		return plan.Setup{Plan: response.ProductPlan, Model: response.Model, Memory: response.Memory}, err
	}
	return run.Product.Setup, nil
}

func setupChange(locked, seen plan.Setup) string {
	var changes []string
	for _, part := range [][3]string{
		{"subscription", locked.Plan, seen.Plan}, {"model", locked.Model, seen.Model}, {"memory settings", locked.Memory, seen.Memory},
	} {
		if part[1] != part[2] {
			changes = append(changes, fmt.Sprintf("%s %q instead of the planned %q", part[0], part[2], part[1]))
		}
	}
	return "the product ran with " + strings.Join(changes, "; ")
}

// Attest records that the operator vouches for how a run was conducted.
func Attest(s *study.Study, runID string, what audit.Attestation) error {
	return s.Do(func(op *study.Op) error { return AttestIn(op, runID, what) })
}

// AttestIn is Attest within an operation.
func AttestIn(op *study.Op, runID string, what audit.Attestation) error {
	run, err := op.Run(runID)
	if err != nil {
		return err
	}
	if what == audit.CleanSeeding && run.SeededAt().IsZero() {
		return refuse.Because("%s is not seeded yet", run.ID).Hint("attest once its last fact is recorded")
	}
	op.Log("attestation", run.ID+" "+string(what))
	return op.Tx.Add(&storage.Attestation{Run: run.ID, Kind: string(what), At: op.Now, Actor: op.Actor})
}
