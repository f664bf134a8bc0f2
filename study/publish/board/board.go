// Package board sets several teams' bundles side by side. Each team forecast its own people,
// so nothing here orders one bundle's systems against another's.
package board

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/text/caution"
	"memaudit/study/text/words"
)

// Board is the forecasting results of several studies. Its JSON fields are a published interface.
type Board struct {
	// Studies are in alphabetical order.
	Studies []*Study `json:"studies"`
	// Tiers are from the poorest evidence to the richest.
	Tiers   []Tier    `json:"tiers"`
	LeftOff []Omitted `json:"left_off"`
}

// Tier has its rows in the order of the studies, and a study's in that study's own order.
type Tier struct {
	Tier string `json:"evidence_tier"`
	Rows []Row  `json:"rows"`
}

// Row is one system in one study.
type Row struct {
	Path     string `json:"path"`
	SystemID string `json:"system_id"`
	caution.Footing
	// Rank is among the systems of its own study, of whatever tier.
	Rank        *int               `json:"rank_in_study"`
	People      int                `json:"n_targets"`
	Forecasts   int                `json:"n_forecasts"`
	SkillVsR1   *forecast.Estimate `json:"skill_vs_r1"`
	SkillVsR2   *forecast.Estimate `json:"skill_vs_r2"`
	SkillVsR3   *forecast.Estimate `json:"skill_vs_r3"`
	Calibration forecast.Status    `json:"calibration"`
	Permutation forecast.Status    `json:"permutation"`
	Verdict     forecast.Verdict   `json:"verdict"`
	Directional bool               `json:"directional"`
	Reason      string             `json:"reason"`
	Sealing     forecast.Sealing   `json:"sealing"`

	study *Study
	tier  string
}

// Omitted is a bundle that has no rows.
type Omitted struct {
	Path   string `json:"path"`
	Why    Cause  `json:"why"`
	Reason string `json:"reason"`
	// Findings say why it does not verify.
	Findings []string `json:"findings,omitempty"`
}

// Cause is why a bundle is left off.
type Cause string

// The causes.
const (
	Unverified  Cause = "unverified"
	NoForecasts Cause = "no_forecasts"
	Repeated    Cause = "repeated"
)

// Of verifies each bundle, and leaves off those that fail. It refuses a path that is no bundle.
func Of(paths []string, progress study.Progress) (*Board, error) {
	// A slip in the last name should not wait for all the others to verify.
	for _, path := range paths {
		if err := bundle.CheckFolder(path); err != nil {
			return nil, err
		}
	}
	b := &Board{Studies: []*Study{}, Tiers: []Tier{}, LeftOff: []Omitted{}}
	var verified []*Study
	for i, path := range slices.Sorted(slices.Values(paths)) {
		s, err := load(path, progress.Part(float64(i)/float64(len(paths)), float64(i+1)/float64(len(paths))))
		if refusal, _ := refuse.As(err); errors.Is(err, refuse.OtherUnverified) {
			b.LeftOff = append(b.LeftOff, Omitted{path, Unverified, "it does not verify", refusal.Details})
		} else if err != nil {
			return nil, err
		} else {
			verified = append(verified, s)
		}
	}
	b.admit(verified)
	if len(b.Studies) == 0 && b.AllVerified() {
		return nil, refuse.Because("no system has a sealed forecast in %s", words.List(paths)).
			Of(refuse.Missing).Hint("name the bundles of forecasting studies")
	}
	b.nameStudies()
	b.fillTiers()
	return b, nil
}

// AllVerified is false if a bundle was left off for failing its check.
func (b *Board) AllVerified() bool {
	return !slices.ContainsFunc(b.LeftOff, func(o Omitted) bool { return o.Why == Unverified })
}

// admit takes each study once, by its latest edition.
func (b *Board) admit(verified []*Study) {
	slices.SortStableFunc(verified, func(x, y *Study) int { return y.Edition - x.Edition })
	for _, s := range verified {
		if at := slices.IndexFunc(b.Studies, func(later *Study) bool { return later.continues(s) }); at >= 0 {
			b.LeftOff = append(b.LeftOff, Omitted{Path: s.Path, Why: Repeated, Reason: s.repeats(b.Studies[at])})
			continue
		}
		if len(s.rows) == 0 {
			b.LeftOff = append(b.LeftOff, Omitted{Path: s.Path, Why: NoForecasts, Reason: "no system has a sealed forecast in it"})
			continue
		}
		for _, other := range b.Studies {
			if other.origin == s.origin {
				other.Forks, s.Forks = append(other.Forks, s.Path), append(s.Forks, other.Path)
			}
		}
		b.Studies = append(b.Studies, s)
	}
}

// nameStudies adds the folder to a name that two teams share, so that neither can pass as the other.
func (b *Board) nameStudies() {
	const longest = 40
	given := func(s *Study) string {
		return words.Shortened(cmp.Or(strings.TrimSpace(s.Creator), s.Title, s.Path), longest)
	}
	uses := map[string]int{}
	for _, s := range b.Studies {
		uses[likeness(given(s))]++
	}
	for _, s := range b.Studies {
		if s.Name = given(s); uses[likeness(s.Name)] > 1 {
			s.Name += ", in " + s.Path
		}
	}
	slices.SortFunc(b.Studies, func(x, y *Study) int { return cmp.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name)) })
}

func likeness(name string) string { return strings.ToLower(words.Squeezed(name)) }

func (b *Board) fillTiers() {
	for _, s := range b.Studies {
		for _, row := range s.rows {
			at, found := slices.BinarySearchFunc(b.Tiers, row.tier, func(t Tier, name string) int { return cmp.Compare(t.Tier, name) })
			if !found {
				b.Tiers = slices.Insert(b.Tiers, at, Tier{Tier: row.tier})
			}
			b.Tiers[at].Rows = append(b.Tiers[at].Rows, row)
		}
	}
}
