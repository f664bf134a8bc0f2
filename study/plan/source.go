package plan

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/input/todoapp"
	"memaudit/study/text/document"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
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
	// App names what writes a to-do list. Without it, each file is known by its own fields.
	App      todoapp.Name `yaml:"app,omitempty" json:"app,omitempty"`
	Statuses Statuses     `yaml:"statuses,omitempty" json:"statuses,omitzero"`
	// MidnightUTC is for a to-do list whose deadlines at that time could be read two ways.
	MidnightUTC Midnight `yaml:"midnight_utc,omitempty" json:"midnight_utc,omitempty"`
	// DateOrder is for a table whose dates could be read two ways.
	DateOrder table.DateOrder `yaml:"date_order,omitempty" json:"date_order,omitempty"`
	// Encoding is for files that are not UTF-8 and have no byte-order mark.
	Encoding input.Encoding `yaml:"encoding,omitempty" json:"encoding,omitempty"`
	// Gone and Rolled answer a to-do that has left the list, or whose date has moved on. Empty is unobserved.
	Gone   string `yaml:"gone,omitempty" json:"gone,omitempty"`
	Rolled string `yaml:"rolled,omitempty" json:"rolled,omitempty"`
	// Tier, Memory and SelfReport hold for each row of evidence that does not give its own.
	// With no Memory, a transcript is raw evidence and any other row a memory.
	Tier       Tier   `yaml:"tier,omitempty" json:"tier,omitempty"`
	Memory     Switch `yaml:"memory,omitempty" json:"memory,omitempty"`
	SelfReport bool   `yaml:"self_report,omitempty" json:"self_report,omitempty"`
	// Speakers says whose words a transcript holds. Empty is the wearer's.
	Speakers Speakers `yaml:"speakers,omitempty" json:"speakers,omitempty"`
}

// SameRules reports whether two sources differ at most in how their export spells its columns, statuses, dates and letters.
func (s Source) SameRules(other Source) bool {
	s.Columns, s.DateOrder, s.Encoding = other.Columns, other.DateOrder, other.Encoding
	s.App, s.Statuses, s.MidnightUTC = other.App, other.Statuses, other.MidnightUTC
	return reflect.DeepEqual(s, other)
}

// Midnight says what a deadline at midnight UTC stands for.
type Midnight string

// The two readings.
const (
	MidnightIsDate Midnight = "date"
	MidnightIsTime Midnight = "time"
)

// Statuses are a list's own words for where an item stands.
type Statuses struct {
	Open      []string `yaml:"open,omitempty,flow" json:"open,omitempty"`
	Done      []string `yaml:"done,omitempty,flow" json:"done,omitempty"`
	Cancelled []string `yaml:"cancelled,omitempty,flow" json:"cancelled,omitempty"`
	Replaced  []string `yaml:"replaced,omitempty,flow" json:"replaced,omitempty"`
}

// IsZero keeps empty lists out of the hashed plan.
func (s Statuses) IsZero() bool { return len(s.all()) == 0 }

func (s Statuses) all() []string { return slices.Concat(s.Open, s.Done, s.Cancelled, s.Replaced) }

// ByState gives the words for each state.
func (s Statuses) ByState() map[todoapp.State][]string {
	return map[todoapp.State][]string{
		todoapp.Open: s.Open, todoapp.Completed: s.Done, todoapp.Cancelled: s.Cancelled, todoapp.Replaced: s.Replaced,
	}
}

func (s Statuses) inWords() string {
	var said []string
	for i, list := range [][]string{s.Open, s.Done, s.Cancelled, s.Replaced} {
		if len(list) > 0 {
			said = append(said, []string{"open", "done", "cancelled", "replaced"}[i]+": "+strings.Join(list, ", "))
		}
	}
	return strings.Join(said, "; ")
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
	Tier       string `yaml:"tier,omitempty" json:"tier,omitempty"`
	Memory     string `yaml:"memory,omitempty" json:"memory,omitempty"`
	SelfReport string `yaml:"self_report,omitempty" json:"self_report,omitempty"`
}

// Witness is a timestamp authority. Roots is a PEM file, relative to the study.
type Witness struct {
	URL   string `yaml:"url" json:"url"`
	Roots string `yaml:"roots" json:"roots"`
}

// StartingSource is a source of which only the kind has been said.
func StartingSource(kind SourceKind) Source {
	files := map[SourceKind]string{CalendarSource: "*.ics", TodoSource: "todo.csv", EvidenceSource: "memories.jsonl"}
	f := Forecasting{Sources: []Source{{Kind: kind, Path: "inbox/{participant}/" + files[kind]}}}
	f.fillDefaults()
	return f.Sources[0]
}

// SourcesDocument lists the sources. It is empty without any.
func (f *Forecasting) SourcesDocument() document.Document {
	if len(f.Sources) == 0 {
		return nil
	}
	sources := document.NewTable("Source", "Files")
	for _, source := range f.Sources {
		sources.Row(string(source.Kind), source.Path)
	}
	return document.Document{sources}
}

// pilotDocument is empty for a plan with no horizons, witness or sources.
func (f *Forecasting) pilotDocument() document.Document {
	if len(f.Horizons) == 0 && f.Witness == nil {
		return f.sourceTable()
	}
	return append(f.TimingDocument(), f.sourceTable()...)
}

// TimingDocument says how tasks are grouped by horizon, and who timestamps the seals.
func (f *Forecasting) TimingDocument() document.Document {
	horizons, witness := "none: tasks are grouped by the quarter hour", "none of the plan's own"
	if len(f.Horizons) > 0 {
		horizons = "each task joins the nearest of " + words.List(f.Horizons)
	}
	if f.Witness != nil {
		witness = "each day from " + f.Witness.URL + ", checked against " + f.Witness.Roots
	}
	return document.Document{document.Fields{{Label: "Horizons", Value: horizons}, {Label: "Timestamps", Value: witness}}}
}

// Document lays the source out for reading.
func (s Source) Document() document.Document {
	fields := document.Fields{{Label: "Files", Value: s.Path, Tone: document.Strong}}
	add := func(label, value string) { fields = append(fields, document.Field{Label: label, Value: value}) }
	switch s.Kind {
	case CalendarSource:
		add("Tasks", "each event that starts within "+string(s.Lead))
		add("Answers", "kept, moved or cancelled, by the first file after its end. A calendar does not show who attended.")
	case TodoSource:
		ahead := "whose deadline is still ahead"
		if s.Lead != "" {
			ahead = "that is due within " + string(s.Lead)
		}
		add("Tasks", "each open item "+ahead)
		add("Answers", "complete if done by the deadline, cancel or replace if so marked, defer if still open")
		add("App", cmp.Or(string(s.App), "known by each file's fields"))
		add("Left the list", cmp.Or(s.Gone, "unobserved"))
		add("Date moved on", cmp.Or(s.Rolled, "unobserved"))
	case EvidenceSource:
		add("Evidence", "for systems that read "+string(s.Tier)+" ("+s.Tier.Level().Evidence()+")")
		add("Its rows", strings.Join(s.evidenceRules(), ", "))
	}
	if s.Kind != EvidenceSource {
		add("Old files", "give no tasks after "+string(s.Fresh))
		add("Late files", "leave a task waiting for "+string(s.Grace)+", then unobserved")
	}
	add("Columns", s.Columns.inWords())
	add("Statuses", s.Statuses.inWords())
	add("Midnight UTC", string(s.MidnightUTC))
	add("Date order", string(s.DateOrder))
	add("Encoding", string(s.Encoding))
	return document.Document{fields}
}

func (c Columns) inWords() string {
	var named []string
	for _, column := range [][2]string{
		{"id", c.ID}, {"title", c.Title}, {"due", c.Due}, {"done", c.Done}, {"cancelled", c.Cancelled},
		{"time", c.Time}, {"text", c.Text}, {"confidence", c.Confidence}, {"speaker", c.Speaker},
		{"valid_until", c.ValidUntil}, {"supersedes", c.Supersedes}, {"tier", c.Tier}, {"memory", c.Memory}, {"self_report", c.SelfReport},
	} {
		if column[1] != "" {
			named = append(named, column[0]+` is "`+column[1]+`"`)
		}
	}
	return words.List(named)
}

// sourceTable lays out the rules of the sources, or nothing if there are none.
func (f *Forecasting) sourceTable() document.Document {
	if len(f.Sources) == 0 {
		return nil
	}
	sources := document.NewTable("Source", "Rules")
	for _, s := range f.Sources {
		rules := []string{"fresh for " + string(s.Fresh)}
		if s.Lead != "" {
			rules = append(rules, "asked "+string(s.Lead)+" ahead")
		}
		if s.Kind == EvidenceSource {
			rules = append(append(rules, "tier "+string(s.Tier)), s.evidenceRules()...)
		} else {
			rules = append(rules, "grace "+string(s.Grace))
		}
		if s.Kind == TodoSource {
			rules = append(rules, "gone is "+cmp.Or(s.Gone, unobserved), "rolled is "+cmp.Or(s.Rolled, unobserved))
		}
		sources.Row(s.Name(), strings.Join(rules, ", "))
	}
	return document.Document{sources}
}
