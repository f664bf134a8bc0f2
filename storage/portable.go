package storage

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/goccy/go-json"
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
				quoted, _ := json.MarshalWithOption(value, json.DisableHTMLEscape()) // Strings always encode.
				out = append(out, quoted...)
			} else {
				out = append(base64.StdEncoding.AppendEncode(append(out, `{"text_base64":"`...), []byte(value)), `"}`...)
			}
		}
	}
	return append(out, '}')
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

type portableValue struct{ Value }

func (p *portableValue) UnmarshalJSON(data []byte) (err error) {
	switch data[0] {
	case '"':
		var text string
		err = json.Unmarshal(data, &text)
		p.Value = text
	case '{':
		var wrapped struct {
			Hex  *string `json:"hex"`
			Text []byte  `json:"text_base64"`
		}
		err = json.Unmarshal(data, &wrapped)
		if err == nil && wrapped.Hex != nil {
			p.Value, err = hex.DecodeString(*wrapped.Hex)
		} else {
			p.Value = string(wrapped.Text)
		}
	default:
		p.Value, err = strconv.ParseInt(string(data), 10, 64)
	}
	return err
}

// ParseRow reads what AppendJSON wrote.
func ParseRow(table string, line []byte) (RawRow, error) {
	t, err := tableNamed(table)
	if err != nil {
		return RawRow{}, err
	}
	var fields map[string]portableValue
	if err := json.Unmarshal(line, &fields); err != nil {
		return RawRow{}, errors.New("it is not a row in JSON")
	}
	row := RawRow{t.layout, make([]Value, len(t.layout.Columns))}
	for column, value := range fields {
		at := slices.Index(t.layout.Columns, column)
		if at < 0 {
			return RawRow{}, fmt.Errorf("table %s has no column %q", table, column)
		}
		row.Values[at] = value.Value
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
