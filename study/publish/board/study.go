package board

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/text/caution"
)

// Study is all that is kept of a bundle once it is closed.
type Study struct {
	// Name is what its rows go by.
	Name       string    `json:"name"`
	Path       string    `json:"path"`
	Title      string    `json:"title"`
	Creator    string    `json:"creator"`
	LockHash   string    `json:"lock_hash"`
	Edition    int       `json:"edition"`
	ExportedAt time.Time `json:"exported_at"`
	caution.Footing
	TaskTypes []string `json:"task_types"`
	// EarlierRelease is set where the bundle's own page was made by another method than these rows.
	EarlierRelease bool `json:"earlier_release"`
	// OwnConstants are those that its plan changed, and which so judge it by another standard.
	OwnConstants []string `json:"own_constants"`
	Withdrawals  int      `json:"withdrawals"`
	Corrections  int      `json:"outcome_corrections"`
	Amendments   int      `json:"amendments"`
	// Forks are the bundles that began as the same study, and whose ledgers have parted from this one's.
	Forks []string `json:"forks"`
	// Leaks has a sentence for each audited product that leaked between accounts, and NotTested for each memory layer left untested.
	Leaks     []string `json:"leaks"`
	NotTested []string `json:"not_tested"`
	// WithoutForecasts are the planned systems that have no row.
	WithoutForecasts []string `json:"without_forecasts"`

	rows []Row
	// origin is the hash of the first ledger entry. heads are those that each edition rests on, this one's first.
	origin string
	heads  []string
}

func load(path string, progress study.Progress) (s *Study, err error) {
	err = bundle.Read(path, progress, func(opened bundle.Opened) error {
		all := opened.Results
		s = &Study{
			Path: path, Title: all.Title, Creator: all.Edition.Creator, LockHash: all.LockHash, Edition: all.Edition.Number,
			ExportedAt: all.Edition.At, Footing: all.Footing, EarlierRelease: opened.Earlier, Amendments: len(all.Amendments),
			TaskTypes: []string{}, Forks: []string{}, heads: []string{all.Edition.Head},
		}
		s.readResults(all)
		return s.readLineage(opened.Reader)
	})
	return s, err
}

func (s *Study) readResults(all *publish.Results) {
	s.Leaks = append([]string{}, all.LeakCautions()...)
	if all.Forecasting != nil {
		s.readScores(all.Forecasting)
	}
}

func (s *Study) readScores(scores *scoreboard.Scoreboard) {
	s.Withdrawals, s.Corrections, s.OwnConstants = len(scores.Withdrawals), len(scores.Corrections), ownConstants(scores.Settings)
	s.NotTested, s.WithoutForecasts = append([]string{}, scores.LayerLimits()...), append([]string{}, scores.WithoutForecasts...)
	declared := map[string]string{}
	for _, system := range scores.Plan.Declared() {
		declared[system.ID] = string(system.Tier)
	}
	for _, r := range scores.Ranked() {
		plannedTier, isSystem := declared[r.SystemID]
		if !isSystem {
			continue
		}
		row := Row{
			Path: s.Path, SystemID: r.SystemID, Footing: s.Footing, Rank: r.Rank, People: r.NTargets, Forecasts: r.NForecasts,
			Calibration: r.Calibration.Status, Permutation: r.Permutation.Status, Verdict: r.Verdict, Directional: r.Directional,
			Reason: r.Reason, Sealing: r.Sealing, study: s, tier: cmp.Or(r.HighestTier(), plannedTier),
		}
		// A leak's skill means nothing, and would dwarf the others.
		if r.Verdict != forecast.LeakSuspected {
			row.SkillVsR1, row.SkillVsR2, row.SkillVsR3 = r.SkillVsR1, r.SkillVsR2, r.SkillVsR3
		}
		s.rows = append(s.rows, row)
		for _, stratum := range r.Strata {
			s.TaskTypes = append(s.TaskTypes, stratum.TaskType)
		}
	}
	slices.Sort(s.TaskTypes)
	s.TaskTypes = slices.Compact(s.TaskTypes)
}

// ownConstants lists the settings that bear on a verdict, and are not the defaults.
func ownConstants(settings forecast.Settings) []string {
	own, usual := []string{}, forecast.Defaults()
	settings.TierMargin, settings.Resamples, settings.Seed = usual.TierMargin, usual.Resamples, usual.Seed
	for field, value := range reflect.ValueOf(settings).Fields() {
		if !value.Equal(reflect.ValueOf(usual).FieldByIndex(field.Index)) {
			own = append(own, fmt.Sprintf("%s %v", field.Tag.Get("json"), value))
		}
	}
	return own
}

func (s *Study) readLineage(r *storage.Reader) error {
	first, errFirst := r.EntryWith("seq", 1)
	editions, errEditions := storage.All[storage.Edition](r)
	s.origin = first.Hash
	for _, edition := range editions {
		entry, err := r.EntryWith("seq", edition.ThroughSeq)
		if err != nil {
			return err
		}
		s.heads = append(s.heads, entry.Hash)
	}
	return cmp.Or(errFirst, errEditions)
}

// continues goes by the chain of hashes, since any team can give its study another's title.
func (s *Study) continues(earlier *Study) bool { return slices.Contains(s.heads, earlier.heads[0]) }

func (s *Study) repeats(shown *Study) string {
	if s.Edition == shown.Edition {
		return fmt.Sprintf("it is the same study and edition as %s, which is shown once", shown.Path)
	}
	return fmt.Sprintf("it is edition %d of a study that is shown by its latest, edition %d in %s", s.Edition, shown.Edition, shown.Path)
}
