package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memaudit/study/refuse"
)

// headerSearch is how many rows that are not empty may lie above a header.
const headerSearch = 100

// names matches headers to field names, whatever their case and punctuation.
type names struct {
	needed []string
	cache  map[string]string
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (n *names) key(label string) string {
	key, cached := n.cache[label]
	if !cached {
		key = strings.Join(strings.FieldsFunc(strings.ToLower(label), isSeparator), "")
		if len(n.cache) < 4096 {
			n.cache[strings.Clone(label)] = key
		}
	}
	return key
}

// missing lists the needed names that are not among labels.
func (n *names) missing(labels []string) []string {
	return slices.DeleteFunc(slices.Clone(n.needed), func(name string) bool {
		key := n.key(name)
		return slices.ContainsFunc(labels, func(label string) bool { return n.key(label) == key })
	})
}

// Trim drops the white space and invisible marks around a cell.
func Trim(text string) string {
	if n := len(text); n == 0 || text[0] > ' ' && text[0] < utf8.RuneSelf && text[n-1] > ' ' && text[n-1] < utf8.RuneSelf {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == 0 })
}

func filled(cell string) bool { return Trim(cell) != "" }

// search looks for the header among the first rows of a grid.
type search struct {
	rows    int
	found   bool
	line    int // of the header, or of the row most like one
	width   int
	missing []string
}

// see reports whether to go on.
func (s *search) see(n *names, line int, cells []string) bool {
	if !slices.ContainsFunc(cells, filled) {
		return true
	}
	s.rows++
	width := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !filled(cell) }))
	here := search{rows: s.rows, line: line, width: width, missing: n.missing(cells)}
	here.found = len(here.missing) == 0
	if here.beats(*s) {
		*s = here
	}
	// With no names to go by, a lone cell may be a title.
	settled := s.found && (len(n.needed) > 0 || s.width > 1)
	return !settled && s.rows <= headerSearch
}

func (s *search) beats(other search) bool {
	if s.line == 0 || other.line == 0 {
		return s.line != 0
	}
	if len(s.missing) != len(other.missing) {
		return len(s.missing) < len(other.missing)
	}
	return s.width > other.width
}

// noHeader is nil for an empty file.
func (r *reader) noHeader(best search) error {
	if best.line == 0 {
		return nil
	}
	return refuse.Because("%s: the header has no column %s", r.place(best.line), strings.Join(best.missing, ", ")).
		Hint("the table needs a header row with %s", strings.Join(r.names.needed, ", "))
}

// take turns a row of cells into a record.
func (r *reader) take(line int, cells []string) {
	if line < r.headerLine || !slices.ContainsFunc(cells, filled) || len(cells) == 1 && cells[0] == "```" {
		return
	}
	if line == r.headerLine || r.repeatsHeader(cells) {
		r.row.fields = r.row.fields[:0]
		for _, cell := range cells {
			r.row.fields = append(r.row.fields, field{label: Trim(cell), key: r.names.key(cell)})
		}
		return
	}
	fields := r.row.fields
	// In a sheet a note beside the table is harmless. In text it means that cells have shifted.
	if r.sheet == "" && len(cells) > len(fields) && slices.ContainsFunc(cells[len(fields):], filled) {
		r.rejectRow(line, fmt.Errorf("%d cells under a header of %d; quote any cell that holds the separator", len(cells), len(fields)))
		return
	}
	for i := range fields {
		fields[i].text = ""
		if i < len(cells) {
			fields[i].text = cells[i]
		}
	}
	r.emit(line)
}

// repeatsHeader allows for joined files, whose columns may differ.
func (r *reader) repeatsHeader(cells []string) bool {
	if needed := r.names.needed; len(needed) > 1 {
		key := r.names.key(needed[0])
		first := r.row.fields[slices.IndexFunc(r.row.fields, func(f field) bool { return f.key == key })].label
		// The cheap test comes first, since every row pays for it.
		return slices.ContainsFunc(cells, func(cell string) bool {
			return strings.EqualFold(Trim(cell), first)
		}) && len(r.names.missing(cells)) == 0
	}
	return slices.EqualFunc(cells, r.row.fields, func(cell string, f field) bool { return strings.EqualFold(Trim(cell), f.label) })
}
