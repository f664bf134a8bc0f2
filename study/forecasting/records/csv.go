package records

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
func readHeader(line string, k *kind) *header {
	at := strings.IndexAny(line, ",;\t")
	if at < 0 || strings.Contains(line, "\r") || !utf8.ValidString(line) {
		return nil
	}
	h := &header{separator: line[at : at+1]}
	in := csv.NewReader(strings.NewReader(line))
	in.Comma = rune(line[at])
	labels, _ := in.Read()
	var seen fieldSet
	for i, label := range labels {
		column := key{field: fieldNamed(label)}
		answer, isAnswer := strings.CutPrefix(label, columnPrefix)
		switch {
		case slices.Contains(labels[:i], label):
			return nil
		case isAnswer && answer != "" && answer == table.Trim(answer) && !slices.Contains(labels, names[probabilities]):
			column = key{name: answer, field: probabilities}
		case column.field == otherField && resemblesField(label):
			return nil
		}
		if !k.uses.has(column.field) {
			column.field = otherField
		}
		seen |= 1 << column.field
		h.columns = append(h.columns, column)
	}
	if seen&k.needs != k.needs {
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
func (d *decoder) row(line string, r *record) bool {
	cells := d.split(line)
	if len(cells) != len(d.header.columns) || strings.Contains(line, "\r") {
		return false
	}
	start := len(d.p)
	r.columns = d.kind.uses.has(probabilities)
	for i, cell := range cells {
		cell = table.Trim(cell)
		switch column := d.header.columns[i]; {
		case cell == "":
		case len(cell) == len(names[taskID]) && strings.EqualFold(cell, names[taskID]):
			return false // Joined files repeat their header.
		case column.field == otherField:
			if d.kind.keepsRest {
				return false
			}
		case cell == table.NA && column.field >= textFields:
		case cell == table.NA && column.field == series:
			return false // The table reader warns of it.
		case column.field < textFields:
			r.setText(column.field, cell)
		case column.field < answerSpace:
			t, zoned, ok := table.ParseISO(cell)
			if !ok || !zoned {
				return false
			}
			r.setTime(column.field, t)
		case column.name != "":
			p, end := readNumber(cell, 0)
			if end != len(cell) {
				return false
			}
			d.answers, d.p = append(d.answers, column.name), append(d.p, p)
			r.answers, r.p = slices.Clip(d.answers[start:]), slices.Clip(d.p[start:])
		case column.field == answerSpace && cell[0] != '[':
			first := len(d.space)
			d.space = table.AppendList(d.space, cell)
			r.space = slices.Clip(d.space[first:])
		case cell == "null" || d.value(cell, 0, column.field, r) != len(cell):
			return false
		case column.field == probabilities:
			r.columns = false
		}
	}
	return true
}
