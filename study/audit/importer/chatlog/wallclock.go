package chatlog

import (
	"errors"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

func missingZone(name string) error {
	return refuse.Because("%s gives its times without a time zone", name).Of(refuse.ChatOptions).
		Hint("give the zone of the device that made the export, such as --timezone Europe/Berlin")
}

// badWallClock refuses the time at a place in a file.
func badWallClock(place string, err error) error {
	if errors.Is(err, refuse.AmbiguousDate) {
		return refuse.Because("%s: day and month are ambiguous, and no other date in the file settles them", place).
			Of(refuse.AmbiguousDate).Hint("give --date-order dmy or --date-order mdy")
	}
	return refuse.Because("%s: %v", place, err).Of(refuse.ChatOptions).Hint("check the file, --date-order and --timezone")
}

// placeAfter puts a wall clock in a zone. Of a time that comes twice as the
// clocks go back, it takes the first unless the previous message is later.
func placeAfter(previous, wall time.Time, zone *time.Location) (time.Time, error) {
	// Two devices' clocks may disagree a little without an hour having passed.
	const skew = 2 * time.Minute
	found, err := table.Instants(wall, zone)
	if err != nil {
		return time.Time{}, err
	}
	if found[0].Add(skew).Before(previous) {
		return found[len(found)-1].UTC(), nil
	}
	return found[0].UTC(), nil
}
