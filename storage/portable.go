package storage

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Edition is one export of the study.
type Edition struct {
	Stamp
	Number     int    `db:"number"`
	ThroughSeq int64  `db:"through_seq"`
	ThroughOp  int64  `db:"through_op"`
	Figures    string `db:"figures"`
	Files      string `db:"files"`
}

// Tables names every table whose rows the ledger covers.
func Tables() []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.name
	}
	return names
}

func tableNamed(name string) (*table, error) {
	if at := slices.IndexFunc(tables, func(t *table) bool { return t.name == name }); at >= 0 {
		return tables[at], nil
	}
	return nil, fmt.Errorf("there is no table %q", name)
}

// EachRaw visits a table's rows as they are stored.
func (r *Reader) EachRaw(table string, visit func(RawRow) error, filters ...Filter) error {
	t, err := tableNamed(table)
	if err != nil {
		return err
	}
	return r.eachRaw(t, filters, visit)
}

// escapes are what JSON needs.
var escapes = func() (table [256]string) {
	for c := range ' ' {
		table[c] = fmt.Sprintf(`\u%04x`, c)
	}
	table['\b'], table['\f'], table['\n'], table['\r'], table['\t'] = `\b`, `\f`, `\n`, `\r`, `\t`
	table['"'], table['\\'] = `\"`, `\\`
	return table
}()

// AppendQuoted writes UTF-8 text as encoding/json would without escaping HTML, in a fraction of the time.
func AppendQuoted(out []byte, text string) []byte {
	const separators = "\u2028\u2029"
	out = append(out, '"')
	from := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; escapes[c] != "" {
			out = append(append(out, text[from:i]...), escapes[c]...)
			from = i + 1
		} else if c == separators[0] {
			if r, size := utf8.DecodeRuneInString(text[i:]); strings.ContainsRune(separators, r) {
				out = fmt.Appendf(append(out, text[from:i]...), `\u%04x`, r)
				from = i + size
			}
		}
	}
	return append(append(out, text[from:]...), '"')
}

// AppendJSON writes the row as one JSON object, with token in place of a name.
// Bytes become {"hex": …}, and text that is not UTF-8 {"text_base64": …}.
func (row RawRow) AppendJSON(out []byte, token func(name string) string) []byte {
	separator := byte('{')
	for i, value := range row.Values {
		if value == nil {
			continue
		}
		out = append(append(append(out, separator, '"'), row.Layout.Columns[i]...), '"', ':')
		separator = ','
		switch value := value.(type) {
		case int64:
			out = strconv.AppendInt(out, value, 10)
		case []byte:
			out = append(hex.AppendEncode(append(out, `{"hex":"`...), value), `"}`...)
		case string:
			if row.Layout.Columns[i] == ActorColumn {
				value = token(value)
			}
			if utf8.ValidString(value) {
				out = AppendQuoted(out, value)
			} else {
				out = append(base64.StdEncoding.AppendEncode(append(out, `{"text_base64":"`...), []byte(value)), `"}`...)
			}
		}
	}
	return append(out, '}')
}

// Renamed gives a copy of the row with rename applied to its actor.
func (row RawRow) Renamed(rename func(string) string) RawRow {
	values := slices.Clone(row.Values)
	if name, ok := row.Value(ActorColumn).(string); ok {
		values[slices.Index(row.Layout.Columns, ActorColumn)] = rename(name)
	}
	return RawRow{row.Layout, values}
}

// Withheld gives the row with nothing but its place and its hash.
func (row RawRow) Withheld() RawRow {
	values := make([]Value, len(row.Values))
	for _, column := range []int{opColumn, nColumn, hashColumn} {
		values[column] = row.Values[column]
	}
	return RawRow{row.Layout, values}
}

// IsWithheld reports whether the row is only a place and a hash.
func (row RawRow) IsWithheld() bool {
	return row.Values[saltColumn] == nil && !slices.ContainsFunc(row.Values[firstFieldColumn:], func(v Value) bool { return v != nil })
}

// Matches reports whether the row gives the hash that it carries.
func (row RawRow) Matches(hasher *Hasher) bool {
	leaf := hasher.Leaf(row.Layout, row.Values)
	return slices.Equal(leaf[:], row.storedHash())
}

// Place names the row in a finding.
func (row RawRow) Place() string { return RowPlace(row.Layout.Table, row.Leaf().Stamp) + row.about() }

var errNoRow = errors.New("it is not a row in JSON")

func parseValue(value gjson.Result) (Value, error) {
	switch value.Type {
	case gjson.String:
		return value.Str, nil
	case gjson.Number:
		return strconv.ParseInt(value.Raw, 10, 64)
	}
	if !value.IsObject() || strings.Count(value.Raw, "{") > 1 || strings.Contains(value.Raw, "[") {
		return nil, errNoRow
	}
	if bytes := value.Get("hex"); bytes.Type == gjson.String {
		return hex.DecodeString(bytes.Str)
	}
	text, err := base64.StdEncoding.DecodeString(value.Get("text_base64").Str)
	return string(text), err
}

// ParseRow reads what AppendJSON wrote.
func ParseRow(table string, line []byte) (RawRow, error) {
	t, err := tableNamed(table)
	if err != nil {
		return RawRow{}, err
	}
	row := RawRow{t.layout, make([]Value, len(t.layout.Columns))}
	object := gjson.ParseBytes(line)
	if !object.IsObject() {
		return RawRow{}, errNoRow
	}
	for column, value := range object.ForEach {
		at := slices.Index(t.layout.Columns, column.Str)
		if at < 0 {
			return RawRow{}, fmt.Errorf("table %s has no column %q", table, column.Str)
		}
		if row.Values[at], err = parseValue(value); err != nil {
			return RawRow{}, errNoRow
		}
	}
	// This comes last since it recurses without limit, and by now nothing is nested deeply.
	if !gjson.ValidBytes(line) {
		return RawRow{}, errNoRow
	}
	return row, nil
}

// Decode reads the row into its type.
func (row RawRow) Decode(into Row) error {
	t, err := tableNamed(row.Layout.Table)
	if err != nil {
		return err
	}
	return t.decode(slices.Concat(row.Values[:saltColumn], row.Values[firstFieldColumn:]), into)
}
