package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/text/words"
)

// Replacement is the product's first reply to an item, where the study holds a wrong copy or a mistaken NE.
type Replacement struct {
	Run, Item string
	Bubbles   [][]byte
	Method    Method
	Evidence  []Evidence
	// SentAt is zero to keep the time that was recorded.
	SentAt time.Time
	Cause  audit.Slip
	Why    string
}

func (r Replacement) check() error {
	if !slices.Contains(audit.Slips, r.Cause) {
		return refuse.Because("%q is not a cause for a replacement", r.Cause).
			Hint("choose from %s; a second attempt never replaces the first", words.List(audit.Slips))
	}
	return cmp.Or(revision.RequireReason("a replacement", r.Why), CheckResponse(r.Bubbles))
}

// Replace puts a reply in force, and says what that changed. Under Try it is the preview.
func Replace(op *study.Op, r Replacement) (*revision.Change, error) {
	at, err := op.Place(r.Run + "/" + r.Item)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(at.Run.CheckReplaceable(at.Step), r.check()); err != nil {
		return nil, err
	}
	w := &replacing{Op: op, run: at.Run, step: at.Step, cell: at.Run.CellID(at.Step), change: &revision.Change{
		Differences: []string{}, Warnings: []string{}, Text: &revision.TextChange{Vouched: audit.FirstReply},
	}}
	if err := w.describeRow(r); err != nil {
		return nil, err
	}
	if err := w.date(r.SentAt); err != nil {
		return nil, err
	}
	if err := w.store(r); err != nil {
		return nil, err
	}
	op.BackUpAfter()
	op.Log("replacement", w.cell)
	return w.change, nil
}

type replacing struct {
	*study.Op
	run    *audit.Run
	step   *audit.Step
	cell   string
	row    *storage.Replacement
	change *revision.Change
}

// describeRow keeps the prompt, the set-up and the timing of what it replaces.
func (w *replacing) describeRow(r Replacement) error {
	record, attempt := w.step.Record, Attempt{Bubbles: r.Bubbles, Method: r.Method}
	setup, err := Setup(w.View, w.run)
	if err != nil {
		return err
	}
	if record.Delivered {
		earlier, err := w.Response(w.run.ID, w.step.ID)
		if err != nil {
			return err
		}
		attempt.Prompt, w.change.Text.Before = earlier.Prompt, new(earlier.Text())
		setup = plan.Setup{Plan: earlier.ProductPlan, Model: earlier.Model, Memory: earlier.Memory}
	} else if setup != w.run.Product.Setup {
		if err := w.deviate(audit.SetupChanged, setupChange(w.run.Product.Setup, setup)); err != nil {
			return err
		}
	}
	response := responseRow(w.run, w.step, attempt, setup)
	w.change.Text.After = string(response.Body)
	w.row = &storage.Replacement{
		Run: w.run.ID, Item: w.step.ID, Cause: string(r.Cause), Why: strings.TrimSpace(r.Why), At: w.Now, Actor: w.Actor,
		AfterMarks: slices.ContainsFunc(w.run.Rows.Marks, func(mark *audit.Mark) bool { return mark.Item == w.step.ID }),
		Version:    record.Version, SentAt: record.SentAt, Late: record.Late,
		Method: response.Method, ProductPlan: setup.Plan, Model: setup.Model, Memory: setup.Memory,
		BubbleSizes: response.BubbleSizes, Prompt: response.Prompt, Body: response.Body,
	}
	return nil
}

// date applies the rules of order, window and lateness to the sending time.
func (w *replacing) date(sentAt time.Time) error {
	record, row := w.step.Record, w.row
	if !sentAt.IsZero() {
		row.SentAt = sentAt.UTC().Truncate(time.Second)
	}
	moved := !row.SentAt.Equal(record.SentAt)
	if record.Delivered && !moved {
		return w.keepTiming()
	}
	before, after := w.run.Around(w.step)
	if err := checkSentAt(w.Op, w.run, row.Record(), before, after); err != nil {
		return err
	}
	lateBy, cause, err := w.run.Timing(w.step, row.SentAt)
	if err != nil {
		return err
	}
	row.Late, row.NECause = lateBy > 0, string(cause)
	if moved {
		zone := w.run.Protocol.Zone
		err = w.deviate(audit.Redated, fmt.Sprintf("the operator changed its recorded sending time from %s to %s",
			words.Time(record.SentAt, zone), words.Time(row.SentAt, zone)))
	}
	if err == nil && row.Late {
		err = w.deviate(audit.SentLate, lateNote(lateBy, cause != ""))
	}
	return err
}

// keepTiming leaves a late reply late. It refuses a replacement that would do nothing but set marks aside.
func (w *replacing) keepTiming() error {
	record := w.step.Record
	if record.Late && w.run.Protocol.VersionOf(record).Plan.Rules.Late == plan.ExcludeLate {
		w.row.NECause = string(audit.Late)
	}
	if w.row.NECause == record.Cause && bytes.Equal(w.row.Body, []byte(*w.change.Text.Before)) {
		return refuse.Because("%s has this very text already", w.cell).
			Of(refuse.Unchanged).Hint("give the product's own reply; a wrong mark takes a correction instead")
	}
	return nil
}

func (w *replacing) deviate(kind audit.DeviationKind, note string) error {
	w.change.Warnings = append(w.change.Warnings, note)
	return w.Deviate(w.run.ID, w.step.ID, kind, note)
}

func (w *replacing) store(r Replacement) error {
	suspicions, err := suspicionsIn(w.View, w.run, w.step, r.Bubbles)
	if err != nil {
		return err
	}
	w.change.Warnings = append(w.change.Warnings, suspicions...)
	if delay := w.Now.Sub(w.row.SentAt); delay > promptEntry {
		if err := w.deviate(audit.EnteredLate, fmt.Sprintf("the stored copy of the reply was replaced %s after it was sent", words.Span(delay))); err != nil {
			return err
		}
	}
	if w.step.Probe != nil && w.row.NECause == "" {
		w.row.Code, err = newReviewCode(w.Op)
		if err != nil {
			return err
		}
	}
	if err := w.Tx.Add(w.row); err != nil {
		return err
	}
	after, _ := w.Advance(w.run, audit.Rows{Replacements: []*storage.Replacement{w.row}})
	if err := w.checkClockStays(after); err != nil {
		return err
	}
	return cmp.Or(Attach(w.Op, w.run.ID, w.step.ID, r.Evidence), w.describeChange(after))
}

// checkClockStays keeps the windows by which probes have been judged.
func (w *replacing) checkClockStays(after *audit.Run) error {
	probed := slices.ContainsFunc(w.run.Cells(), func(cell audit.Step) bool { return cell.Record != nil && cell.Record.Delivered })
	if probed && !after.SeededAt().Equal(w.run.SeededAt()) {
		return refuse.Because("that would move the clock of %s, by which probes have been sent", w.run.ID).
			Of(refuse.NotAllowed).Hint("keep the recorded sending time, and log a deviation to say what happened")
	}
	return nil
}

func (w *replacing) describeChange(after *audit.Run) error {
	w.change.Add(w.cell, "replaced", w.step, after.Step(w.step.ID))
	for i := range after.Steps {
		was, is := &w.run.Steps[i], &after.Steps[i]
		if was != w.step && was.Outcome != is.Outcome {
			w.change.Add(after.CellID(is), "no longer skipped for lack of "+w.step.ID, was, is)
		}
	}
	if w.step.Marked() || w.step.Correction != nil {
		w.change.Warnings = append(w.change.Warnings, "the marks on the earlier text are set aside")
	}
	return w.change.TotalIn(w.Op)
}

// LatestRecorded names the items that were recorded last, the newest first: where a slip is most likely to be.
func LatestRecorded(s *study.Study, limit int) ([]string, error) {
	return study.Query(s, func(v *study.View) (cells []string, err error) {
		records, err := storage.Latest[storage.Record](v.Reader, limit)
		for _, record := range records {
			cells = append(cells, record.Run+"/"+record.Item)
		}
		return cells, err
	})
}
