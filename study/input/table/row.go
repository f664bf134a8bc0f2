package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

type field struct {
	label string // as the file spells it
	key   string // for matching
	text  string
	json  string // the value as written; empty for a cell
}

// Row is one record. It is reused between visits, but the strings it gives stay
// valid; each keeps its whole line in memory unless it is cloned.
type Row struct {
	reader *reader
	line   int
	fields []field
	above  *node
}

// Fault is what is wrong with a field of a row.
type Fault struct {
	Field, Text string
	// Ambiguous is set for a date that lacks only an order of day and month.
	Ambiguous bool
}

// Line is where the record starts, counting from 1.
func (r *Row) Line() int { return r.line }

// Place names the file and line.
func (r *Row) Place() string { return r.reader.place(r.line) }

// Fault notes what is wrong with a field. Only a field's first fault in a row
// is kept, since later ones follow from it.
func (r *Row) Fault(field, format string, args ...any) {
	if field != "" && slices.ContainsFunc(r.Faults(), func(f Fault) bool { return f.Field == field }) {
		return
	}
	ambiguous := slices.ContainsFunc(args, func(arg any) bool {
		err, _ := arg.(error)
		return errors.Is(err, refuse.AmbiguousDate)
	})
	r.reader.faults = append(r.reader.faults, Fault{field, fmt.Sprintf(format, args...), ambiguous})
	if r.reader.export != nil {
		return
	}
	if field != "" {
		field = ", " + field
	}
	r.reader.problems.Add("%s: "+format, append([]any{r.Place() + field}, args...)...)
}

// Faulty reports whether this row has a fault.
func (r *Row) Faulty() bool { return len(r.Faults()) > 0 }

// Faults are this row's so far.
func (r *Row) Faults() []Fault { return r.reader.faults }

// quote shows a value in a message, cut short if it is long.
func quote(text string) string { return strconv.Quote(words.Shortened(text, 60)) }

func (r *Row) field(name string) (f field) {
	key := r.reader.names.key(name)
	for i := range r.fields {
		switch other := &r.fields[i]; {
		case other.key != key:
		case !filled(f.text):
			f = *other
		case filled(other.text) && Trim(other.text) != Trim(f.text):
			r.Fault(name, "given twice, as %s and %s", quote(f.text), quote(other.text))
		}
	}
	if f.label == "" && strings.Contains(name, ".") {
		return r.nested(name)
	}
	return f
}

// Has reports whether the field has a value: an empty cell and null have none.
func (r *Row) Has(name string) bool { return r.Text(name) != "" }

// Raw is the field's text, untrimmed.
func (r *Row) Raw(name string) string { return r.field(name).text }

// Text is the field's text, trimmed; a JSON number is given as written.
func (r *Row) Text(name string) string { return Trim(r.Raw(name)) }

// NA is what R writes for an empty cell.
const NA = "NA"

// Optional is Text for a field in which NA can be no value of its own.
func (r *Row) Optional(name string) string {
	if text := r.Text(name); text != NA {
		return text
	}
	return ""
}

// Label is Text for an optional field of free text. NA could be meant there, so a cell keeps it, with one warning.
func (r *Row) Label(name string) string {
	f := r.field(name)
	text := Trim(f.text)
	if text == NA && f.json == "" {
		r.reader.warnOnce(name, `%s, %s: NA is read as text; if it stands for an empty cell, write the file from R with na = ""`, r.Place(), name)
	}
	return text
}

// Need is Text, with a fault if that is empty or is a JSON list or object.
func (r *Row) Need(name string) string {
	f := r.field(name)
	text := Trim(f.text)
	if text == "" {
		r.Fault(name, "missing")
	} else if f.json != "" && (f.json[0] == '{' || f.json[0] == '[') {
		r.Fault(name, "%s is not a single value", quote(text))
	}
	return text
}

// Time is the field as an instant in UTC, with a fault if it is missing or bad.
func (r *Row) Time(name string) time.Time { return r.time(name, r.Need(name)) }

// MaybeTime is Time, but zero without a fault for an empty field.
func (r *Row) MaybeTime(name string) time.Time { return r.time(name, r.Optional(name)) }

func (r *Row) time(name, text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	at, err := r.reader.instant(text)
	if err != nil {
		r.Fault(name, "%v", err)
		return time.Time{}
	}
	return at.UTC()
}

// Clock reads a field's time, or a part of it, as ParseTime does, but by the file's order of dates. It is zero after a fault.
func (r *Row) Clock(name, text string) (wall time.Time, zoned bool) {
	wall, zoned, err := r.reader.clock(text)
	if err != nil {
		r.Fault(name, "%v", err)
	}
	return wall, zoned
}

func (r *reader) clock(text string) (wall time.Time, zoned bool, err error) {
	wall, zoned, err = ParseTime(text, r.options.DateOrder)
	if errors.Is(err, refuse.AmbiguousDate) {
		wall, zoned, err = ParseTime(text, r.fileDates().Order())
	} else if err != nil {
		if serial, ok := fromSerial(text, r.epoch1904); ok {
			wall, err = serial, nil
		}
	}
	return wall, zoned, err
}

func (r *reader) instant(text string) (time.Time, error) {
	wall, zoned, err := r.clock(text)
	switch {
	case err != nil || zoned:
		return wall, err
	case r.options.Zone != nil:
		return InZone(wall, r.options.Zone)
	case !r.warnedOfZone:
		r.warnedOfZone = true
		r.warn("%s: times without a zone are read as UTC", r.src.Name)
	}
	return wall, nil
}

// Number is false for an empty field, and with a fault for one that is no finite number.
func (r *Row) Number(name string) (float64, bool) { return r.number(name, r.Optional(name)) }

func (r *Row) number(name, text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	value, err := parseNumber(text, r.reader.decimalComma)
	if err != nil {
		r.Fault(name, "%s %v", quote(text), err)
	}
	return value, err == nil
}

// Bool reads yes or no in their usual spellings; any other text is a fault.
func (r *Row) Bool(name string) (value, given bool) {
	switch text := r.Optional(name); strings.ToLower(text) {
	case "true", "t", "yes", "y", "1", "1.0", "on", "wahr", "ja", "vrai":
		return true, true
	case "false", "f", "no", "n", "0", "0.0", "off", "falsch", "nein", "faux":
		return false, true
	case "":
	default:
		r.Fault(name, "%s is neither true nor false", quote(text))
	}
	return false, false
}

// members reads a field that looks like JSON, with a fault if it is not.
func (r *Row) members(name, text string) []field {
	inside, err := members(text)
	if err != nil {
		r.Fault(name, "%v", err)
	}
	return inside
}

// List reads a JSON array, or a cell that holds one or is separated by | or ;.
func (r *Row) List(name string) (list []string) {
	text := r.Optional(name)
	if !strings.HasPrefix(text, "[") {
		return AppendList(nil, text)
	}
	for _, item := range r.members(name, text) {
		list = append(list, Trim(item.text))
	}
	return list
}

// AppendList adds the items of a cell that is separated by | or ;.
func AppendList(list []string, cell string) []string {
	for item := range strings.FieldsFuncSeq(cell, func(c rune) bool { return c == '|' || c == ';' }) {
		if filled(item) {
			list = append(list, Trim(item))
		}
	}
	return list
}

// cutPrefix takes "P yes" and "P-yes" for the prefix "p_", too.
func cutPrefix(label, prefix string) (string, bool) {
	n := len(prefix)
	if n == 0 || len(label) <= n || !strings.EqualFold(label[:n-1], prefix[:n-1]) {
		return "", false
	}
	if prefix[n-1] == '_' {
		return Trim(label[n:]), strings.IndexByte("_ -.", label[n-1]) >= 0
	}
	return Trim(label[n:]), strings.EqualFold(label[n-1:n], prefix[n-1:])
}

// Numbers gives the JSON object name, or else the filled columns that start with
// prefix. Labels keep their case and punctuation.
func (r *Row) Numbers(name, prefix string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		if f := r.field(name); filled(f.text) && Trim(f.text) != NA {
			r.objectNumbers(name, f, yield)
			return
		}
		seen := make(map[string]bool, 8)
		for i := range r.fields {
			f := &r.fields[i]
			label, ok := cutPrefix(f.label, prefix)
			if !ok || !filled(f.text) || Trim(f.text) == NA {
				continue
			}
			if seen[label] {
				r.Fault(f.label, "the label %s is repeated", quote(label))
				continue
			}
			seen[label] = true
			if value, ok := r.number(f.label, Trim(f.text)); ok && !yield(label, value) {
				return
			}
		}
	}
}

func (r *Row) objectNumbers(name string, f field, yield func(string, float64) bool) {
	text := Trim(f.text)
	if text[0] != '{' {
		r.Fault(name, `%s is not an object such as {"yes": 0.7, "no": 0.3}`, quote(text))
		return
	}
	for _, member := range r.members(name, text) {
		value, err := parseNumber(Trim(member.text), r.reader.decimalComma)
		if err != nil {
			r.Fault(name+"."+member.label, "%s %v", quote(strings.Trim(member.json, `"`)), err)
		} else if !yield(member.label, value) {
			return
		}
	}
}

// Others gives the fields that are not known, as JSON; a known name that ends
// in "_" is a prefix. Columns come under snake_case names, without empty cells.
func (r *Row) Others(known ...string) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		for _, f := range r.fields {
			if f.json == "" && (f.key == "" || !filled(f.text)) || slices.ContainsFunc(known, func(name string) bool {
				if strings.HasSuffix(name, "_") {
					_, ok := cutPrefix(f.label, name)
					return ok
				}
				return r.reader.names.key(name) == f.key
			}) {
				continue
			}
			label, value := f.label, json.RawMessage(f.json)
			if f.json == "" {
				label, value = strings.Join(strings.FieldsFunc(strings.ToLower(label), isSeparator), "_"), cellJSON(Trim(f.text))
			}
			if !yield(label, value) {
				return
			}
		}
	}
}

// cellJSON keeps a cell that is a number, list or object, and quotes any other.
func cellJSON(text string) json.RawMessage {
	if _, err := members(text); err == nil && text[0] != '"' {
		return json.RawMessage(text)
	}
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}
