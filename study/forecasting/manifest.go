package forecasting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input/table"
	"memaudit/study/plan"
)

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
	return &storage.Manifest{
		Target: m.Participant, System: m.System, Tier: m.Tier.String(), Start: m.Start, End: m.End,
		Modalities: string(modalities), Coverage: string(coverage), Missing: string(missing), Consent: m.Consent, Synthetic: m.Synthetic,
	}, cmp.Or(errModalities, errCoverage, errMissing)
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
