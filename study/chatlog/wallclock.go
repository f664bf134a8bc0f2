package chatlog

import (
	"errors"
	"fmt"
	"time"

	"memaudit/study/refuse"
	"memaudit/study/table"
)

func missingZone(name string) error {
	return refuse.Because("%s gives its times without a time zone", name).
		Hint("give the zone of the device that made the export, such as --timezone Europe/Berlin")
}

// badWallClock refuses the time at a place in a file.
func badWallClock(place string, err error) error {
	if errors.Is(err, table.ErrAmbiguous) {
		return refuse.Because("%s: day and month are ambiguous, and no other date in the file settles them", place).
			Hint("give --date-order dmy or --date-order mdy")
	}
	return refuse.Because("%s: %v", place, err).Hint("check the file, --date-order and --timezone")
}

// placeAfter puts a wall clock in a zone. Of a time that comes twice as the
// clocks go back, it takes the first unless the previous message is later.
func placeAfter(previous, wall time.Time, zone *time.Location) (time.Time, error) {
	var at time.Time
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		candidate := wall.Add(-time.Duration(offset) * time.Second)
		// Two devices' clocks may disagree a little without an hour having passed.
		const skew = 2 * time.Minute
		if _, actual := candidate.In(zone).Zone(); actual == offset && (at.IsZero() || at.Add(skew).Before(previous)) {
			at = candidate.UTC()
		}
	}
	if at.IsZero() {
		return at, fmt.Errorf("%s does not exist in %s, as the clocks go forward", wall.Format(time.DateTime), zone)
	}
	return at, nil
}
