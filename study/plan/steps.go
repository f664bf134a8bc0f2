package plan

import "slices"

// Richer reports whether these factors have what the others lack, in one factor.
func (f Factors) Richer(other Factors, factor Factor) bool {
	switch factor {
	case MemoryFactor:
		return f.Memory == On
	case SelfReportFactor:
		return f.SelfReport
	case HistoryFactor:
		return f.History == FullHistory
	case WithheldFactor:
		return f.Withheld == "" && f.WithheldRank == 0
	case KeepFactor:
		return f.Keep == ""
	case DroppedFactor:
		return f.Dropped == 0
	case MisassignedFactor:
		return f.Misassigned == 0
	case TierFactor:
		return f.Tier.Level() > other.Tier.Level()
	}
	return false
}

// Related is false for the arms of two systems that each have arms of their own:
// the same declared factors do not make them the same program.
func (s System) Related(other System) bool {
	return s.ArmOf == other.ArmOf || s.ArmOf == other.ID || other.ArmOf == s.ID
}

// OneStepAbove reports whether a system is richer than another in just one factor. Tiers are taken a step at a time.
func (s System) OneStepAbove(off System, among []System) bool {
	factors := s.Differences(off.Factors)
	if len(factors) != 1 || !s.Related(off) || !s.Richer(off.Factors, factors[0]) {
		return false
	}
	return !slices.ContainsFunc(among, func(a System) bool {
		between := off.Tier.Level() < a.Tier.Level() && a.Tier.Level() < s.Tier.Level()
		return between && s.Related(a) && slices.Equal(s.Differences(a.Factors), []Factor{TierFactor})
	})
}

// VariesEvidenceOf reports whether two systems have one model and other factors, so that they are meant to be sent different things.
func (s System) VariesEvidenceOf(other System) bool {
	return s.Model == other.Model && s.Factors != other.Factors && !s.IsStranger() && !other.IsStranger()
}
