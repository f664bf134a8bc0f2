package records

import (
	"encoding/json"
	"fmt"
	"os"

	"memaudit/study/input"
	"memaudit/study/input/table"
)

// columnPrefix starts the heading of an answer's column.
const columnPrefix = "p_"

// spelledOut is how many faulty lines a refusal can show; later faults are only counted.
const spelledOut = 20

// scanned is how far the scanner got, and the faults that the visitor found there.
type scanned struct {
	lines       int
	whole       bool
	faults      []heldFault
	faultyLines int
}

type heldFault struct {
	line           int
	field, message string
}

func (s *scanned) hold(line int, field, format string, args []any) {
	if n := len(s.faults); n == 0 || s.faults[n-1].line != line {
		s.faultyLines++
	}
	held := heldFault{line: line, field: field}
	if s.faultyLines <= spelledOut {
		held.message = fmt.Sprintf(format, args...)
	}
	s.faults = append(s.faults, held)
}

// read visits each sound record once, in file order. The scanner takes what it
// can; study/table takes the rest, and words every refusal.
func read(path string, k *kind, o table.Options, visit func(*record, faultFunc)) (warnings []string, err error) {
	o.Progress = share(o.Progress, 0, 1)
	s := scanFile(path, k, o.Progress, visit)
	if s.whole && len(s.faults) == 0 {
		o.Progress(1)
		return nil, nil
	}
	return readRows(path, k, o, s, visit)
}

// share maps a part's progress into the whole's, and never lets it go back.
func share(progress func(float64), from, to float64) func(float64) {
	reported := 0.0
	return func(done float64) {
		if progress != nil && (done >= reported+0.01 || done == 1 && reported < 1) {
			reported = done
			progress(from + (to-from)*done)
		}
	}
}

// regularSize is 0 for a pipe, which cannot be read a second time.
func regularSize(path string) int64 {
	info, err := os.Stat(path)
	if path == input.Stdin || err != nil || !info.Mode().IsRegular() {
		return 0
	}
	return info.Size()
}

// scanFile need not ask for the format: in any other, the first line is not ordinary.
func scanFile(path string, k *kind, progress func(float64), visit func(*record, faultFunc)) *scanned {
	s, size := &scanned{}, regularSize(path)
	if size == 0 {
		return s
	}
	file, err := os.Open(path)
	if err != nil {
		return s // study/table meets the same error.
	}
	defer func() { _ = file.Close() }()
	var line int
	var done int64
	fault := func(field, format string, args ...any) { s.hold(line, field, format, args) }
	s.lines, s.whole = scan(file, blockSize, k, func(r *record) {
		line = r.line
		visit(r, fault)
	}, func(bytes int) {
		done += int64(bytes)
		progress(min(1, float64(done)/float64(size)))
	})
	return s
}

func readRows(path string, k *kind, o table.Options, s *scanned, visit func(*record, faultFunc)) (warnings []string, err error) {
	var r record
	known, held := append(k.uses.names(), columnPrefix), s.faults
	summary, err := table.Read(path, table.Spec{Needed: k.needs.names()}, o, func(row *table.Row) {
		if row.Line() <= s.lines {
			for ; len(held) > 0 && held[0].line == row.Line(); held = held[1:] {
				row.Fault(held[0].field, "%s", held[0].message)
			}
			return
		}
		r = record{line: row.Line(), answers: r.answers[:0], p: r.p[:0]}
		r.fill(row, k)
		if row.Faulty() {
			return
		}
		r.check(k, row.Fault)
		if row.Faulty() {
			return
		}
		if k.keepsRest {
			r.rest = restOf(row, known)
		}
		visit(&r, row.Fault)
	})
	return summary.Warnings, err
}

func (r *record) fill(row *table.Row, k *kind) {
	for f := range answerSpace {
		switch name := names[f]; {
		case !k.uses.has(f) || !k.needs.has(f) && !row.Has(name):
		case f < textFields:
			r.setText(f, row.Need(name))
		default:
			r.setTime(f, row.Time(name))
		}
	}
	r.space = row.List(names[answerSpace])
	if !k.uses.has(probabilities) {
		return
	}
	r.abstain, _ = row.Bool(names[abstain])
	r.columns = !row.Has(names[probabilities])
	for answer, p := range row.Numbers(names[probabilities], columnPrefix) {
		r.answers, r.p = append(r.answers, answer), append(r.p, p)
	}
}

func restOf(row *table.Row, known []string) (rest []byte) {
	for name, value := range row.Others(known...) {
		quoted, _ := json.Marshal(name) // A string always encodes.
		rest = appendMember(rest, 0, string(quoted), []byte(value))
	}
	if rest == nil {
		return nil
	}
	return append(rest, '}')
}
