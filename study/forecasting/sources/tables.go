package sources

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/refuse"
)

// contentID names a record by what it says.
func contentID(text string, at time.Time) string {
	sum := sha256.Sum256([]byte(at.UTC().Format(time.RFC3339Nano) + text))
	return hex.EncodeToString(sum[:10])
}

// readTable insists on each column that is named, since a misspelt one would read as "not done".
func readTable(file *input.File, columns []string, options table.Options, visit func(*table.Row)) error {
	spec := table.Spec{Needed: slices.DeleteFunc(columns, func(name string) bool { return name == "" }), MayBeCut: true}
	_, err := table.ReadFile(file, spec, options, visit)
	if refusal, ok := refuse.As(err); ok && errors.Is(err, refuse.AmbiguousDate) {
		return refusal.Hint("give the plan's source a date_order: dmy for day first, or mdy for month first")
	}
	return err
}

func eachFile(paths []string, e input.Encoding, read func(path string, file *input.File) error) error {
	for _, path := range paths {
		file, err := input.OpenFile(path, e)
		if err != nil {
			return err
		}
		err = read(path, file)
		file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// cellTime is zero for an empty cell. Its fault does not quote the cell, which may hold a title that slipped a column.
func cellTime(row *table.Row, name string) time.Time {
	text := row.Optional(name)
	if text == "" {
		return time.Time{}
	}
	if !isTime(text) {
		row.Fault(name, "not a date or time such as 2027-01-31 09:00")
		return time.Time{}
	}
	return row.MaybeTime(name)
}

// isTime is true of a spreadsheet's serial number too.
func isTime(text string) bool {
	_, notSerial := strconv.ParseFloat(text, 64)
	_, _, err := table.ParseTime(text, "")
	_, _, errYearFirst := table.ParseTime(text, table.YearFirst)
	return notSerial == nil || err == nil || errYearFirst == nil || errors.Is(err, refuse.AmbiguousDate)
}

// cellDeadline is cellTime, but reads a date without a time as the end of that day.
func cellDeadline(row *table.Row, name string, zone *time.Location) (at time.Time, allDay bool) {
	at = cellTime(row, name)
	text := strings.ToUpper(row.Text(name))
	local := at.In(zone)
	midnight := local.Hour()+local.Minute()+local.Second() == 0
	spellsMidnight := strings.Contains(text, ":") || strings.Contains(text, "T00") || strings.HasSuffix(text, "AM")
	if at.IsZero() || !midnight || spellsMidnight {
		return at, false
	}
	date := time.Date(local.Year(), local.Month(), local.Day(), 0, 0, 0, 0, time.UTC)
	return moment{date, zoneOf(zone), true}.deadline(), true
}

// Item is a piece of evidence about a person.
type Item struct {
	ID, Text, Speaker, Supersedes string
	Confidence                    *float64
	Time, ValidUntil              time.Time
}

// ReadEvidence reads tables as one list, without repeats. An item without an id gets one from its time, speaker and text.
func ReadEvidence(paths []string, source plan.Source, zone *time.Location) ([]Item, error) {
	columns := source.Columns
	zone = cmp.Or(zone, time.UTC)
	var items []Item
	seen := map[string]Item{}
	visit := func(row *table.Row) {
		item := itemOfRow(row, columns, zone)
		known, repeated := seen[item.ID]
		if !repeated {
			seen[item.ID] = item
			items = append(items, item)
		} else if known.Text != item.Text || !known.Time.Equal(item.Time) {
			row.Fault(cmp.Or(columns.ID, "id"), "an earlier item has the same id, with another text or time")
		}
	}
	err := eachFile(paths, source.Encoding, func(_ string, file *input.File) error {
		needed := []string{
			cmp.Or(columns.Time, "time"), cmp.Or(columns.Text, "text"),
			columns.ID, columns.Confidence, columns.Speaker, columns.ValidUntil, columns.Supersedes,
		}
		return readTable(file, needed, table.Options{Zone: zone, DateOrder: source.DateOrder}, visit)
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

func itemOfRow(row *table.Row, columns plan.Columns, zone *time.Location) Item {
	item := Item{
		ID:         table.Whole(row.Optional(cmp.Or(columns.ID, "id"))),
		Text:       row.Text(cmp.Or(columns.Text, "text")),
		Speaker:    row.Optional(cmp.Or(columns.Speaker, "speaker")),
		Supersedes: table.Whole(row.Optional(cmp.Or(columns.Supersedes, "supersedes"))),
	}
	if item.Text == "" {
		row.Fault(cmp.Or(columns.Text, "text"), "missing")
	}
	// Read as the start of its day, an item with only a date could reach a forecast that was made before it was known.
	item.Time, _ = cellDeadline(row, cmp.Or(columns.Time, "time"), zone)
	if item.Time.IsZero() {
		row.Fault(cmp.Or(columns.Time, "time"), "missing")
	}
	item.ValidUntil, _ = cellDeadline(row, cmp.Or(columns.ValidUntil, "valid_until"), zone)
	name := cmp.Or(columns.Confidence, "confidence")
	if confidence, given := row.Number(name); given {
		item.Confidence = &confidence
		if confidence < 0 || confidence > 1 {
			row.Fault(name, "not from 0 to 1")
		}
	}
	item.ID = cmp.Or(item.ID, contentID(item.Speaker+"\x00"+item.Text, item.Time))
	return item
}
