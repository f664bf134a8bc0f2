package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/endpoint"
	"memaudit/study/plan/yaml"
	"memaudit/study/text/span"
)

// Forecasting is the plan of a live forecasting study.
type Forecasting struct {
	TaskTypes []TaskType `yaml:"task_types" json:"task_types"`
	// SealWithin is how long after a task's forecast time it can be sealed.
	SealWithin span.Span `yaml:"seal_within" json:"seal_within"`
	Systems    []System  `yaml:"systems" json:"systems"`
	// Primary names the one comparison that needs no adjustment: on, then off.
	Primary []string `yaml:"primary,omitempty,flow" json:"primary,omitempty"`
	// HeldOut names task types that no system was built or tuned for.
	HeldOut   []string   `yaml:"held_out,omitempty,flow" json:"held_out,omitempty"`
	Planned   *Planned   `yaml:"planned,omitempty" json:"planned,omitempty"`
	Constants *Constants `yaml:"constants" json:"constants"`
	// Horizons are the classes into which tasks without a horizon of their own fall.
	Horizons []span.Span `yaml:"horizons,omitempty,flow" json:"horizons,omitempty"`
	// MaxGap is the share of a task's window that gaps may cover. Nil is DefaultMaxGap.
	MaxGap *float64 `yaml:"max_gap,omitempty" json:"max_gap,omitempty"`
	// Sources are the rules that turn people's records into tasks, outcomes and evidence.
	Sources []Source `yaml:"sources,omitempty" json:"sources,omitempty"`
	// Witness, if set, is the authority that timestamps each day's seals.
	Witness *Witness `yaml:"witness,omitempty" json:"witness,omitempty"`
}

// DefaultSealWithin holds where a plan names no span.
const DefaultSealWithin span.Span = "1h"

// DefaultMaxGap lets a device spend a night on its charger in a week, and not in a day.
const DefaultMaxGap = 0.2

// GapLimit is the share of a task's window that gaps may cover before it is unobserved.
func (f *Forecasting) GapLimit() float64 { return *cmp.Or(f.MaxGap, new(DefaultMaxGap)) }

// Planned is the size that the organizer intends, history included.
type Planned struct {
	TasksPerTarget int `yaml:"tasks_per_target" json:"tasks_per_target"`
	Days           int `yaml:"days" json:"days"`
}

// Constants are the scoring's settings; a plan names only those that it changes.
type Constants forecast.Settings

// UnmarshalYAML starts from the defaults.
func (c *Constants) UnmarshalYAML(node *yaml.Node) error {
	*c = Constants(forecast.Defaults())
	return node.Decode((*forecast.Settings)(c))
}

// Settings are the locked constants.
func (f *Forecasting) Settings() forecast.Settings { return forecast.Settings(*f.Constants) }

// TierMargin is how far, in bits, below the best a tier may score and still suffice.
func (f *Forecasting) TierMargin() float64 { return experiment.TierMargin(f.Settings()) }

// Deadline is the last moment at which a task can be sealed.
func (f *Forecasting) Deadline(forecastTime, resolutionTime time.Time) time.Time {
	if deadline := forecastTime.Add(f.SealWithin.Duration()); deadline.Before(resolutionTime) {
		return deadline
	}
	return resolutionTime.Add(-time.Microsecond)
}

// TaskType finds a task type by id, or gives nil.
func (f *Forecasting) TaskType(id string) *TaskType {
	if at := slices.IndexFunc(f.TaskTypes, func(t TaskType) bool { return t.ID == id }); at >= 0 {
		return &f.TaskTypes[at]
	}
	return nil
}

// System is whatever forecasts, with what it declares about itself.
type System struct {
	ID      string `yaml:"id" json:"id"`
	Factors `yaml:",inline"`
	// Product names the audited product whose memory this system uses.
	Product string `yaml:"product,omitempty" json:"product,omitempty"`
	// Coverage is the share of the time that its evidence covers.
	Coverage *float64 `yaml:"coverage,omitempty" json:"coverage,omitempty"`
	Costs    Costs    `yaml:"costs,omitempty" json:"costs,omitzero"`
	Privacy  Privacy  `yaml:"privacy,omitempty" json:"privacy,omitzero"`
	Arms     Arms     `yaml:"arms,omitempty" json:"arms,omitzero"`
	// Driver is how the system is reached. Its arms are reached the same way.
	Driver *endpoint.Endpoint `yaml:"driver,omitempty" json:"driver,omitempty"`
	// Layer is the store that serves as its memory, and as that of its arms.
	Layer *endpoint.Endpoint `yaml:"layer,omitempty" json:"layer,omitempty"`
	// Stranger names another system, whose stranger arm is this one's control too.
	Stranger string `yaml:"stranger,omitempty" json:"stranger,omitempty"`
	// ArmOf names the system that this one was made from, if it was.
	ArmOf string `yaml:"-" json:"arm_of,omitempty"`
}

// Factors are what may differ between the arms of an experiment.
type Factors struct {
	Model      string  `yaml:"model,omitempty" json:"model,omitempty"`
	Tier       Tier    `yaml:"tier" json:"tier"`
	SelfReport bool    `yaml:"self_report,omitempty" json:"self_report,omitempty"`
	Memory     Switch  `yaml:"memory" json:"memory"`
	History    History `yaml:"history" json:"history"`
	// Withheld names one memory that the system is not given.
	Withheld string `yaml:"withheld,omitempty" json:"withheld,omitempty"`
	// WithheldRank withholds each person's memory that is this far down the list of those most often shown.
	WithheldRank int `yaml:"-" json:"withheld_rank,omitempty"`
	// Keep is how much evidence the system retains. Empty is all of it.
	Keep Retention `yaml:"keep,omitempty" json:"keep,omitempty"`
	// Dropped and Misassigned are the shares of evidence that are lost, or are another person's.
	Dropped     float64 `yaml:"dropped,omitempty" json:"dropped,omitempty"`
	Misassigned float64 `yaml:"misassigned,omitempty" json:"misassigned,omitempty"`
}

// Tier is a level of evidence as a plan writes it, L0 to L6.
type Tier string

// Level is forecast.NoTier for anything but L0 to L6.
func (t Tier) Level() forecast.Tier { return forecast.ParseTier(string(t)) }

// Switch is on or off.
type Switch string

// History is how much of the past a system is given.
type History string

// The values of the factors.
const (
	On  Switch = "on"
	Off Switch = "off"

	ZeroHistory     History = "zero"
	ShortHistory    History = "short"
	FullHistory     History = "full"
	ShuffledHistory History = "shuffled"
)

// Histories lists the history arms.
var Histories = []History{ZeroHistory, ShortHistory, FullHistory, ShuffledHistory}

// Costs are what a system's evidence took to gather and keep. Nil is not declared.
type Costs struct {
	Joules            *float64 `yaml:"joules,omitempty" json:"joules,omitempty"`
	WornHours         *float64 `yaml:"worn_hours,omitempty" json:"worn_hours,omitempty"`
	ValidCaptureHours *float64 `yaml:"valid_capture_hours,omitempty" json:"valid_capture_hours,omitempty"`
	CapturedBytes     *float64 `yaml:"captured_bytes,omitempty" json:"captured_bytes,omitempty"`
	ManualActivations *float64 `yaml:"manual_activations,omitempty" json:"manual_activations,omitempty"`
	StoredBytes       *float64 `yaml:"stored_bytes,omitempty" json:"stored_bytes,omitempty"`
}

// Cost is one of the Costs, by its key in a plan.
type Cost struct {
	Name   string
	Amount **float64
}

// List gives the five costs of gathering evidence, and then that of keeping it.
func (c *Costs) List() []Cost {
	return []Cost{
		{"joules", &c.Joules}, {"worn_hours", &c.WornHours}, {"valid_capture_hours", &c.ValidCaptureHours},
		{"captured_bytes", &c.CapturedBytes}, {"manual_activations", &c.ManualActivations}, {"stored_bytes", &c.StoredBytes},
	}
}

// Privacy is a vector, and is never summed. Nil or empty is not declared.
type Privacy struct {
	RawAudioHours          *float64 `yaml:"raw_audio_hours,omitempty" json:"raw_audio_hours,omitempty"`
	Images                 *float64 `yaml:"images,omitempty" json:"images,omitempty"`
	VideoHours             *float64 `yaml:"video_hours,omitempty" json:"video_hours,omitempty"`
	BystanderExposure      Level    `yaml:"bystander_exposure,omitempty" json:"bystander_exposure,omitempty"`
	RetentionDays          *float64 `yaml:"retention_days,omitempty" json:"retention_days,omitempty"`
	Identifiability        Level    `yaml:"identifiability,omitempty" json:"identifiability,omitempty"`
	Processing             Place    `yaml:"processing,omitempty" json:"processing,omitempty"`
	InferenceRetentionDays *float64 `yaml:"inference_retention_days,omitempty" json:"inference_retention_days,omitempty"`
}

// Level and Place are ordered words.
type (
	Level string
	Place string
)

// Levels and Places run from the least exposure to the most.
var (
	Levels = []Level{"none", "low", "medium", "high"}
	Places = []Place{"device", "premises", "cloud"}
)

func (f *Forecasting) fillDefaults() {
	f.SealWithin = cmp.Or(f.SealWithin, DefaultSealWithin)
	f.fillSourceDefaults()
	f.Constants = cmp.Or(f.Constants, new(Constants(forecast.Defaults())))
	for i := range f.Systems {
		s := &f.Systems[i]
		endpoint.Forecaster.FillDefaults(s.Driver)
		s.Tier, s.History = cmp.Or(Tier(strings.ToUpper(string(s.Tier))), "L0"), cmp.Or(s.History, FullHistory)
		for j, tier := range s.Arms.Tiers {
			s.Arms.Tiers[j] = Tier(strings.ToUpper(string(tier)))
		}
		s.Memory = cmp.Or(s.Memory.spelt(), On)
	}
}

// spelt takes true and yes for on, and false and no for off.
func (s Switch) spelt() Switch {
	switch strings.ToLower(string(s)) {
	case "on", "true", "yes":
		return On
	case "off", "false", "no":
		return Off
	}
	return s
}

// DefaultHorizons are the classes that a new plan is written with. A plan that leaves the key out has none.
func DefaultHorizons() []span.Span { return []span.Span{"1h", "1d", "7d", "30d"} }

// HorizonOf gives the horizon of a task that names none, from the time between
// its forecast and its resolution. Real deadlines differ by minutes, and each
// exact span would be a stratum with no history.
func (f *Forecasting) HorizonOf(span time.Duration) time.Duration {
	if len(f.Horizons) == 0 {
		if span < time.Hour {
			return span.Round(time.Second)
		}
		return span.Round(15 * time.Minute)
	}
	ratio := func(class time.Duration) float64 { return float64(max(class, span)) / float64(min(class, span)) }
	nearest, least := time.Duration(0), math.Inf(1)
	for _, class := range f.horizonClasses() {
		if ratio(class) < least {
			nearest, least = class, ratio(class)
		}
	}
	return nearest
}

// HorizonFrom gives the horizon of a source's task. Without a lead it goes by whole days in the person's zone, so that
// what is due today has one horizon all over the world.
func (f *Forecasting) HorizonFrom(source Source, issued, resolution time.Time, zone *time.Location) time.Duration {
	if source.Lead != "" {
		return source.Lead.Duration()
	}
	date := func(t time.Time) time.Time {
		year, month, day := t.In(zone).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	// A deadline at midnight ends the day before.
	days := date(resolution.Add(-time.Second)).Sub(date(issued))
	return f.HorizonOf(max(days, 24*time.Hour))
}

// horizonClasses are sorted, so that a tie goes to the shorter however the plan lists them.
func (f *Forecasting) horizonClasses() []time.Duration {
	classes := make([]time.Duration, len(f.Horizons))
	for i, class := range f.Horizons {
		classes[i] = class.Duration()
	}
	slices.Sort(classes)
	return classes
}

func (f *Forecasting) checkHorizons(findings *Findings) {
	seen := map[time.Duration]span.Span{}
	for _, class := range f.Horizons {
		span := class.Duration()
		if span < time.Second {
			findings.fail("forecasting: horizons has %q; write spans of a second or more, such as [1h, 1d, 7d, 30d]", class)
		} else if earlier, twice := seen[span]; twice {
			findings.fail("forecasting: horizons has %q and %q, which are the same; remove one", earlier, class)
		}
		seen[span] = class
	}
}
