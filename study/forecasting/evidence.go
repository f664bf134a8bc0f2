package forecasting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input/table"
	"memaudit/study/plan"
)

// AddEvidence stores what forecasters may read. An item may be stamped in the
// future: the harness holds it back until then.
func AddEvidence(s *study.Study, path string, o table.Options) (Receipt, error) {
	var warnings []string
	records, err := readAll(path, []string{"evidence_id", "participant_id", "time", "tier", "text"}, o, &warnings, parseEvidence)
	if err != nil {
		return Receipt{}, err
	}
	return apply(s, evidenceEntry, warnings, func(state *State, c *change) error { return state.addEvidence(c, records) })
}

func parseEvidence(at source, row *table.Row) about[storage.EvidenceItem] {
	item := storage.EvidenceItem{
		EvidenceID: row.Need("evidence_id"),
		Time:       storage.Storable(row.Time("time")),
		Text:       row.Need("text"),
		Memory:     row.Optional("memory"),
	}
	item.Speaker, item.Supersedes = row.Optional("speaker"), row.Optional("supersedes")
	item.ValidUntil = storage.Storable(row.MaybeTime("valid_until"))
	if confidence, given := row.Number("confidence"); given {
		item.Confidence = strconv.FormatFloat(confidence, 'g', -1, 64)
	}
	tier := row.Need("tier")
	item.Tier = int(forecast.ParseTier("L" + strings.TrimPrefix(strings.ToUpper(tier), "L")))
	if item.Tier < 0 && tier != "" {
		row.Fault("tier", "%q is no tier; write L0 to L6", tier)
	}
	item.SelfReport, _ = row.Bool("self_report")
	switch strings.ToLower(item.Memory) {
	case "true", "yes", "1", "1.0", "wahr", "vrai":
		item.Memory = item.EvidenceID
	case "false", "no", "0", "0.0", "falsch", "faux":
		item.Memory = ""
	}
	return about[storage.EvidenceItem]{at, row.Need("participant_id"), item}
}

func (s *State) addEvidence(c *change, records []about[storage.EvidenceItem]) error {
	type key struct{ target, id string }
	known := map[key]storage.EvidenceItem{}
	err := storage.Each(s.Reader, func(row *storage.EvidenceItem) error {
		item := *row
		item.Stamp = storage.Stamp{}
		known[key{item.Target, item.EvidenceID}] = item
		return nil
	})
	for _, record := range records {
		target, item := s.consenting(c, record.source, record.participant), record.row
		if target == nil {
			continue
		}
		item.Target = target.Target
		switch earlier, seen := known[key{item.Target, item.EvidenceID}]; {
		case seen && earlier == item:
			c.Repeats++
		case seen:
			c.fault(record.source, "evidence_id", "%q already names a different item, and evidence never changes", item.EvidenceID)
		default:
			known[key{item.Target, item.EvidenceID}] = item
			c.rows = append(c.rows, &item)
		}
	}
	c.count("evidence item", len(c.rows))
	return err
}

// AddManifests stores the evidence manifests of a file, under their pseudonyms.
func AddManifests(s *study.Study, path string, o table.Options) (Receipt, error) {
	records, warnings, err := manifest.Read(path, o)
	if err != nil {
		return Receipt{}, err
	}
	return apply(s, evidenceEntry, warnings, func(state *State, c *change) error { return state.addManifests(c, path, records) })
}

func (s *State) addManifests(c *change, path string, records []manifest.Record) error {
	known, err := Manifests(s.View)
	if err != nil {
		return err
	}
	for _, record := range records {
		at, m := source{path, record.Line}, record.Manifest
		if m.System != "" && !slices.ContainsFunc(s.Plan.Systems, func(system plan.System) bool { return system.ID == m.System }) {
			c.fault(at, "system_id", "%q is not a system of the locked plan", m.System)
		}
		target := s.consenting(c, at, m.Participant)
		if target == nil {
			continue
		}
		m.Participant = target.Target
		if earlier := known[m.Key]; earlier != nil && earlier.Equal(&m) {
			c.Repeats++
			continue
		}
		row, err := manifestRow(&m)
		if err != nil {
			return err
		}
		c.rows = append(c.rows, row)
	}
	c.count("manifest", len(c.rows))
	return nil
}

func manifestRow(m *manifest.Manifest) (*storage.Manifest, error) {
	modalities, errModalities := json.Marshal(m.Modalities)
	coverage, errCoverage := json.Marshal(m.Coverage)
	missing, errMissing := json.Marshal(append([]manifest.Period{}, m.Missing...))
	days := make([]manifest.Period, len(m.Missing))
	for i, period := range m.Missing {
		days[i] = manifest.Period{Start: dayOf(period.Start), End: EndOfDay(dayOf(period.End))}
	}
	missingDays, errDays := json.Marshal(days)
	return &storage.Manifest{
		Target: m.Participant, System: m.System, Tier: m.Tier.String(), Start: m.Start, End: m.End,
		Modalities: string(modalities), Coverage: string(coverage), Missing: string(missing), Consent: m.Consent, Synthetic: m.Synthetic,
		StartDay: dayOf(m.Start), EndDay: dayOf(m.End), MissingDays: string(missingDays),
	}, cmp.Or(errModalities, errCoverage, errMissing, errDays)
}

// Manifests gives the latest manifests, by pseudonym.
func Manifests(v *study.View) (manifest.Set, error) {
	set := manifest.Set{}
	return set, storage.Each(v.Reader, func(row *storage.Manifest) error {
		m := &manifest.Manifest{
			Key:   manifest.Key{Participant: row.Target, System: row.System, Tier: forecast.ParseTier(row.Tier)},
			Start: row.Start, End: row.End, Consent: row.Consent, Synthetic: row.Synthetic,
		}
		err := cmp.Or(json.Unmarshal([]byte(row.Modalities), &m.Modalities), json.Unmarshal([]byte(row.Coverage), &m.Coverage),
			json.Unmarshal([]byte(row.Missing), &m.Missing))
		if err != nil || m.Tier == forecast.NoTier {
			return fmt.Errorf("%w: a manifest of %s cannot be read", storage.ErrDamaged, row.Target)
		}
		set[m.Key] = m
		return nil
	})
}
