// Package manifest reads evidence manifests, and holds the rules by which a
// forecast is checked against them. docs/reference/forecast-files.md describes the format.
package manifest

import (
	"fmt"
	"slices"
	"time"

	"memaudit/rubric/forecast"
)

// LowCoverage is the share under which a target is reported apart.
const LowCoverage = 0.7

// Manifest says what evidence there was for one participant at one tier. It
// may be published, so it has no place for free text.
type Manifest struct {
	Key
	Start, End time.Time
	// Modalities are in byte order.
	Modalities []string
	Coverage   float64
	// Missing periods are in time order, and do not touch.
	Missing            []Period
	Consent, Synthetic bool
}

// Key is what a manifest is about. Without a System, it is about every system.
type Key struct {
	Participant, System string
	Tier                forecast.Tier
}

// Period is a time without evidence.
type Period struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// Equal reports whether two manifests say the same.
func (m *Manifest) Equal(other *Manifest) bool {
	return m.Key == other.Key && m.Start.Equal(other.Start) && m.End.Equal(other.End) &&
		m.Coverage == other.Coverage && m.Consent == other.Consent && m.Synthetic == other.Synthetic &&
		slices.Equal(m.Modalities, other.Modalities) &&
		slices.EqualFunc(m.Missing, other.Missing, func(a, b Period) bool { return a.Start.Equal(b.Start) && a.End.Equal(b.End) })
}

// Through gives a manifest of whole days with one more, on which these modalities were read. With none, that day is
// missing, unless an earlier reading of the same day had some.
func (m Manifest) Through(day Period, modalities []string) *Manifest {
	isNew, last := day.End.After(m.End), len(m.Missing)-1
	m.Missing = slices.Clone(m.Missing)
	endsMissing := last >= 0 && m.Missing[last].End.Equal(m.End)
	dayBefore := day.Start.Add(-time.Microsecond)
	switch read := len(modalities) > 0; {
	case isNew && !read && endsMissing && m.End.Equal(dayBefore):
		m.Missing[last].End = day.End
	case isNew && !read:
		m.Missing = append(m.Missing, day)
	case !isNew && read && endsMissing && m.Missing[last].Start.Before(day.Start):
		m.Missing[last].End = dayBefore
	case !isNew && read && endsMissing:
		m.Missing = m.Missing[:last]
	}
	if isNew {
		m.End = day.End
	}
	m.Modalities = append([]string{}, slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.Modalities, modalities))))...)
	length := func(from, to time.Time) float64 { return to.Sub(from).Round(time.Hour).Hours() }
	covered := length(m.Start, m.End)
	for _, period := range m.Missing {
		covered -= length(period.Start, period.End)
	}
	m.Coverage = covered / length(m.Start, m.End)
	return &m
}

// Set holds the latest manifest for each key.
type Set map[Key]*Manifest

// For gives a system's own manifest, or else the general one, or nil.
func (s Set) For(participant, system string, tier forecast.Tier) *Manifest {
	if own := s[Key{participant, system, tier}]; own != nil {
		return own
	}
	return s[Key{participant, "", tier}]
}

// mayUse is false where a manifest denies consent. A system's own manifest
// cannot overrule a denial that holds for every system.
func (s Set) mayUse(participant, system string, tier forecast.Tier) bool {
	general, own := s[Key{participant, "", tier}], s[Key{participant, system, tier}]
	return (general == nil || general.Consent) && (own == nil || own.Consent)
}

// Coverage is that of the highest tier that the system reads and that has a manifest.
func (s Set) Coverage(participant, system string, reads forecast.Tier) (share float64, known bool) {
	for tier := highest(reads); tier >= 0; tier-- {
		if m := s.For(participant, system, tier); m != nil {
			return m.Coverage, true
		}
	}
	return 0, false
}

// A forecast that declares no tier may have read any.
func highest(reads forecast.Tier) forecast.Tier {
	if reads == forecast.NoTier {
		return forecast.MaxTier
	}
	return reads
}

// Use is one forecast's claim on a participant's evidence.
type Use struct {
	Participant, System string
	// Tier is the highest that the system reads.
	Tier   forecast.Tier
	Cutoff time.Time
	// HeldBack is set where evidence after the cutoff is known to have been withheld.
	HeldBack bool
}

// Check names the forecast's field that is at fault, and why. Both are empty if none is.
func (s Set) Check(u Use) (field, why string) {
	if len(s) == 0 {
		return "", ""
	}
	for tier := range highest(u.Tier) + 1 {
		if !s.mayUse(u.Participant, u.System, tier) {
			return "evidence_tier", fmt.Sprintf("%s reads %s, and this participant's manifest gives no consent to that", u.System, tier)
		}
		if m := s.For(u.Participant, u.System, tier); m != nil && !u.HeldBack && m.End.After(u.Cutoff) {
			return "evidence_cutoff_time", fmt.Sprintf("this participant's %s manifest has evidence until %s, after the cutoff of %s",
				tier, m.End.Format(time.RFC3339Nano), u.Cutoff.UTC().Format(time.RFC3339Nano))
		}
	}
	return "", ""
}
