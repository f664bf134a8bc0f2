package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
)

// Record is a manifest with its line in a file.
type Record struct {
	Manifest
	Line int
}

var (
	needed = []string{"participant_id", "evidence_tier", "evidence_start_time", "evidence_end_time", "modalities", "synthetic"}
	// The last four are accepted and dropped.
	fields = slices.Concat(needed,
		[]string{"coverage", "missing_periods", "consent", "system_id", "source_summary", "privacy_notes", "hash_manifest", "metadata"})
	// A modality is published, so it must be a label and not prose.
	modality = regexp.MustCompile(`^[\pL\pN_.-]+$`)
)

// Read gives a file's manifests. Of several with one key, the last stands.
func Read(path string, o table.Options) (records []Record, warnings []string, err error) {
	place := map[Key]int{}
	var replaced, firstReplaced int
	summary, err := table.Read(path, table.Spec{Needed: needed}, o, func(row *table.Row) {
		record := Record{parse(row, o), row.Line()}
		at, seen := place[record.Key]
		if !seen {
			place[record.Key], records = len(records), append(records, record)
			return
		}
		replaced++
		firstReplaced = cmp.Or(firstReplaced, records[at].Line)
		records[at] = record
	})
	if err != nil {
		return nil, nil, err
	}
	if len(records) == 0 {
		return nil, nil, refuse.Because("%s has no manifests", path).Hint("check that this is the right file")
	}
	warnings = summary.Warnings
	if replaced > 0 {
		const last = "%s: of several manifests for one participant, tier and system, the last stands (%d replaced, such as line %d)"
		warnings = append(warnings, fmt.Sprintf(last, path, replaced, firstReplaced))
	}
	return records, warnings, nil
}

func parse(row *table.Row, o table.Options) Manifest {
	tier := row.Need("evidence_tier")
	m := Manifest{
		Key:   Key{row.Need("participant_id"), row.Label("system_id"), forecast.ParseTier(tier)},
		Start: storage.Storable(row.Time("evidence_start_time")), End: storage.Storable(row.Time("evidence_end_time")),
	}
	if m.Tier == forecast.NoTier {
		row.Fault("evidence_tier", "%q is not a tier from L0 to %s", tier, forecast.MaxTier)
	}
	if !row.Faulty() && m.End.Before(m.Start) {
		row.Fault("evidence_end_time", "it comes before evidence_start_time")
	}
	if !row.Faulty() {
		m.Missing = parsePeriods(row, Period{m.Start, m.End}, o)
		m.Coverage = parseCoverage(row, &m)
	}
	m.Modalities = parseModalities(row)
	var given bool
	m.Synthetic, given = row.Bool("synthetic")
	if !given {
		row.Fault("synthetic", "it is empty; write true or false")
	}
	consent, given := row.Bool("consent")
	m.Consent = consent || !given
	// A misspelt consent must not pass for one that was left out.
	for name := range row.Others(fields...) {
		row.Fault(name, "a manifest has no such field")
	}
	return m
}

func parseModalities(row *table.Row) []string {
	list := row.List("modalities")
	if len(list) == 0 {
		row.Fault("modalities", "name at least one, such as calendar")
	}
	for _, name := range list {
		if !modality.MatchString(name) || utf8.RuneCountInString(name) > 40 {
			const form = "use up to 40 letters, digits, dots, dashes and underscores"
			row.Fault("modalities", "%q is not a label such as comms_metadata: %s", name, form)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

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
