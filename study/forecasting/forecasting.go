// Package forecasting runs a forecasting study inside a study file: enrol, issue,
// seal, resolve, withdraw and score.
package forecasting

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	"memaudit/study/revision"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// The kinds of ledger entry that this package writes.
const (
	enrolEntry    = "enrol"
	issueEntry    = "issue"
	sealEntry     = "seal"
	resolveEntry  = "resolve"
	evidenceEntry = "evidence"
	withdrawEntry = "withdraw"
)

// unsettling entries change what an operation here was checked against.
var unsettling = []string{enrolEntry, issueEntry, sealEntry, resolveEntry, evidenceEntry, withdrawEntry, correctEntry, revision.AmendmentEntry}

// Receipt says what an operation stored.
type Receipt struct {
	Stored []Stored `json:"stored"`
	// Repeats counts the records that the study had already, or that came twice.
	Repeats  int      `json:"repeats"`
	Warnings []string `json:"warnings"`
	// Defaulted counts the tasks that no event answered.
	Defaulted int `json:"defaulted,omitempty"`
	// Scattered is set when the tasks are spread over too many strata to admit anyone.
	Scattered bool `json:"scattered,omitempty"`
	// Preview is set when nothing was stored after all.
	Preview bool `json:"preview,omitempty"`

	// afterWithdrawal is set when people are enrolled in a study that someone has left.
	afterWithdrawal bool
}

// Stored counts one kind of record.
type Stored struct {
	What  string `json:"what"`
	Count int    `json:"count"`
}

func (r *Receipt) count(what string, n int) {
	if n > 0 {
		r.Stored = append(r.Stored, Stored{what, n})
	}
}

func (r *Receipt) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Receipt) contents() string {
	parts := make([]string, len(r.Stored))
	for i, stored := range r.Stored {
		parts[i] = words.Count(stored.Count, stored.What)
	}
	return strings.Join(parts, ", ")
}

// Summary is the receipt in a sentence.
func (r Receipt) Summary() string {
	if len(r.Stored) == 0 {
		return "There was nothing new to store."
	}
	if r.Preview {
		return "This would store " + r.contents() + "."
	}
	return "Stored " + r.contents() + "."
}

// ask puts a question only where what is stored could not be taken back.
func (r Receipt) ask() (question string, shown document.Document) {
	switch {
	case r.afterWithdrawal:
		question = "The study cannot tell who withdrew, and an old list would bring them back. Is none of these that person?"
	case r.Scattered:
		question = "A task's horizon can never be changed. Store them as they are?"
	case r.Defaulted > 0:
		question = fmt.Sprintf("No event answers %s, and a default answer can be changed only by a published correction. "+
			"Are everyone's events and gaps in?", words.Count(r.Defaulted, "task"))
	}
	shown.Say(document.Plain, "%s", r.Summary())
	shown.Add(document.List(r.Warnings))
	return question, shown
}

// change is an operation that has been checked and not yet stored.
type change struct {
	Receipt
	problems refuse.Problems
	// remedy, if set, says more than to mend the lines.
	remedy string
	rows   []storage.Row
	// lazyRows, if set, makes the rows as they are written.
	lazyRows iter.Seq2[storage.Row, error]
	// atCommit, if set, has the last word, with the operation's own clock reading.
	atCommit func(*study.Op) error
}

// source is where a record came from.
type source struct {
	file string
	line int
}

func (c *change) fault(at source, field, format string, args ...any) {
	c.problems.Add("%s, line %d, %s: %s", at.file, at.line, field, fmt.Sprintf(format, args...))
}

func (c *change) allRows(yield func(storage.Row, error) bool) {
	for _, row := range c.rows {
		if !yield(row, nil) {
			return
		}
	}
	if c.lazyRows != nil {
		c.lazyRows(yield)
	}
}

// propose is apply for an operation that may be asked about first.
func propose(s *study.Study, kind string, warnings []string, prepare func(*State, *change) error) study.Proposal[Receipt] {
	run := func(preview bool) func() (Receipt, error) {
		return func() (Receipt, error) {
			return apply(s, kind, warnings, func(state *State, c *change) error {
				c.Preview = preview
				return prepare(state, c)
			})
		}
	}
	return study.Proposal[Receipt]{Try: run(true), Commit: run(false), Ask: Receipt.ask, Slow: true}
}

// committed goes straight through with a proposal that could be made.
func committed[T any](p study.Proposal[T], err error) (result T, _ error) {
	if err != nil {
		return result, err
	}
	return p.Commit()
}

var errOvertaken = errors.New("other forecasting operations kept changing the study; try again")

// apply checks an operation against the study without holding its write lock,
// then stores it unless another has come between; in that case it checks again.
func apply(s *study.Study, kind string, warnings []string, prepare func(*State, *change) error) (Receipt, error) {
	const attempts = 50
	for range attempts {
		c := &change{Receipt: Receipt{Stored: []Stored{}, Warnings: append([]string{}, warnings...)}}
		var checkedAt int64
		err := s.Read(func(v *study.View) error {
			state, err := Load(v)
			if err != nil {
				return err
			}
			checkedAt = v.Head.Seq
			return prepare(state, c)
		})
		if err == nil {
			err = c.problems.Refusal("nothing was stored", cmp.Or(c.remedy, "mend or remove these lines, then load the file again"))
		}
		if c.Repeats > 0 {
			c.warn("%s counted once", words.Count(c.Repeats, "exact repeat"))
		}
		if err == nil && len(c.Stored) > 0 && !c.Preview {
			err = s.DoBulk(c.allRows, func(op *study.Op) error { return c.commit(op, kind, checkedAt) })
		}
		if err != nil {
			c.Stored = []Stored{}
		}
		if !errors.Is(err, errOvertaken) && !errors.Is(err, storage.ErrInterrupted) {
			return c.Receipt, err
		}
	}
	return Receipt{}, errOvertaken
}

func (c *change) commit(op *study.Op, kind string, checkedAt int64) error {
	err := op.EachEntry(func(entry storage.Entry) error {
		if slices.Contains(unsettling, entry.Kind) {
			return errOvertaken
		}
		return nil
	}, storage.EntriesAfter(checkedAt))
	if err != nil {
		return err
	}
	op.Log(kind, c.contents())
	if c.atCommit != nil {
		return c.atCommit(op)
	}
	return nil
}

// readAll reads a whole file of records; an empty path has none.
func readAll[T any](path string, needed []string, o table.Options, warnings *[]string, parse func(source, *table.Row) T) ([]T, error) {
	if path == "" {
		return nil, nil
	}
	var records []T
	summary, err := table.Read(path, table.Spec{Needed: needed}, o, func(row *table.Row) {
		records = append(records, parse(source{path, row.Line()}, row))
	})
	*warnings = append(*warnings, summary.Warnings...)
	if len(records) == 0 {
		*warnings = append(*warnings, path+" holds no records")
	}
	return records, err
}
