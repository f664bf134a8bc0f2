package plan

import (
	"cmp"
	"slices"
)

// Speakers says whose words are taken from a transcript.
type Speakers string

// The choices.
const (
	Wearer   Speakers = "wearer"
	Everyone Speakers = "everyone"
)

// OfEvidence lists the names that are given to the fields of evidence.
func (c Columns) OfEvidence() []string {
	names := []string{c.ID, c.Time, c.Text, c.Confidence, c.Speaker, c.ValidUntil, c.Supersedes, c.Tier, c.Memory, c.SelfReport}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// evidenceRules words the keys that are set.
func (s Source) evidenceRules() (rules []string) {
	if s.Memory != "" {
		rules = append(rules, map[Switch]string{On: "memories", Off: "raw evidence"}[s.Memory])
	}
	if s.SelfReport {
		rules = append(rules, "self-report")
	}
	if s.Speakers == Everyone {
		rules = append(rules, "everyone's words")
	}
	return rules
}

// rowKind is what decides which arms are shown a row of evidence.
type rowKind struct {
	tier               Tier
	memory, selfReport bool
}

// kinds lists what the plan says that a source's rows may be: its defaults, and any value of a field whose column it names.
func (s Source) kinds() (kinds []rowKind) {
	tiers, memories, selfReports := []Tier{s.Tier}, []bool{s.Memory != Off}, []bool{s.SelfReport}
	if s.Columns.Tier != "" {
		tiers = []Tier{"L0", "L1", "L2", "L3", "L4", "L5", "L6"}
	}
	if s.Columns.Memory != "" {
		memories = []bool{true, false}
	}
	if s.Columns.SelfReport != "" {
		selfReports = []bool{true, false}
	}
	for _, tier := range tiers {
		for _, memory := range memories {
			for _, selfReport := range selfReports {
				kinds = append(kinds, rowKind{tier, memory, selfReport})
			}
		}
	}
	return kinds
}

// reach is how a kind of row comes to an arm.
type reach struct{ shown, throughLayer bool }

// reachOf follows the harness: a layer is told only raw evidence, and stands in for the rows that are memories.
func (fc *Forecasting) reachOf(k rowKind, s System) reach {
	if k.tier.Level() > s.Tier.Level() || k.selfReport && !s.SelfReport || s.History == ZeroHistory {
		return reach{}
	}
	layered := fc.Parent(s).Layer != nil
	return reach{shown: !k.memory || s.Memory != Off && !layered, throughLayer: !k.memory && layered && s.Memory != Off}
}

func (fc *Forecasting) isShown(kinds []rowKind, s System) bool {
	return slices.ContainsFunc(kinds, func(k rowKind) bool { return fc.reachOf(k, s).shown })
}

// checkEvidence finds sources that reach nobody, and arms that would be sent just what another is.
// A plan without sources gets its evidence from files, of which nothing is known yet.
func (fc *Forecasting) checkEvidence(f *Findings) {
	var kinds []rowKind
	for _, s := range fc.Sources {
		if s.Kind != EvidenceSource {
			continue
		}
		kinds = append(kinds, s.kinds()...)
		// A layer gets a warning below, since a source that does not say may prove to be transcripts.
		takes := func(system System) bool {
			mayBeRaw := s.Memory == "" && fc.isShown([]rowKind{{tier: s.Tier, selfReport: s.SelfReport}}, system)
			return fc.isShown(s.kinds(), system) || system.Layer != nil && mayBeRaw
		}
		if !slices.ContainsFunc(fc.Systems, takes) {
			f.fail("source %s: no system would be shown it; one needs the tier %s, self_report: true if the source is self-report, "+
				"and memory with no layer unless the source has memory: false", s.Name(), s.Tier)
		}
	}
	for _, system := range fc.Declared() {
		switch {
		case len(kinds) == 0 || system.Memory == Off || system.History == ZeroHistory || fc.isShown(kinds, system):
		case !slices.ContainsFunc(kinds, func(k rowKind) bool { return k.tier.Level() <= system.Tier.Level() }):
			f.warn("system %s: every source of evidence is above its tier, %s, so it is shown none", system.ID, system.Tier)
		case system.Layer != nil:
			f.warn("system %s: its layer is told only raw evidence, and the sources give it none unless they are transcripts; "+
				"give a source of raw evidence memory: false", system.ID)
		default:
			f.warn("system %s: every source of evidence within its tier is self-report, which it does not read", system.ID)
		}
	}
	for _, on := range fc.Systems {
		for _, off := range fc.Systems {
			if on.VariesEvidenceOf(off) && on.OneStepAbove(off, fc.Systems) {
				fc.checkStep(f, on, off, kinds)
			}
		}
	}
}

var howToTest = map[Factor]string{
	MemoryFactor:     "a source of memories, or of raw evidence for a layer",
	SelfReportFactor: "a source with self_report: true, or a self_report column in its columns",
	TierFactor:       "a source at the higher tier, or a tier column in its columns",
	WithheldFactor:   "a source of memories, with a memory column in its columns if they go by name",
}

// checkStep warns if the plan already shows that the one factor between two arms would change nothing.
func (fc *Forecasting) checkStep(f *Findings, on, off System, kinds []rowKind) {
	const same = "system %s: it would be sent the same evidence as %s, and reported as not tested"
	factor := on.Differences(off.Factors)[0]
	switch {
	case factor == HistoryFactor: // Past outcomes are history too.
		return
	case on.History == ZeroHistory:
		f.warn(same+", since with history: zero neither is sent any", off.ID, on.ID)
		return
	case factor == WithheldFactor && on.Memory == Off:
		f.warn(same+", since with memory off there is none to withhold", off.ID, on.ID)
		return
	case len(fc.Sources) == 0:
		return
	}
	changes := func(k rowKind) bool {
		reached := fc.reachOf(k, on)
		switch factor {
		case WithheldFactor:
			return reached.throughLayer || reached.shown && k.memory && (off.Withheld == "" || fc.namesMemories())
		case KeepFactor, DroppedFactor, MisassignedFactor:
			return reached.shown
		}
		return reached != fc.reachOf(k, off)
	}
	if !slices.ContainsFunc(kinds, changes) {
		f.warn(same+", unless rows of evidence say otherwise; it needs %s", off.ID, on.ID, cmp.Or(howToTest[factor], "a source of evidence"))
	}
}

func (fc *Forecasting) namesMemories() bool {
	return slices.ContainsFunc(fc.Sources, func(s Source) bool { return s.Columns.Memory != "" })
}
