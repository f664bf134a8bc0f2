package storage

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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

// The endings of the keys that a veiled column has in JSON: its salt beside the value, or its veil in place of it.
const saltEnding, veilEnding = "_salt", "_withheld"

// AppendJSON writes the row as one JSON object, with token in place of a name.
// Bytes become {"hex": …}, and text that is not UTF-8 {"text_base64": …}.
func (row RawRow) AppendJSON(out []byte, token func(name string) string) []byte {
	start := len(out)
	// A row that has not been through Without shows nothing that it could withhold.
	for i, value := range row.Without(row.Layout.Columns).Values {
		column := row.Layout.Columns[i]
		if name, ok := value.(string); ok && column == ActorColumn {
			value = token(name)
		}
		out = appendMember(out, column, value)
	}
	if len(out) == start {
		return append(out, "{}"...)
	}
	out[start] = '{' // In place of the first comma.
	return append(out, '}')
}

func appendMember(out []byte, key string, value Value) []byte {
	switch value := value.(type) {
	case nil:
		return out
	case unveiled:
		return appendMember(appendMember(out, key, value.value), key+saltEnding, value.salt)
	case veil:
		return appendMember(out, key+veilEnding, value[:])
	}
	out = append(append(append(out, ',', '"'), key...), '"', ':')
	switch value := value.(type) {
	case int64:
		return strconv.AppendInt(out, value, 10)
	case []byte:
		return append(hex.AppendEncode(append(out, `{"hex":"`...), value), `"}`...)
	case string:
		if utf8.ValidString(value) {
			return AppendQuoted(out, value)
		}
		return append(base64.StdEncoding.AppendEncode(append(out, `{"text_base64":"`...), []byte(value)), `"}`...)
	}
	return append(out, "null"...)
}

// Clone gives a row that outlives its reading.
func (row RawRow) Clone() RawRow { return RawRow{row.Layout, slices.Clone(row.Values)} }

// Rename applies rename to the row's actor, in place.
func (row RawRow) Rename(rename func(string) string) RawRow {
	if name, ok := row.Value(ActorColumn).(string); ok {
		row.Values[slices.Index(row.Layout.Columns, ActorColumn)] = rename(name)
	}
	return row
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

// ParseRow reads what AppendJSON wrote, and nothing else. A library would take most of the time of checking a bundle.
func ParseRow(table string, line []byte) (RawRow, error) {
	t, err := tableNamed(table)
	if err != nil {
		return RawRow{}, err
	}
	row := RawRow{t.layout, make([]Value, len(t.layout.Columns))}
	rest, more := bytes.CutPrefix(line, []byte(`{"`))
	for more {
		key, after, _ := bytes.Cut(rest, []byte(`":`))
		var value Value
		if value, rest, err = cutValue(after); err != nil {
			return RawRow{}, errNoRow
		}
		if !row.set(string(key), value) {
			return RawRow{}, fmt.Errorf("table %s has no column %.80q", table, key)
		}
		// A published row has no seed.
		if string(rest) == "}" && !row.HasVeils() {
			return row, nil
		}
		rest, more = bytes.CutPrefix(rest, []byte(`,"`))
	}
	return RawRow{}, errNoRow
}

func cutValue(text []byte) (value Value, rest []byte, err error) {
	if inside, ok := bytes.CutPrefix(text, []byte(`{"hex":"`)); ok {
		digits, rest, _ := bytes.Cut(inside, []byte(`"}`))
		data, err := hex.AppendDecode([]byte{}, digits)
		return data, rest, err
	}
	if inside, ok := bytes.CutPrefix(text, []byte(`{"text_base64":"`)); ok {
		letters, rest, _ := bytes.Cut(inside, []byte(`"}`))
		data, err := base64.StdEncoding.AppendDecode(nil, letters)
		return string(data), rest, err
	}
	if bytes.HasPrefix(text, []byte(`"`)) {
		return cutString(text)
	}
	end := max(bytes.IndexAny(text, ",}"), 0)
	value, err = strconv.ParseInt(string(text[:end]), 10, 64)
	return value, text[end:], err
}

// cutString leaves all but an escaped quotation mark, of which a sealed record has many, to encoding/json.
func cutString(text []byte) (value string, rest []byte, err error) {
	var plain strings.Builder
	from, simple := 1, true
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case escapes[c] == "":
		case c == '"' && !simple:
			err = json.Unmarshal(text[:i+1], &value)
			return value, text[i+1:], err
		case c == '"':
			plain.Write(text[from:i])
			return plain.String(), text[i+1:], nil
		case c == '\\' && simple && i+1 < len(text) && text[i+1] == '"':
			plain.Grow(len(text) - from)
			plain.Write(text[from:i])
			i++
			from = i
		default:
			simple = false
			i++
		}
	}
	return "", nil, errNoRow
}

// set takes one member of a row's JSON. A salt comes after its value.
func (row RawRow) set(key string, value Value) (known bool) {
	if at := slices.Index(row.Layout.Columns, key); at >= 0 {
		row.Values[at] = value
		return true
	}
	data, _ := value.([]byte)
	for _, at := range row.Layout.veiled {
		switch column, before := row.Layout.Columns[at], row.Values[at]; {
		case key == column+veilEnding && len(data) == len(veil{}) && before == nil:
			row.Values[at] = veil(data)
			return true
		case key == column+saltEnding && len(data) == saltSize && isPlain(before):
			row.Values[at] = unveiled{before, data}
			return true
		}
	}
	return false
}

// Decode reads the row into its type.
func (row RawRow) Decode(into Row) error {
	t, err := tableNamed(row.Layout.Table)
	if err != nil {
		return err
	}
	return t.decode(slices.Concat(row.Values[:saltColumn], row.Values[firstFieldColumn:]), into)
}
