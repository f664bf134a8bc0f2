package scan

import (
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"

	"memaudit/study/input/table"
)

// header is the first line of an ordinary CSV or TSV file.
type header struct {
	separator string
	// columns have a name only where they hold an answer's probability.
	columns []key
}

// readHeader gives nil unless the line names the needed fields, each once and in its own spelling.
func readHeader(line string, k *Kind) *header {
	at := strings.IndexAny(line, ",;\t")
	if at < 0 || strings.Contains(line, "\r") || !utf8.ValidString(line) {
		return nil
	}
	h := &header{separator: line[at : at+1]}
	in := csv.NewReader(strings.NewReader(line))
	in.Comma = rune(line[at])
	labels, _ := in.Read()
	var seen FieldSet
	for i, label := range labels {
		column := key{field: fieldNamed(label)}
		answer, isAnswer := strings.CutPrefix(label, ColumnPrefix)
		switch {
		case slices.Contains(labels[:i], label):
			return nil
		case isAnswer && answer != "" && answer == table.Trim(answer) && !slices.Contains(labels, Names[Probabilities]):
			column = key{name: answer, field: Probabilities}
		case column.field == OtherField && (resemblesField(label) || namesExport(label)):
			return nil
		}
		if !k.Uses.Has(column.field) {
			column.field = OtherField
		}
		seen |= 1 << column.field
		h.columns = append(h.columns, column)
	}
	if seen&k.Needs != k.Needs {
		return nil
	}
	return h
}

// split leaves to encoding/csv only the lines with quotes, since it copies each one. It gives nil for a fault.
func (d *decoder) split(line string) []string {
	if !strings.Contains(line, `"`) {
		d.plain = d.plain[:0]
		for cell := range strings.SplitSeq(line, d.header.separator) {
			d.plain = append(d.plain, cell)
		}
		return d.plain
	}
	d.unsplit.Reset(line)
	cells, err := d.cells.Read()
	if err != nil {
		return nil
	}
	return cells
}

// row decodes a line of a table. A cell that runs over several lines is not ordinary.
func (d *decoder) row(line string, r *Record) bool {
	cells := d.split(line)
	if len(cells) != len(d.header.columns) || strings.Contains(line, "\r") {
		return false
	}
	start := len(d.p)
	r.Columns = d.kind.Uses.Has(Probabilities)
	for i, cell := range cells {
		cell = table.Trim(cell)
		switch column := d.header.columns[i]; {
		case cell == "":
		case len(cell) == len(Names[TaskID]) && strings.EqualFold(cell, Names[TaskID]):
			return false // Joined files repeat their header.
		case column.field == OtherField:
			if d.kind.KeepsRest || mayBeExported(cell) {
				return false
			}
		case cell == table.NA && column.field >= TextFields:
		case cell == table.NA && column.field == Series:
			return false // The table reader warns of it.
		case column.field < TextFields:
			r.SetText(column.field, cell)
		case column.field < AnswerSpace:
			t, zoned, ok := table.ParseISO(cell)
			if !ok || !zoned {
				return false
			}
			r.SetTime(column.field, t)
		case column.name != "":
			p, end := readNumber(cell, 0)
			if end != len(cell) {
				return false
			}
			d.answers, d.p = append(d.answers, column.name), append(d.p, p)
			r.Answers, r.P = slices.Clip(d.answers[start:]), slices.Clip(d.p[start:])
		case column.field == AnswerSpace && cell[0] != '[':
			first := len(d.space)
			d.space = table.AppendList(d.space, cell)
			r.Space = slices.Clip(d.space[first:])
		case cell == "null" || d.value(cell, 0, column.field, r) != len(cell):
			return false
		case column.field == Probabilities:
			r.Columns = false
		}
	}
	return true
}
