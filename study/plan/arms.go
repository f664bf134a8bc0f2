package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/study/plan/yaml"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// Arms asks for variants of a system, each one factor away from it or from another of them.
type Arms struct {
	// Memory and SelfReport each add the arm without it.
	Memory      bool        `yaml:"memory,omitempty" json:"memory,omitempty"`
	SelfReport  bool        `yaml:"self_report,omitempty" json:"self_report,omitempty"`
	Tiers       []Tier      `yaml:"tiers,omitempty,flow" json:"tiers,omitempty"`
	History     []History   `yaml:"history,omitempty,flow" json:"history,omitempty"`
	Withhold    Withholding `yaml:"withhold,omitempty,flow" json:"withhold,omitempty"`
	Dropped     []float64   `yaml:"dropped,omitempty,flow" json:"dropped,omitempty"`
	Misassigned []float64   `yaml:"misassigned,omitempty,flow" json:"misassigned,omitempty"`
	// MemoryByTier adds the arm without memory at the system's tier and at each other tier.
	MemoryByTier bool `yaml:"memory_by_tier,omitempty" json:"memory_by_tier,omitempty"`
	// Keep adds an arm for each retention policy.
	Keep []Retention `yaml:"keep,omitempty,flow" json:"keep,omitempty"`
	// Stranger adds the control that knows only other people. A system with a driver has it anyway.
	Stranger bool `yaml:"stranger,omitempty" json:"stranger,omitempty"`
	// Declare gives arms their own costs and privacy, which they never inherit.
	Declare []Declaration `yaml:"declare,omitempty" json:"declare,omitempty"`
}

// Declaration names an arm by what follows the dot in its id, such as L1.
type Declaration struct {
	Arm     string  `yaml:"arm" json:"arm"`
	Costs   Costs   `yaml:"costs,omitempty" json:"costs,omitzero"`
	Privacy Privacy `yaml:"privacy,omitempty" json:"privacy,omitzero"`
}

// makeArms puts each system's arms after it, so that the lock freezes them too.
func (f *Forecasting) makeArms() {
	var systems []System
	for _, system := range f.Declared() {
		systems = append(append(systems, system), system.arms()...)
		if f.needsStranger(system) {
			systems = append(systems, System{ID: system.ID + strangerEnding, ArmOf: system.ID, Factors: system.Factors})
		}
	}
	f.Systems = systems
}

// Declared gives the systems that the organizer wrote down, without their arms.
func (f *Forecasting) Declared() []System {
	return slices.DeleteFunc(slices.Clone(f.Systems), func(s System) bool { return s.ArmOf != "" })
}

func (s System) arms() (arms []System) {
	add := func(name string, change func(*Factors)) {
		arm := System{ID: s.ID + "." + name, ArmOf: s.ID, Factors: s.Factors}
		change(&arm.Factors)
		if arm.Factors == s.Factors {
			return
		}
		if at := slices.IndexFunc(s.Arms.Declare, func(d Declaration) bool { return d.Arm == name }); at >= 0 {
			arm.Costs, arm.Privacy = s.Arms.Declare[at].Costs, s.Arms.Declare[at].Privacy
		}
		arms = append(arms, arm)
	}
	if s.Arms.Memory || s.Arms.MemoryByTier {
		add("memory-off", func(f *Factors) { f.Memory = Off })
	}
	if s.Arms.SelfReport {
		add("no-self-report", func(f *Factors) { f.SelfReport = false })
	}
	for _, tier := range s.armTiers() {
		add(string(tier), func(f *Factors) { f.Tier = tier })
		if s.Arms.MemoryByTier && tier != s.Tier {
			add(string(tier)+"-memory-off", func(f *Factors) { f.Tier, f.Memory = tier, Off })
		}
	}
	for _, history := range s.Arms.History {
		add(string(history)+"-history", func(f *Factors) { f.History = history })
	}
	for _, memory := range s.Arms.Withhold {
		count, isTop := countAfter("top", memory)
		if !isTop {
			add("without-"+IDFrom(memory), func(f *Factors) { f.Withheld = memory })
		}
		for rank := 1; rank <= min(count, mostWithheld); rank++ {
			add(fmt.Sprintf("without-top-%d", rank), func(f *Factors) { f.WithheldRank = rank })
		}
	}
	for _, policy := range s.Arms.Keep {
		add("keep-"+IDFrom(string(policy)), func(f *Factors) { f.Keep = policy })
	}
	for _, share := range s.Arms.Dropped {
		add(fmt.Sprintf("dropped-%.4g", 100*share), func(f *Factors) { f.Dropped = share })
	}
	for _, share := range s.Arms.Misassigned {
		add(fmt.Sprintf("misassigned-%.4g", 100*share), func(f *Factors) { f.Misassigned = share })
	}
	return arms
}

// armTiers gives the tiers to try. Memory by tier, with none named, tries all below the system's.
func (s System) armTiers() (tiers []Tier) {
	if !s.Arms.MemoryByTier || len(s.Arms.Tiers) > 0 {
		return s.Arms.Tiers
	}
	for level := range s.Tier.Level() {
		tiers = append(tiers, Tier(level.String()))
	}
	return tiers
}

func (s System) armNames() (names []string) {
	for _, arm := range s.arms() {
		names = append(names, arm.ID[len(s.ID)+1:])
	}
	return names
}

func (s System) checkArms(f *Findings) {
	if (s.Arms.Memory || s.Arms.MemoryByTier) && s.Memory != On || s.Arms.SelfReport && !s.SelfReport {
		f.fail("system %s: an arm cannot switch off what the system does not use; set memory: on or self_report: true, or drop the arm", s.ID)
	}
	s.Arms.Withhold.check(f, s.ID)
	for _, policy := range s.Arms.Keep {
		policy.check(f, s.ID)
	}
	if s.Keep != "" && s.ArmOf == "" {
		s.Keep.check(f, s.ID)
	}
	names := s.armNames()
	for _, declared := range s.Arms.Declare {
		if !slices.Contains(names, declared.Arm) {
			f.fail("system %s: declare names the arm %q; choose from [%s]", s.ID, declared.Arm, words.List(names))
		}
	}
}

// Factor is one of the Factors, by its key in a plan.
type Factor string

// The factors.
const (
	ModelFactor       Factor = "model"
	TierFactor        Factor = "tier"
	SelfReportFactor  Factor = "self_report"
	MemoryFactor      Factor = "memory"
	HistoryFactor     Factor = "history"
	WithheldFactor    Factor = "withheld"
	KeepFactor        Factor = "keep"
	DroppedFactor     Factor = "dropped"
	MisassignedFactor Factor = "misassigned"
)

// Differences lists the factors in which two systems differ.
func (f Factors) Differences(other Factors) []Factor {
	differences := []Factor{}
	for _, d := range []struct {
		factor  Factor
		differs bool
	}{
		{ModelFactor, f.Model != other.Model}, {TierFactor, f.Tier != other.Tier}, {SelfReportFactor, f.SelfReport != other.SelfReport},
		{MemoryFactor, f.Memory != other.Memory}, {HistoryFactor, f.History != other.History},
		{WithheldFactor, f.Withheld != other.Withheld || f.WithheldRank != other.WithheldRank}, {KeepFactor, f.Keep != other.Keep},
		{DroppedFactor, f.Dropped != other.Dropped}, {MisassignedFactor, f.Misassigned != other.Misassigned},
	} {
		if d.differs {
			differences = append(differences, d.factor)
		}
	}
	return differences
}

// Retention is a policy for forgetting: a span such as 30d, or a count such as newest:100.
type Retention string

// Limits gives how old an item may be, or how many stay. Both are 0 for a policy that is empty or cannot be read.
func (r Retention) Limits() (age time.Duration, newest int) {
	if count, isCount := countAfter("newest", string(r)); isCount {
		return 0, count
	}
	return span.Span(r).Duration(), 0
}

func (r Retention) check(f *Findings, systemID string) {
	if age, newest := r.Limits(); age == 0 && newest == 0 {
		f.fail("system %s: keep has %q; write a span such as 30d, or a count such as newest:100", systemID, r)
	}
}

// Withholding lists memories to take away one at a time: names, or top:N for the N most often shown.
type Withholding []string

// mostWithheld bounds top:N, since each arm is asked every task.
const mostWithheld = 50

// UnmarshalYAML also takes one entry without a list around it.
func (w *Withholding) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.Scalar {
		*w = Withholding{node.Value}
		return nil
	}
	return node.Decode((*[]string)(w))
}

func (w Withholding) check(f *Findings, systemID string) {
	for _, entry := range w {
		if count, isTop := countAfter("top", entry); isTop && (count == 0 || count > mostWithheld) {
			f.fail("system %s: withhold has %q; write top:N with N from 1 to %d", systemID, entry, mostWithheld)
		}
	}
}

// countAfter reads word:N. The count is 0 unless N is a whole number above 0.
func countAfter(word, text string) (count int, hasWord bool) {
	before, after, found := strings.Cut(text, ":")
	if !found || !strings.EqualFold(strings.TrimSpace(before), word) {
		return 0, false
	}
	count, err := strconv.Atoi(strings.TrimSpace(after))
	if err != nil {
		return 0, true
	}
	return max(count, 0), true
}
