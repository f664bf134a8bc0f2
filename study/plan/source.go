package plan

import (
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/text/span"
)

// Source is a kind of record that the team's own export keeps fresh for each participant.
type Source struct {
	Kind SourceKind `yaml:"kind" json:"kind"`
	// Path is relative to the study. It may hold {participant}, and * for several files.
	Path string `yaml:"path" json:"path"`
	// Lead is how far ahead an event or a deadline becomes a task.
	Lead span.Span `yaml:"lead,omitempty" json:"lead,omitempty"`
	// Fresh is the greatest age of a file from which tasks are issued.
	Fresh span.Span `yaml:"fresh,omitempty" json:"fresh,omitempty"`
	// Grace is how long a task waits for a newer file before it is unobserved.
	Grace   span.Span `yaml:"grace,omitempty" json:"grace,omitempty"`
	Columns Columns   `yaml:"columns,omitempty" json:"columns,omitzero"`
	// DateOrder is for a table whose dates could be read two ways.
	DateOrder table.DateOrder `yaml:"date_order,omitempty" json:"date_order,omitempty"`
	// Encoding is for files that are not UTF-8 and have no byte-order mark.
	Encoding input.Encoding `yaml:"encoding,omitempty" json:"encoding,omitempty"`
	// Gone and Rolled answer a to-do that has left the list, or whose date has moved on. Empty is unobserved.
	Gone   string `yaml:"gone,omitempty" json:"gone,omitempty"`
	Rolled string `yaml:"rolled,omitempty" json:"rolled,omitempty"`
	// Tier is that of evidence.
	Tier Tier `yaml:"tier,omitempty" json:"tier,omitempty"`
}

// SameRules reports whether two sources differ at most in how their export spells its columns, dates and letters.
func (s Source) SameRules(other Source) bool {
	s.Columns, s.DateOrder, s.Encoding = other.Columns, other.DateOrder, other.Encoding
	return s == other
}

// SourceKind says what a source holds.
type SourceKind string

// The kinds of source.
const (
	CalendarSource SourceKind = "calendar"
	TodoSource     SourceKind = "todo"
	EvidenceSource SourceKind = "evidence"
)

// Columns gives the export's own name for each field. One that is left out goes by the field's name.
type Columns struct {
	ID string `yaml:"id,omitempty" json:"id,omitempty"`

	Title     string `yaml:"title,omitempty" json:"title,omitempty"`
	Due       string `yaml:"due,omitempty" json:"due,omitempty"`
	Done      string `yaml:"done,omitempty" json:"done,omitempty"`
	Cancelled string `yaml:"cancelled,omitempty" json:"cancelled,omitempty"`

	Time       string `yaml:"time,omitempty" json:"time,omitempty"`
	Text       string `yaml:"text,omitempty" json:"text,omitempty"`
	Confidence string `yaml:"confidence,omitempty" json:"confidence,omitempty"`
	Speaker    string `yaml:"speaker,omitempty" json:"speaker,omitempty"`
	ValidUntil string `yaml:"valid_until,omitempty" json:"valid_until,omitempty"`
	Supersedes string `yaml:"supersedes,omitempty" json:"supersedes,omitempty"`
}

// Witness is a timestamp authority. Roots is a PEM file, relative to the study.
type Witness struct {
	URL   string `yaml:"url" json:"url"`
	Roots string `yaml:"roots" json:"roots"`
}
