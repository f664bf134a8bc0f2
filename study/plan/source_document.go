package plan

import (
	"cmp"

	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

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
		add("Answers", "complete if done by the deadline, cancel if cancelled, defer if still open")
		add("Left the list", cmp.Or(s.Gone, "unobserved"))
		add("Date moved on", cmp.Or(s.Rolled, "unobserved"))
	case EvidenceSource:
		add("Evidence", "for systems that read "+string(s.Tier)+" ("+s.Tier.Level().Evidence()+")")
	}
	if s.Kind != EvidenceSource {
		add("Old files", "give no tasks after "+string(s.Fresh))
		add("Late files", "leave a task waiting for "+string(s.Grace)+", then unobserved")
	}
	add("Columns", s.Columns.inWords())
	add("Date order", string(s.DateOrder))
	add("Encoding", string(s.Encoding))
	return document.Document{fields}
}

func (c Columns) inWords() string {
	var named []string
	for _, column := range [][2]string{
		{"id", c.ID}, {"title", c.Title}, {"due", c.Due}, {"done", c.Done}, {"cancelled", c.Cancelled},
		{"time", c.Time}, {"text", c.Text}, {"confidence", c.Confidence}, {"speaker", c.Speaker},
		{"valid_until", c.ValidUntil}, {"supersedes", c.Supersedes},
	} {
		if column[1] != "" {
			named = append(named, column[0]+` is "`+column[1]+`"`)
		}
	}
	return words.List(named)
}
