// Package tidy describes a table of results once, for every file that carries it.
package tidy

import (
	"encoding/csv"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/text/safetext"
)

// Type is a column's type, by its name in a Frictionless table schema.
type Type string

// The types.
const (
	String   Type = "string"
	Integer  Type = "integer"
	Number   Type = "number"
	Boolean  Type = "boolean"
	DateTime Type = "datetime"
)

// Field describes a column.
type Field struct {
	Name        string `json:"name"`
	Type        Type   `json:"type"`
	Description string `json:"description"`
}

// Table has one observation in each row. An empty value is a missing one.
type Table struct {
	Name        string
	Description string
	Fields      []Field
	// Rows reuses its slice.
	Rows iter.Seq[[]string]
	// Exceeds reports whether there are more rows than most, without spelling them.
	Exceeds func(most int) bool
}

// Column is a field and how to get it from an observation.
type Column[T any] struct {
	Field
	value func(T) string
}

// Of makes a table of observations.
func Of[T any](name, description string, rows iter.Seq[T], columns ...Column[T]) Table {
	table := Table{Name: name, Description: description}
	for _, column := range columns {
		table.Fields = append(table.Fields, column.Field)
	}
	table.Rows = func(yield func([]string) bool) {
		values := make([]string, len(columns))
		for row := range rows {
			for i, column := range columns {
				values[i] = column.value(row)
			}
			if !yield(values) {
				return
			}
		}
	}
	table.Exceeds = func(most int) bool {
		for range rows {
			if most--; most < 0 {
				break
			}
		}
		return most < 0
	}
	return table
}

// OfStudy adds the column that keeps a rehearsal's table from passing for a study's.
func (t Table) OfStudy(kind string) Table {
	rows := t.Rows
	t.Fields = append(slices.Clip(t.Fields), Field{"study", String, "live, rehearsal or simulated rehearsal"})
	t.Rows = func(yield func([]string) bool) {
		var labelled []string
		for values := range rows {
			labelled = append(append(labelled[:0], values...), kind)
			if !yield(labelled) {
				return
			}
		}
	}
	return t
}

// Text is a column of text.
func Text[T any, S ~string](name, description string, get func(T) S) Column[T] {
	return Column[T]{Field{name, String, description}, func(row T) string { return string(get(row)) }}
}

// Whole is a column of whole numbers.
func Whole[T any](name, description string, get func(T) int) Column[T] {
	return MaybeWhole(name, description, func(row T) (int, bool) { return get(row), true })
}

// MaybeWhole is a column of whole numbers, some of them missing.
func MaybeWhole[T any](name, description string, get func(T) (int, bool)) Column[T] {
	return Column[T]{Field{name, Integer, description}, func(row T) string {
		if value, ok := get(row); ok {
			return strconv.Itoa(value)
		}
		return ""
	}}
}

// Real is a column of unrounded numbers; nil is missing.
func Real[T any](name, description string, get func(T) *float64) Column[T] {
	return Column[T]{Field{name, Number, description}, func(row T) string {
		if value := get(row); value != nil {
			return strconv.FormatFloat(*value, 'g', -1, 64)
		}
		return ""
	}}
}

// Flag is a column of true and false.
func Flag[T any](name, description string, get func(T) bool) Column[T] {
	return Column[T]{Field{name, Boolean, description}, func(row T) string { return strconv.FormatBool(get(row)) }}
}

// Time is a column of instants in UTC; the zero time is missing.
func Time[T any](name, description string, get func(T) time.Time) Column[T] {
	return Column[T]{Field{name, DateTime, description}, func(row T) string {
		if at := get(row); !at.IsZero() {
			return at.UTC().Format(time.RFC3339Nano)
		}
		return ""
	}}
}

// WriteCSV writes the table so that no text in it runs as a formula.
func (t Table) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	record := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		record[i] = field.Name
	}
	if err := out.Write(record); err != nil {
		return err
	}
	for values := range t.Rows {
		for i, value := range values {
			record[i] = value
			if t.Fields[i].Type == String {
				record[i] = safetext.SpreadsheetCell(strings.ToValidUTF8(value, "\uFFFD"))
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
