package scoreboard

import (
	"cmp"
	"fmt"
	"os"

	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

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
