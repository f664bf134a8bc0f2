package table

import (
	"strings"
	"time"

	"memaudit/study/refuse"
)

// TypedTime reads a date and a time of day as people type them; without an offset they are in zone.
func TypedTime(text string, zone *time.Location) (time.Time, error) {
	at, zoned, err := ParseTime(text, "")
	if err != nil || !strings.Contains(text, ":") {
		return time.Time{}, refuse.Because("%q is not a time", text).
			Hint("write it as 2027-03-14 18:30, in the study's zone, or as 2027-03-14T18:30:00+01:00")
	}
	if !zoned {
		at, err = InZone(at, zone)
	}
	if err != nil {
		return at, refuse.Because("%v", err).
			Of(refuse.BadTime).Hint("write the time with its offset from UTC, as in 2027-03-14T18:30:00+01:00")
	}
	return at, nil
}
