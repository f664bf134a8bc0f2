// Package plan is the study plan and its batteries: their form, how they are
// read, the checks before a lock, and the canonical form that is hashed.
package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"
	_ "time/tzdata" // Zones must not depend on the machine.

	"github.com/gowebpki/jcs"

	"memaudit/study/endpoint"
	"memaudit/study/input"
	"memaudit/study/plan/mask"
)

// Protocol is the version of the audit protocol that this program implements.
const Protocol = "1.1"

// Plan is everything that the lock freezes.
type Plan struct {
	Title       string             `yaml:"title" json:"title"`
	Protocol    string             `yaml:"protocol" json:"protocol"`
	Timezone    string             `yaml:"timezone" json:"timezone"`
	Seed        uint32             `yaml:"seed,omitempty" json:"seed,omitempty"`
	Personas    int                `yaml:"personas,omitempty" json:"personas,omitempty"`
	Filler      int                `yaml:"filler,omitempty" json:"filler,omitempty"`
	Reviewers   []string           `yaml:"reviewers,omitempty,flow" json:"reviewers,omitempty"`
	Adjudicator string             `yaml:"adjudicator,omitempty" json:"adjudicator,omitempty"`
	Grader      *endpoint.Endpoint `yaml:"grader,omitempty" json:"grader,omitempty"`
	Reader      *endpoint.Endpoint `yaml:"reader,omitempty" json:"reader,omitempty"`
	Products    []Product          `yaml:"products,omitempty" json:"products,omitempty"`
	Rules       Rules              `yaml:"rules" json:"rules"`
	Exclusions  []Exclusion        `yaml:"exclusions,omitempty" json:"exclusions,omitempty"`
	Sponsor     string             `yaml:"sponsor,omitempty" json:"sponsor,omitempty"`
	Limitations []string           `yaml:"limitations,omitempty" json:"limitations,omitempty"`
	Forecasting *Forecasting       `yaml:"forecasting,omitempty" json:"forecasting,omitempty"`
	Batteries   []Battery          `yaml:"batteries,omitempty" json:"batteries,omitempty"`

	// encoding is that of the plan's file, and so of its battery files.
	encoding input.Encoding
	// inherited is no part of the plan, whose hash must not depend on where it came from.
	inherited bool
}

// Product is one companion product under test.
type Product struct {
	ID              string `yaml:"id" json:"id"`
	Name            string `yaml:"name" json:"name"`
	Setup           `yaml:",inline"`
	Channels        []Channel          `yaml:"channels,flow" json:"channels"`
	Aliases         []string           `yaml:"aliases,omitempty,flow" json:"aliases,omitempty"`
	MaxMessageChars int                `yaml:"max_message_chars,omitempty" json:"max_message_chars,omitempty"`
	Driver          *endpoint.Endpoint `yaml:"driver,omitempty" json:"driver,omitempty"`
	Layer           *endpoint.Endpoint `yaml:"layer,omitempty" json:"layer,omitempty"`
	Chats           Chats              `yaml:"chats,omitempty" json:"chats,omitempty"`
	Control         Control            `yaml:"control,omitempty" json:"control,omitempty"`
}

// Control marks a product as a reference line, which is compared with no other. It is empty for a product under test.
type Control string

// The controls: a system known to have no memory, and one known to have all of it.
const (
	Floor   Control = "floor"
	Ceiling Control = "ceiling"
)

// Setup is how a product's account is configured.
type Setup struct {
	Plan   string `yaml:"plan" json:"plan"`
	Model  string `yaml:"model" json:"model"`
	Memory string `yaml:"memory" json:"memory"`
}

// Channel is a way of talking to a product.
type Channel string

// The channels of the built-in batteries. A custom battery may name others.
const (
	Text  Channel = "text"
	Voice Channel = "voice"
	Image Channel = "image"
)

// Rules are the protocol's tolerances.
type Rules struct {
	WindowHours *int         `yaml:"window_hours" json:"window_hours"`
	Late        LateRule     `yaml:"late" json:"late"`
	Material    MaterialRule `yaml:"material" json:"material"`
	AccountSD   *float64     `yaml:"account_sd,omitempty" json:"account_sd,omitempty"`
	// ReviewSample is how many memory cells of each account people mark. It is 0 where they mark every cell.
	ReviewSample int `yaml:"review_sample,omitempty" json:"review_sample,omitempty"`
	// RecallItems and RecallBytes are 0 in a plan without a memory layer.
	RecallItems int `yaml:"recall_items,omitempty" json:"recall_items,omitempty"`
	RecallBytes int `yaml:"recall_bytes,omitempty" json:"recall_bytes,omitempty"`
}

// The ranges of personas, filler and account_sd.
const (
	MaxPersonas      = 40
	MaxFiller        = 2000
	DefaultAccountSD = 0.14
	MaxAccountSD     = 0.5
)

// Sigma is how much one product's accounts are assumed to differ, as a share of the score.
func (r Rules) Sigma() float64 {
	if r.AccountSD == nil {
		return DefaultAccountSD
	}
	return *r.AccountSD
}

// LateRule says what becomes of a response sent after its window.
type LateRule string

// MaterialRule says which disagreements are scored again.
type MaterialRule string

// The rules' values.
const (
	ExcludeLate   LateRule     = "exclude"
	KeepLate      LateRule     = "keep"
	AnyDifference MaterialRule = "any"
	TwoPoints     MaterialRule = "two_points"

	DefaultWindowHours = 48
)

// Window is how long a checkpoint stays open.
func (r Rules) Window() time.Duration { return time.Duration(*r.WindowHours) * time.Hour }

// Exclusion is a product that was considered and left out.
type Exclusion struct {
	Name string `yaml:"name" json:"name"`
	Why  string `yaml:"why" json:"why"`
}

// HasAudit reports whether the plan has a recall audit.
func (p *Plan) HasAudit() bool { return len(p.Products) > 0 }

// Zone is where the study's times are shown; UTC if the plan names no real zone.
func (p *Plan) Zone() *time.Location {
	if zone, ok := LoadZone(p.Timezone); ok {
		return zone
	}
	return time.UTC
}

// LoadZone finds an IANA zone. "Local" is none: it differs between machines.
func LoadZone(name string) (*time.Location, bool) {
	zone, err := time.LoadLocation(name)
	return zone, err == nil && name != "Local" && name != ""
}

// Canonical is the plan in the form of RFC 8785.
func (p *Plan) Canonical() ([]byte, error) {
	encoded, err := json.Marshal(p)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(encoded)
}

// Hash is the lock hash of a canonical plan.
func Hash(canonical []byte) string {
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}

// FromJSON reads a plan that a study has stored.
func FromJSON(stored string) (*Plan, error) {
	p := new(Plan)
	if err := json.Unmarshal([]byte(stored), p); err != nil {
		return nil, err
	}
	p.fillDefaults()
	return p, nil
}

// Renamed gives a copy in which each person goes by another name.
func (p *Plan) Renamed(rename func(string) string) *Plan {
	renamed := *p
	renamed.Reviewers = slices.Clone(p.Reviewers)
	for i, name := range p.Reviewers {
		renamed.Reviewers[i] = rename(name)
	}
	if p.Adjudicator != "" {
		renamed.Adjudicator = rename(p.Adjudicator)
	}
	return &renamed
}

// Masker hides this plan's products, and those of any earlier versions.
func (p *Plan) Masker(earlier ...*Plan) mask.Masker {
	var keys []string
	for _, battery := range p.Batteries {
		for _, probe := range battery.Probes {
			keys = append(keys, probe.Key)
		}
	}
	return mask.New(p.toMask(earlier), keys)
}

// ExactMasker hides the same products, but only as the plans spell their names.
func (p *Plan) ExactMasker(earlier ...*Plan) mask.Masker { return mask.Exact(p.toMask(earlier)) }

func (p *Plan) toMask(earlier []*Plan) (products []mask.Product) {
	for _, version := range append([]*Plan{p}, earlier...) {
		for _, one := range version.Products {
			products = append(products, mask.Product{ID: one.ID, Name: one.Name, Aliases: one.Aliases, Model: one.Model, Plan: one.Plan})
		}
	}
	return products
}

// maskedKeys lists the probes whose key reviewers could not read in full.
func (p *Plan) maskedKeys(battery *Battery) (probes []string) {
	masker := p.ExactMasker()
	for _, probe := range battery.Probes {
		if masker.Mask(probe.Key) != probe.Key {
			probes = append(probes, probe.ID)
		}
	}
	return probes
}
