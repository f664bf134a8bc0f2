// Package span reads lengths of time as people write them.
package span

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Longest bounds every span, well short of overflow.
const Longest = 100 * 365 * 24 * time.Hour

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

// Parse reads a span such as 7d, 36h, 90m, 1d12h or "2 days".
func Parse(text string) (time.Duration, bool) {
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
		if !ok || err != nil || total > float64(Longest) {
			return 0, false
		}
		text = text[len(part[0]):]
	}
	// In floating point, 4.1m falls just short of its 246 seconds.
	return time.Duration(math.Round(total)), true
}

// Span is a duration as a plan writes it, such as 1h or 3d.
type Span string

// Duration is 0 for a span that is empty or cannot be read.
func (s Span) Duration() time.Duration {
	if span, known := parsedSpans.Load(s); known {
		return span.(time.Duration)
	}
	span, _ := Parse(string(s))
	parsedSpans.Store(s, span)
	return span
}

// parsedSpans holds a plan's few spans, which every forecast and event is held against.
var parsedSpans sync.Map
