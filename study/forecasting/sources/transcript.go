package sources

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// transcript is how one wearable exports what it heard.
type transcript struct {
	// lines matches where its lines stand, and holder names the list in the record that has them.
	lines  *regexp.Regexp
	holder string
	fields []string
	// read gives a line without text for a record that is no speech.
	read func(*table.Row) line
}

// line is something that was said. It dates from its end, so that no forecast hears it early.
type line struct {
	text, speaker string
	byWearer      bool
	end           time.Time
}

var transcripts = []transcript{
	{regexp.MustCompile(`(^|\.)transcript_segments$`), "transcript_segments", []string{"text"}, omiLine},
	{regexp.MustCompile(`(^|\.)contents(\.children)*$`), "contents", []string{"type", "content"}, limitlessLine},
}

func isTranscript(place string) bool {
	return slices.ContainsFunc(transcripts, func(t transcript) bool { return t.lines.MatchString(place) })
}

// omiLine counts seconds from the start of its conversation.
func omiLine(row *table.Row) line {
	conversation := row.Parent()
	if deleted, _ := conversation.Bool("deleted"); deleted {
		return line{}
	}
	l := line{text: row.Text("text"), speaker: cmp.Or(row.Optional("speaker_name"), row.Optional("speaker"))}
	l.byWearer, _ = row.Bool("is_user")
	const longest = 7 * 24 * 60 * 60
	seconds, timed := row.Number("end")
	if start := cellTime(conversation, "started_at"); timed && !start.IsZero() && seconds >= 0 && seconds < longest {
		l.end = start.Add(time.Duration(seconds * float64(time.Second)))
	} else {
		l.end = cellTime(conversation, "finished_at")
	}
	return l
}

// limitlessLine passes over the headings, which a model wrote from everyone's words.
func limitlessLine(row *table.Row) line {
	if row.Text("type") != "blockquote" {
		return line{}
	}
	l := line{text: row.Text("content"), speaker: row.Optional("speakerName"), byWearer: row.Text("speakerIdentifier") == "user"}
	for holder, depth := row, 0; l.end.IsZero() && depth < table.MaxDepth; holder, depth = holder.Parent(), depth+1 {
		l.end = cellTime(holder, "endTime")
	}
	return l
}

func (r *evidenceReader) readTranscripts(file *input.File, outline *table.Outline) error {
	recognised := false
	for _, form := range transcripts {
		recognised = recognised || len(outline.Find(form.holder)) > 0
		for _, place := range outline.Find(form.fields...) {
			if !form.lines.MatchString(place) {
				continue
			}
			if err := r.visit(file, place, nil, func(row *table.Row) { r.takeLine(row, form.read(row)) }); err != nil {
				return err
			}
		}
	}
	if !recognised {
		return refuse.Because("%s is no transcript, and its records do not have both %q and %q", file.Name, r.columns.Time, r.columns.Text).
			Hint("give the export's own names for time and text, in the source's columns")
	}
	return nil
}

func (r *evidenceReader) takeLine(row *table.Row, l line) {
	if l.text == "" || !r.hears(l.byWearer) {
		return
	}
	item := Item{Text: l.text, Time: l.end, Speaker: "the wearer", Spoken: true}
	if !l.byWearer {
		item.Speaker = cmp.Or(l.speaker, "someone else")
	}
	r.setKind(&item)
	r.add(row, item, "its time")
}
