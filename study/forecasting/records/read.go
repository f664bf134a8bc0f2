package records

import (
	"encoding/json"
	"fmt"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// columnPrefix starts the heading of an answer's column.
const columnPrefix = "p_"

type visitFunc = func(*record, faultFunc)

// read visits each sound record once, in file order. The scanner takes what it
// can; the table reader takes the rest, and makes every refusal.
func read(path string, k *kind, o table.Options, visit visitFunc) (warnings []string, err error) {
	file, err := input.OpenFile(path, o.Encoding)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	o.Progress = share(o.Progress, 0, 1)
	var faults refuse.Problems
	var line int
	fault := func(field, format string, args ...any) {
		faults.Add("%s, line %d, %s: %s", file.Name, line, field, fmt.Sprintf(format, args...))
	}
	lines, whole := scan(file.Text(o.Progress), blockSize, k, func(r *record) {
		line = r.line
		visit(r, fault)
	})
	if whole && faults.Count() == 0 {
		o.Progress(1)
		return file.Warnings, nil
	}
	return readRows(file, k, o, lines, faults, visit)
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

// readRows goes on after the lines that the scanner took, and adds to its faults.
func readRows(file *input.File, k *kind, o table.Options, taken int, faults refuse.Problems, visit visitFunc) ([]string, error) {
	var r record
	known := append(k.uses.names(), columnPrefix)
	summary, err := table.ReadFile(file, table.Spec{Needed: k.needs.names(), Faults: faults}, o, func(row *table.Row) {
		if row.Line() <= taken {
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
		case f == series && row.Label(name) == table.NA:
			r.setText(f, table.NA)
		case f < textFields:
			r.setText(f, row.Need(name))
		case k.needs.has(f) || row.Optional(name) != "":
			r.setTime(f, row.Time(name))
		}
	}
	r.space = row.List(names[answerSpace])
	if !k.uses.has(probabilities) {
		return
	}
	r.abstain, _ = row.Bool(names[abstain])
	r.columns = row.Optional(names[probabilities]) == ""
	for answer, p := range row.Numbers(names[probabilities], columnPrefix) {
		r.answers, r.p = append(r.answers, answer), append(r.p, p)
	}
}

func restOf(row *table.Row, known []string) (rest []byte) {
	for name, value := range row.Others(known...) {
		quoted, _ := json.Marshal(name) // A string always encodes.
		rest = appendMember(rest, 0, string(quoted), string(value))
	}
	if rest == nil {
		return nil
	}
	return append(rest, '}')
}
