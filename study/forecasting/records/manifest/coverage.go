package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"memaudit/storage"
	"memaudit/study/input/table"
)

// coverageSlack lets a stated coverage be rounded to two places.
const coverageSlack = 0.01

func parseCoverage(row *table.Row, m *Manifest) float64 {
	implied := 1.0
	if len(m.Missing) > 0 {
		window := m.End.Sub(m.Start)
		covered := window
		for _, p := range m.Missing {
			covered -= p.End.Sub(p.Start)
		}
		implied = float64(covered) / float64(window)
	}
	stated, given := row.Number("coverage")
	switch {
	case !given:
		return implied
	case stated < 0 || stated > 1:
		row.Fault("coverage", "%g is not a share from 0 to 1", stated)
	case len(m.Missing) > 0 && math.Abs(stated-implied) > coverageSlack:
		row.Fault("coverage", "%g contradicts the missing periods, which leave %.3f", stated, implied)
	}
	return stated
}

// parsePeriods joins periods that overlap, so that no time is missing twice.
func parsePeriods(row *table.Row, window Period, o table.Options) (joined []Period) {
	var periods []Period
	for i, text := range row.List("missing_periods") {
		switch p, err := parsePeriod(text, o); {
		case err != nil:
			row.Fault("missing_periods", "period %d: %v", i+1, err)
		case !p.End.After(p.Start):
			row.Fault("missing_periods", "period %d must end after it starts", i+1)
		case p.Start.Before(window.Start) || p.End.After(window.End):
			row.Fault("missing_periods", "period %d does not lie between evidence_start_time and evidence_end_time", i+1)
		default:
			periods = append(periods, p)
		}
	}
	slices.SortFunc(periods, func(a, b Period) int { return a.Start.Compare(b.Start) })
	for _, p := range periods {
		if last := len(joined) - 1; last < 0 || p.Start.After(joined[last].End) {
			joined = append(joined, p)
		} else if p.End.After(joined[last].End) {
			joined[last].End = p.End
		}
	}
	return joined
}

// parsePeriod takes an object with start and end, a pair, or an ISO interval.
func parsePeriod(text string, o table.Options) (Period, error) {
	var object struct{ Start, End string }
	var ends []string
	if json.Unmarshal([]byte(text), &object) == nil {
		ends = []string{object.Start, object.End}
	} else if json.Unmarshal([]byte(text), &ends) != nil {
		ends = strings.Split(text, "/")
	}
	if len(ends) != 2 || slices.Contains(ends, "") {
		return Period{}, errors.New("it needs a start and an end, as in 2026-07-03T00:00:00Z/2026-07-05T00:00:00Z")
	}
	start, errStart := parseTime(ends[0], o)
	end, errEnd := parseTime(ends[1], o)
	return Period{start, end}, cmp.Or(errStart, errEnd)
}

func parseTime(text string, o table.Options) (time.Time, error) {
	at, zoned, err := table.ParseTime(strings.TrimSpace(text), o.DateOrder)
	if err == nil && !zoned && o.Zone != nil {
		at, err = table.InZone(at, o.Zone)
	}
	return storage.Storable(at), err
}
