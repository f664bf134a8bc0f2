package forecasting

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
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
	known, err := LoadedManifests(s.View)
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

// LoadedManifests gives the latest that someone loaded, by pseudonym. Only these bar a forecast.
func LoadedManifests(v *study.View) (manifest.Set, error) {
	return manifestsWhere(v, storage.NotDriven())
}

// Manifests adds the daily drive's own, where nobody has loaded one for that person and tier.
func Manifests(v *study.View) (manifest.Set, error) {
	set, errDriven := manifestsWhere(v, storage.Is("driven", true))
	loaded, errLoaded := LoadedManifests(v)
	maps.Copy(set, loaded)
	return set, cmp.Or(errDriven, errLoaded)
}

func manifestsWhere(v *study.View, filter storage.Filter) (manifest.Set, error) {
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
	}, filter)
}

// Intake is what a drive read of one person.
type Intake struct {
	Target string
	// Fresh has the modalities, in our own words, that fresh files held at each tier.
	Fresh map[forecast.Tier][]string
	// Lacking has the tier of each source that gave nothing fresh.
	Lacking []forecast.Tier
}

// NoteIntake brings the drive's own manifests up to today. They count in whole UTC days, and so tell nothing of anyone's hours.
func NoteIntake(s *study.Study, intakes []Intake) (Receipt, error) {
	return apply(s, evidenceEntry, nil, func(state *State, c *change) error {
		known, err := manifestsWhere(state.View, storage.Is("driven", true))
		if err != nil {
			return err
		}
		today := manifest.Period{Start: dayOf(state.Now), End: EndOfDay(dayOf(state.Now))}
		for _, intake := range intakes {
			for tier := range forecast.MaxTier + 1 {
				key := manifest.Key{Participant: intake.Target, Tier: tier}
				earlier, fresh := known[key], intake.Fresh[tier]
				// A file that is lacking may be the one whose rows have this tier of their own.
				lacking := slices.Contains(intake.Lacking, tier) || earlier != nil && len(intake.Lacking) > 0
				if state.byTarget[intake.Target] == nil || len(fresh) == 0 && !lacking {
					continue
				}
				first := &manifest.Manifest{Key: key, Start: today.Start, Consent: true, Synthetic: s.Footing().Simulated}
				m := cmp.Or(earlier, first).Through(today, fresh)
				if earlier != nil && earlier.Equal(m) {
					continue
				}
				row, err := manifestRow(m)
				if err != nil {
					return err
				}
				row.Driven, c.rows = true, append(c.rows, row)
			}
		}
		c.count("manifest", len(c.rows))
		return nil
	})
}
