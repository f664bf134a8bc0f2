package manifest

import (
	"fmt"
	"regexp"
	"slices"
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
		if replaced == 1 {
			firstReplaced = records[at].Line
		}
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
