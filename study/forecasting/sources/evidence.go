package sources

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// Item is a piece of evidence about a person.
type Item struct {
	ID, Text, Speaker, Supersedes string
	Confidence                    *float64
	Time, ValidUntil              time.Time
	Tier                          forecast.Tier
	Memory                        records.Memory
	SelfReport                    bool
	// Spoken is set for a line of a transcript.
	Spoken bool
}

// Evidence is what a source's files hold, without repeats.
type Evidence struct {
	Items  []Item
	Doubts []Doubt
	// Overheard counts the lines of transcripts that were left out, since they are not known to be the wearer's.
	Overheard int
}

type evidenceReader struct {
	Evidence
	source plan.Source
	// columns has the name of each field. One is empty where the plan gives its usual name to another.
	columns plan.Columns
	zone    *time.Location
	seen    map[string]Item
	// marksWearer is set while the file's records have is_user, and so are the lines of a transcript.
	marksWearer bool
}

// ReadEvidence reads files as one list. An item without an id gets one from its time, speaker and text.
func ReadEvidence(paths []string, source plan.Source, zone *time.Location) (Evidence, error) {
	r := &evidenceReader{source: source, columns: withUsualNames(source.Columns), zone: cmp.Or(zone, time.UTC), seen: map[string]Item{}}
	err := eachFile(paths, source.Encoding, func(_ string, file *input.File) error { return r.read(file) })
	return r.Evidence, err
}

func withUsualNames(c plan.Columns) plan.Columns {
	taken := c.OfEvidence()
	for usual, name := range map[string]*string{
		"id": &c.ID, "time": &c.Time, "text": &c.Text, "confidence": &c.Confidence, "speaker": &c.Speaker, "valid_until": &c.ValidUntil,
		"supersedes": &c.Supersedes, "tier": &c.Tier, "memory": &c.Memory, "self_report": &c.SelfReport,
	} {
		// Many stores call their text "memory", and it is then no memory's name.
		isTaken := slices.ContainsFunc(taken, func(other string) bool { return words.Squeezed(other) == words.Squeezed(usual) })
		if *name == "" && (!isTaken || usual == "time" || usual == "text") {
			*name = usual
		}
	}
	return c
}

func (r *evidenceReader) read(file *input.File) error {
	outline, err := table.Survey(file)
	if err != nil || outline.Empty {
		return err
	}
	if !outline.JSON {
		r.marksWearer = len(outline.Find(r.columns.Text, "is_user")) > 0
		return r.visit(file, "", append([]string{r.columns.Time, r.columns.Text}, r.source.Columns.OfEvidence()...), r.takeRow)
	}
	// Whatever names the plan gives, a transcript's lines are read as such, or other people's words would get in.
	places := slices.DeleteFunc(outline.Find(r.columns.Time, r.columns.Text), isTranscript)
	if len(places) == 0 {
		return r.readTranscripts(file, outline)
	}
	for _, other := range places[1:] {
		if places[0] != "" && !strings.HasPrefix(other, places[0]+".") {
			return refuse.Because("%s has records under both %s and %s", file.Name, places[0], other).Hint("export only the list that is evidence")
		}
	}
	r.marksWearer = slices.Contains(outline.Find("is_user"), places[0])
	return r.visit(file, places[0], nil, r.takeRow)
}

func (r *evidenceReader) visit(file *input.File, within string, needed []string, take func(*table.Row)) error {
	// A doubt is known again by its title, since lines move.
	titles := map[int][]string{}
	options := table.Options{Zone: r.zone, DateOrder: r.source.DateOrder}
	doubts, err := readRecords(file, within, slices.Compact(slices.Sorted(slices.Values(needed))), options, func(row *table.Row) {
		if take(row); row.Faulty() {
			title := cmp.Or(row.Text(r.columns.Text), row.Text("content"), row.Text(r.columns.Time))
			if r.marksWearer || isTranscript(within) { // The words may be someone else's.
				title = "speech " + contentID(title, time.Time{})[:6]
			}
			titles[row.Line()] = append(titles[row.Line()], words.Shortened(title, 60))
		}
	})
	for _, doubt := range doubts {
		if waiting := titles[doubt.Line]; len(waiting) > 0 {
			doubt.Title, titles[doubt.Line] = waiting[0], waiting[1:]
		}
		r.Doubts = append(r.Doubts, doubt)
	}
	return err
}

// takeRow reads a record whose fields are those of the plan's columns.
func (r *evidenceReader) takeRow(row *table.Row) {
	c := r.columns
	optional := func(name string) string {
		if name == "" {
			return ""
		}
		return row.Optional(name)
	}
	byWearer, _ := row.Bool("is_user")
	if r.marksWearer && !row.Faulty() && !r.hears(byWearer) {
		return
	}
	item := Item{
		ID: table.Whole(optional(c.ID)), Text: row.Need(c.Text), Speaker: optional(c.Speaker), Supersedes: table.Whole(optional(c.Supersedes)),
		Spoken: r.marksWearer,
	}
	// Read as the start of its day, an item with only a date could reach a forecast that was made before it was known.
	item.Time = cellDeadline(row, c.Time, r.zone)
	if optional(c.ValidUntil) != "" {
		if until := cellDeadline(row, c.ValidUntil, r.zone); until.Year() < never {
			item.ValidUntil = until
		}
	}
	if optional(c.Confidence) != "" {
		confidence, _ := row.Number(c.Confidence)
		if item.Confidence = &confidence; confidence < 0 || confidence > 1 {
			row.Fault(c.Confidence, "not from 0 to 1")
		}
	}
	r.setKind(&item)
	if optional(c.Tier) != "" {
		item.Tier = records.EvidenceTier(row, c.Tier)
	}
	if memory := optional(c.Memory); memory != "" {
		item.Memory = records.ParseMemory(memory)
	}
	if optional(c.SelfReport) != "" {
		item.SelfReport, _ = row.Bool(c.SelfReport)
	}
	r.add(row, item, c.Time)
}

// never is the year from which a date stands for none.
const never = 4000

// setKind gives an item the source's defaults.
func (r *evidenceReader) setKind(item *Item) {
	item.Tier, item.SelfReport = r.source.Tier.Level(), r.source.SelfReport
	item.Memory.Own = r.source.Memory == plan.On || r.source.Memory == "" && !item.Spoken
}

// hears reports whether a line of a transcript is taken, and counts one that is not.
func (r *evidenceReader) hears(byWearer bool) bool {
	taken := byWearer || r.source.Speakers == plan.Everyone
	if !taken {
		r.Overheard++
	}
	return taken
}

func (r *evidenceReader) add(row *table.Row, item Item, timeField string) {
	if item.Time.IsZero() || item.Time.Year() >= never {
		row.Fault(timeField, "missing")
	}
	item.ID = cmp.Or(item.ID, contentID(item.Speaker+"\x00"+item.Text, item.Time))
	switch known, repeated := r.seen[item.ID]; {
	case row.Faulty():
	case !repeated:
		r.seen[item.ID], r.Items = item, append(r.Items, item)
	case known.Text != item.Text || !known.Time.Equal(item.Time):
		row.Fault(r.columns.ID, "an earlier item has the same id, with another text or time")
	}
}
