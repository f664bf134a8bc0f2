package table

import (
	"time"

	"memaudit/study/refuse"
)

// TypedTime reads a time as people type it; one without an offset is in zone.
func TypedTime(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02 15:04Z07:00"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if wall, err := time.Parse(layout, text); err == nil {
			at, err := InZone(wall, zone)
			if err != nil {
				return at, refuse.Because("%v", err).Hint("write the time with its offset from UTC, as in 2027-03-14T18:30:00+01:00")
			}
			return at, nil
		}
	}
	return time.Time{}, refuse.Because(
		"%q is not a time",
		text,
	).Hint(
		"write it as 2027-03-14 18:30, in the study's zone, or as 2027-03-14T18:30:00+01:00",
	)
}
