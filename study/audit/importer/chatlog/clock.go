package chatlog

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"memaudit/study/input/table"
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
