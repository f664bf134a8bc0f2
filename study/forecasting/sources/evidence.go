package sources

import (
	"cmp"
	"time"

	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/plan"
)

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
