package chatlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// stamp is a time as written, whether as a JSON string or a number.
type stamp string

func (s *stamp) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = stamp(data)
	return nil
}

var (
	epochStamp    = regexp.MustCompile(`^(\d{1,14})(?:\.(\d+))?$`)
	secondsInTime = regexp.MustCompile(`\d:\d\d:\d\d(?:[.,](\d+))?`)
)

// setTime fills in a message's time. An empty stamp leaves it without one.
func (r *reading) setTime(m *Message, s stamp) error {
	text := strings.TrimSpace(string(s))
	if text == "" {
		return nil
	}
	m.RawTime, m.Zone = string(s), "UTC"
	if parts := epochStamp.FindStringSubmatch(text); parts != nil {
		m.At, m.Precision = epochTime(parts[1], parts[2])
		return nil
	}
	text = plainStamp(text)
	wall, zoned, err := table.ParseTime(text, r.DateOrder)
	if err != nil {
		return fmt.Errorf("the time cannot be read: %w", err)
	}
	m.Precision = writtenPrecision(text)
	if zoned {
		m.At, m.Zone = wall.UTC(), offsetOf(wall)
		return nil
	}
	if r.Zone == nil {
		return missingZone("the export")
	}
	at, err := table.InZone(wall, r.Zone)
	m.At, m.Zone = at.UTC(), r.Zone.String()
	return err
}

func offsetOf(t time.Time) string { return strings.Replace(t.Format("Z07:00"), "Z", "UTC", 1) }

// epochTime reads the digits themselves, since a float would blur microseconds.
func epochTime(whole, fraction string) (time.Time, time.Duration) {
	count, _ := strconv.ParseInt(whole, 10, 64)
	if count >= 1e11 { // as seconds, this would be past the year 5000
		return time.UnixMilli(count).UTC(), time.Millisecond
	}
	nanos, _ := strconv.ParseInt((fraction + "000000000")[:9], 10, 64)
	return time.Unix(count, nanos).UTC(), unitOfFraction(fraction)
}

func writtenPrecision(text string) time.Duration {
	if parts := secondsInTime.FindStringSubmatch(text); parts != nil {
		return unitOfFraction(parts[1])
	}
	if strings.Contains(text, ":") {
		return time.Minute
	}
	return 24 * time.Hour
}

func unitOfFraction(digits string) time.Duration {
	unit := time.Second
	for range min(len(digits), 9) {
		unit /= 10
	}
	return unit
}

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
