package scoreboard

import (
	"fmt"
	"slices"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Coverage reports apart the targets about whom there was little evidence.
type Coverage struct {
	LowBelow float64 `json:"low_below"`
	// Systems has those with a scored forecast about a low-coverage target.
	Systems []SystemCoverage `json:"systems"`
}

// SystemCoverage is one system's split.
type SystemCoverage struct {
	SystemID string `json:"system_id"`
	CoverageSplit
}

// CoverageSplit is a system's scores on its low-coverage targets, and on the rest.
type CoverageSplit struct {
	Covered forecast.Scores `json:"covered"`
	Low     forecast.Scores `json:"low"`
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
		if scores := b.Scored.Among(id, func(target string) bool { return low[target] }); scores.NForecasts > 0 {
			covered := b.Scored.Among(id, func(target string) bool { return !low[target] })
			b.Coverage.Systems = append(b.Coverage.Systems, SystemCoverage{id, CoverageSplit{Covered: covered, Low: scores}})
		}
	}
}

// ByCoverage is nil when no target has low coverage for the system.
func (b *Scoreboard) ByCoverage(system string) *CoverageSplit {
	if b.Coverage == nil {
		return nil
	}
	if at := slices.IndexFunc(b.Coverage.Systems, func(s SystemCoverage) bool { return s.SystemID == system }); at >= 0 {
		return &b.Coverage.Systems[at].CoverageSplit
	}
	return nil
}

// Strata is the function Strata, followed by the system's split by coverage.
func (b *Scoreboard) Strata(s *forecast.SystemResult) document.Document {
	d, split := Strata(s), b.ByCoverage(s.SystemID)
	if split == nil {
		return d
	}
	table := sliceTable("Coverage")
	var skill Chart
	add := func(name string, scores forecast.Scores, tone document.Tone) {
		addSlice(table, fmt.Sprintf("%s (%s)", name, words.Count(scores.NTargets, "target")), scores)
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
