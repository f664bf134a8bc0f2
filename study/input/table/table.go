// Package table reads records from JSON Lines, JSON, CSV, TSV and xlsx files as
// people save them. It gives the clean file's result or names the ambiguity.
package table

import (
	"fmt"
	"slices"
	"time"

	"memaudit/study/input"
	"memaudit/study/refuse"
)

// The limits on what a file may hold.
const (
	MaxRecord   = 1 << 20
	MaxDepth    = 64
	MaxUnpacked = 2 << 30
)

// Options settles what a file leaves open.
type Options struct {
	DateOrder DateOrder
	Encoding  input.Encoding
	Zone      *time.Location     // for times without one; nil means UTC, with one warning
	Progress  func(done float64) // from 0 to 1
}

// Spec describes the table that is expected.
type Spec struct {
	Needed []string // snake_case names that identify the header row
	// Export is set for a file that an app rewrites and that nobody mends.
	Export *Export
	// Faults are those that a faster reader found before it handed over.
	Faults refuse.Problems
}

// Export says how to read an app's file. A bad row costs only itself, but a file that is cut short is refused.
type Export struct {
	// Within is where the records of a JSON file are, as an Outline finds it.
	Within string
	// Skip is told of a row that cannot be visited. The faults of one that can are in its Faults.
	Skip func(line int, why error)
}

// Summary is what a reading found besides the rows.
type Summary struct {
	Rows     int
	Warnings []string
}

// reader is one pass over a source.
type reader struct {
	src      *input.File
	names    *names
	options  Options
	export   *Export
	survey   *Outline // set when the pass only outlines the file
	visit    func(*Row)
	row      Row
	faults   []Fault // the row's
	summary  Summary
	problems refuse.Problems

	sheet        string
	headerLine   int
	epoch1904    bool
	decimalComma bool
	dates        *Dates // nil until a date needs the whole file
	warnedOfZone bool
	warnedOf     []string
}

// Read visits each record of a file, or of standard input for "-". A file
// without records is no error. Faults come back as one refusal.
func Read(path string, spec Spec, o Options, visit func(*Row)) (Summary, error) {
	src, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return Summary{}, err
	}
	defer src.Close()
	return ReadFile(src, spec, o, visit)
}

// ReadFile is Read for a file that is open.
func ReadFile(src *input.File, spec Spec, o Options, visit func(*Row)) (Summary, error) {
	r := &reader{src: src, names: &names{spec.Needed, map[string]string{}}, options: o, visit: visit}
	r.problems, r.export = spec.Faults, spec.Export
	if err := r.run(); err != nil {
		return r.summary, refuse.Unreadable(src.Name, err)
	}
	if o.Progress != nil {
		o.Progress(1)
	}
	return r.summary, r.problems.Refusal(src.Name, "correct the file and try again")
}

// emit hands the row, whose fields are set, to the visitor.
func (r *reader) emit(line int) {
	r.row.line, r.faults = line, r.faults[:0]
	r.summary.Rows++
	r.visit(&r.row)
}

func (r *reader) place(line int) string {
	if r.sheet != "" {
		return fmt.Sprintf("%s, sheet %s, line %d", r.src.Name, r.sheet, line)
	}
	return fmt.Sprintf("%s, line %d", r.src.Name, line)
}

// reject notes a record that cannot be visited at all.
func (r *reader) reject(line int, why any) { r.problems.Add("%s: %v", r.place(line), why) }

// rejectRow is reject for a fault that leaves the rows around it sound.
func (r *reader) rejectRow(line int, why error) {
	if r.export != nil {
		r.export.Skip(line, why)
		return
	}
	r.reject(line, why)
}

func (r *reader) warn(format string, args ...any) {
	r.summary.Warnings = append(r.summary.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) warnOnce(field, format string, args ...any) {
	if !slices.Contains(r.warnedOf, field) {
		r.warnedOf = append(r.warnedOf, field)
		r.warn(format, args...)
	}
}

func (r *reader) tooLong(line int) error {
	return refuse.Because("%s: the record is too long: the limit for a line is 1 MiB", r.place(line)).
		Hint("check that this is the right file, and that every quotation mark and bracket is closed")
}

// fileDates makes a pass of its own, since the date that decides may come last.
// Files with ISO dates never pay for it.
func (r *reader) fileDates() *Dates {
	if r.dates == nil {
		r.dates = new(Dates)
		pass := &reader{src: r.src, names: r.names, visit: func(row *Row) {
			for _, f := range row.fields {
				r.dates.See(f.text)
			}
		}}
		if r.export != nil {
			pass.export = &Export{Within: r.export.Within, Skip: func(int, error) {}}
		}
		_ = pass.run() // The main pass meets the same error.
	}
	return r.dates
}
