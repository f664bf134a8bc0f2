package plan

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// LongestDuration bounds every span, well short of overflow.
const LongestDuration = 100 * 365 * 24 * time.Hour

var (
	durationPart  = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([a-z]+) *`)
	durationUnits = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour,
		"d": 24 * time.Hour, "day": 24 * time.Hour,
		"w": 7 * 24 * time.Hour, "week": 7 * 24 * time.Hour,
	}
)

// ParseDuration reads a span such as 7d, 36h, 90m, 1d12h or "2 days".
func ParseDuration(text string) (time.Duration, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	total := 0.0
	for first := true; first || text != ""; first = false {
		part := durationPart.FindStringSubmatch(text)
		if part == nil {
			return 0, false
		}
		unit, ok := durationUnits[part[2]]
		if !ok && len(part[2]) > len("ms") {
			unit, ok = durationUnits[strings.TrimSuffix(part[2], "s")]
		}
		amount, err := strconv.ParseFloat(part[1], 64)
		total += amount * float64(unit)
		if !ok || err != nil || total > float64(LongestDuration) {
			return 0, false
		}
		text = text[len(part[0]):]
	}
	// In floating point, 4.1m falls just short of its 246 seconds.
	return time.Duration(math.Round(total)), true
}
