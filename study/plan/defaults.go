package plan

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
)

// What a product's setup says where nobody has said more.
const (
	UndisclosedModel = "undisclosed"
	DefaultMemory    = "default settings"
)

// NewDraft starts a plan in this machine's zone.
func NewDraft(title string) *Plan { return &Plan{Title: title, Timezone: machineZone()} }

// machineZone guesses the zone to suggest.
func machineZone() string {
	link, _ := os.Readlink("/etc/localtime")
	_, linked, _ := strings.Cut(link, "zoneinfo/")
	for _, name := range []string{os.Getenv("TZ"), strings.TrimPrefix(linked, "Etc/")} {
		if _, ok := LoadZone(name); ok {
			return name
		}
	}
	return "UTC"
}

// OrDefaults trims a typed setup, and fills in what was left empty.
func (s Setup) OrDefaults() Setup {
	return Setup{
		Plan:   strings.TrimSpace(s.Plan),
		Model:  cmp.Or(strings.TrimSpace(s.Model), UndisclosedModel),
		Memory: cmp.Or(strings.TrimSpace(s.Memory), DefaultMemory),
	}
}

// StartingTaskTypes are those that a new plan takes from the pack: its first, and the canary.
func StartingTaskTypes(pack []TaskType) []string { return []string{pack[0].ID, forecast.CanaryType} }

// StartingSystem is a system of which nothing has been said yet.
func StartingSystem() System { return System{Factors: Factors{Tier: "L1", Memory: On}} }

// Experiment is a family of arms that can be asked for without its details.
type Experiment string

// The experiments, as they are offered.
const (
	MemoryOff      Experiment = "Memory off"
	LowerTiers     Experiment = "Each lower tier"
	MemoryByTier   Experiment = "Memory off at each tier tested"
	OtherHistories Experiment = "Zero, short and shuffled history"
	Degraded       Experiment = "Evidence dropped, or the wrong person's"
	SelfReportOff  Experiment = "Self-report off: without what people say of themselves"
)

// Experiments lists them all.
var Experiments = []Experiment{MemoryOff, LowerTiers, MemoryByTier, OtherHistories, Degraded, SelfReportOff}

// degradedShare is how much evidence a degraded arm spoils, unless the plan says.
const degradedShare = 0.3

// Experiments lists those that the arms hold.
func (a Arms) Experiments() []Experiment {
	holds := map[Experiment]bool{
		MemoryOff:      a.Memory,
		LowerTiers:     len(a.Tiers) > 0,
		MemoryByTier:   a.MemoryByTier,
		OtherHistories: len(a.History) > 0,
		Degraded:       len(a.Dropped)+len(a.Misassigned) > 0,
		SelfReportOff:  a.SelfReport,
	}
	return slices.DeleteFunc(slices.Clone(Experiments), func(e Experiment) bool { return !holds[e] })
}

// ArmsFor gives the arms of some experiments. It keeps the details of those that the system has already.
func (s System) ArmsFor(chosen []Experiment, withhold []string) Arms {
	was := s.Arms
	arms := Arms{Withhold: withhold, Keep: was.Keep, Declare: was.Declare, Stranger: was.Stranger}
	for _, experiment := range chosen {
		switch experiment {
		case MemoryOff:
			arms.Memory = s.Memory == On
		case SelfReportOff:
			arms.SelfReport = s.SelfReport
		case LowerTiers:
			for level := range s.Tier.Level() {
				tier := Tier(level.String())
				if len(was.Tiers) == 0 || slices.Contains(was.Tiers, tier) {
					arms.Tiers = append(arms.Tiers, tier)
				}
			}
		case MemoryByTier:
			arms.MemoryByTier = s.Memory == On
		case OtherHistories:
			arms.History = was.History
			if len(was.History) == 0 {
				arms.History = Histories
			}
		case Degraded:
			arms.Dropped, arms.Misassigned = was.Dropped, was.Misassigned
			if len(was.Dropped)+len(was.Misassigned) == 0 {
				arms.Dropped, arms.Misassigned = []float64{degradedShare}, []float64{degradedShare}
			}
		}
	}
	return arms
}
