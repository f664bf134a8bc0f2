package scoreboard

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Coverage reports apart the targets about whom there was little evidence.
type Coverage struct {
	LowBelow float64 `json:"low_below"`
	// Systems has those with a scored forecast about a low-coverage target.
	Systems []SystemCoverage `json:"systems"`
}

// SystemCoverage is a system's scores on its low-coverage targets, and on the rest.
type SystemCoverage struct {
	SystemID string          `json:"system_id"`
	Covered  forecast.Scores `json:"covered"`
	Low      forecast.Scores `json:"low"`
}

// SplitByCoverage fills in Coverage, from manifests that name targets as the Dataset does.
func (b *Scoreboard) SplitByCoverage(manifests manifest.Set) {
	if len(manifests) == 0 {
		return
	}
	b.Coverage = &Coverage{LowBelow: manifest.LowCoverage, Systems: []SystemCoverage{}}
	reads := map[string]forecast.Tier{}
	for _, system := range b.Dataset.Systems {
		tier := forecast.NoTier
		for _, f := range system.Forecasts {
			tier = max(tier, f.Tier)
		}
		reads[system.ID] = tier
	}
	for i := range b.Systems {
		id, low := b.Systems[i].SystemID, map[string]bool{}
		for _, target := range b.Dataset.Targets {
			if share, known := manifests.Coverage(target.ID, id, reads[id]); known && share < manifest.LowCoverage {
				low[target.ID] = true
			}
		}
		if len(low) == 0 {
			continue
		}
		if scores, covered := b.Scored.Among(id, func(target string) bool { return low[target] }); scores.NForecasts > 0 {
			b.Coverage.Systems = append(b.Coverage.Systems, SystemCoverage{SystemID: id, Covered: covered, Low: scores})
		}
	}
}

// ByCoverage is nil when no target has low coverage for the system.
func (b *Scoreboard) ByCoverage(system string) *SystemCoverage {
	if b.Coverage == nil {
		return nil
	}
	if at := slices.IndexFunc(b.Coverage.Systems, func(s SystemCoverage) bool { return s.SystemID == system }); at >= 0 {
		return &b.Coverage.Systems[at]
	}
	return nil
}

func (b *Scoreboard) coverageOf(system string) (d document.Document) {
	split := b.ByCoverage(system)
	if split == nil {
		return nil
	}
	table := SliceTable("Coverage")
	var skill Chart
	add := func(name string, scores forecast.Scores, tone document.Tone) {
		AddSlice(table, fmt.Sprintf("%s (%s)", name, words.Count(scores.NTargets, "target")), scores)
		skill.Add(name, scores.SkillVsR2, "", tone)
	}
	add("Covered", split.Covered, document.Plain)
	add("Low", split.Low, document.Warning)
	d.Add(document.Subheading("Skill over routine by evidence coverage, in bits"), skill.Block(), table)
	d.Say(document.Faint, "Coverage is low under %g. Those targets stay in the verdict.", b.Coverage.LowBelow)
	return d
}

func (c *Coverage) method() string {
	if c == nil {
		return ""
	}
	return fmt.Sprintf("low under %g, at the highest tier that a system reads and that has a manifest", c.LowBelow)
}

// checkManifests holds the forecasts against the manifests, if there are any.
// It reads the forecasts again, since a Dataset keeps neither lines nor cutoffs.
func (f Files) checkManifests() (manifest.Set, []string, error) {
	if f.Manifests == "" {
		return nil, nil, nil
	}
	if info, err := os.Stat(f.Forecasts); f.Forecasts == input.Stdin || err == nil && !info.Mode().IsRegular() {
		return nil, nil, refuse.Because("forecasts from a pipe cannot be checked against manifests").Hint("save them to a file first")
	}
	f.Options.Progress = nil
	manifests, warnings, err := manifest.Read(f.Manifests, f.Options)
	if err != nil {
		return nil, nil, err
	}
	set := manifest.Set{}
	for i := range manifests {
		set[manifests[i].Key] = &manifests[i].Manifest
	}
	participants, systems := map[string]bool{}, map[string]bool{"": true}
	_, err = records.EachForecast(f.Forecasts, f.Options, func(given *records.Forecast, fault func(string, string, ...any)) {
		participants[given.ParticipantID], systems[given.SystemID] = true, true
		use := manifest.Use{
			Participant: given.ParticipantID,
			System:      given.SystemID,
			Tier:        given.Tier,
			Cutoff:      cmp.Or(given.EvidenceCutoff, given.ForecastTime),
		}
		if field, why := set.Check(use); field != "" && !given.Abstain {
			fault(field, "%s", why)
		}
	})
	var unused, first int
	for _, record := range manifests {
		if !participants[record.Participant] || !systems[record.System] {
			unused, first = unused+1, cmp.Or(first, record.Line)
		}
	}
	if unused > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: no forecast has this participant or system (%s, from line %d)",
			f.Manifests, words.Count(unused, "manifest"), first))
	}
	return set, warnings, err
}
