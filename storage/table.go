package storage

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// timeLayout has a fixed width, so that text order is time order.
const timeLayout = "2006-01-02T15:04:05.000000Z"

// FormatTime writes a time as the study stores it.
func FormatTime(t time.Time) string { return t.UTC().Format(timeLayout) }

// Storable drops what the study cannot store of a time, so that a repeat compares equal.
func Storable(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

// table maps a Row type to its columns.
type table struct {
	name    string
	rowType reflect.Type
	fields  []field
	// erasable tables hold participants' rows: they may be staged and erased.
	erasable bool
	layout   *Layout
}

type field struct {
	column      string
	index       int
	emptyIsNull bool
}

// The stamp columns that lead every table, by position.
const (
	opColumn = iota
	nColumn
	saltColumn
	hashColumn
	firstFieldColumn
)

func define[T any](name string) *table {
	t := &table{name: name, rowType: reflect.TypeFor[T]()}
	columns := []string{"op", "n", "salt", "hash"}
	for f := range t.rowType.Fields() {
		if tag, ok := f.Tag.Lookup("db"); ok {
			column, option, _ := strings.Cut(tag, ",")
			t.fields = append(t.fields, field{column, f.Index[0], option == "null"})
			columns = append(columns, column)
		}
	}
	t.layout = NewLayout(name, columns).classed()
	return t
}

func tableOf(rowType reflect.Type) *table {
	at := slices.IndexFunc(tables, func(t *table) bool { return t.rowType == rowType })
	return tables[at] // Only this package can make a Row, and it lists them all.
}

func quoted(columns []string) string { return `"` + strings.Join(columns, `", "`) + `"` }

func (t *table) insertSQL() string {
	columns := t.layout.Columns
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.name, quoted(columns), strings.Repeat(", ?", len(columns)-1))
}

// encode gives a row's values in the order of the layout, without salt and hash.
func (t *table) encode(row Row) []Value {
	values := make([]Value, len(t.layout.Columns))
	values[opColumn], values[nColumn] = row.stamp().Op, row.stamp().N
	source := reflect.ValueOf(row).Elem()
	for i, f := range t.fields {
		if value := source.Field(f.index); !f.emptyIsNull || !value.IsZero() {
			values[firstFieldColumn+i] = encodeValue(value)
		}
	}
	return values
}

func encodeValue(value reflect.Value) driver.Value {
	switch value.Kind() {
	case reflect.String:
		return value.String()
	case reflect.Int, reflect.Int64:
		return value.Int()
	case reflect.Bool:
		if value.Bool() {
			return int64(1)
		}
		return int64(0)
	case reflect.Slice:
		// The driver would store a nil slice as NULL.
		if value.Len() == 0 {
			return []byte{}
		}
		return value.Bytes()
	case reflect.Pointer:
		if value.IsNil() {
			return nil
		}
		return encodeValue(value.Elem())
	default:
		return FormatTime(*value.Addr().Interface().(*time.Time))
	}
}

// decode fills row from its op, its n and then its fields.
func (t *table) decode(values []Value, row Row) error {
	stamp := row.stamp()
	stamp.Op, _ = values[0].(int64)
	stamp.N, _ = values[1].(int64)
	target := reflect.ValueOf(row).Elem()
	for i, f := range t.fields {
		if !decodeValue(values[2+i], target.Field(f.index)) {
			return fmt.Errorf("%w: %s of row %d.%d in %s cannot be read", ErrDamaged, f.column, stamp.Op, stamp.N, t.name)
		}
	}
	return nil
}

func decodeValue(value Value, target reflect.Value) bool {
	kind := target.Kind()
	if value == nil {
		target.SetZero()
		return true
	}
	if kind == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		return decodeValue(value, target.Elem())
	}
	switch value := value.(type) {
	case string:
		if kind == reflect.String {
			target.SetString(value)
			return true
		}
		at, ok := reflect.TypeAssert[*time.Time](target.Addr())
		if ok {
			parsed, err := time.Parse(time.RFC3339, value)
			*at, ok = parsed, err == nil
		}
		return ok
	case int64:
		if kind == reflect.Bool {
			target.SetBool(value != 0)
		} else if target.CanInt() {
			target.SetInt(value)
		}
		return kind == reflect.Bool || target.CanInt()
	case []byte:
		if kind == reflect.Slice {
			target.SetBytes(value)
		}
		return kind == reflect.Slice
	}
	return false
}
