package plan

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Driver says how to reach a product that has an API. The plan is published, so
// it names the variable that holds a key, and never the key.
type Driver struct {
	Kind DriverKind `yaml:"kind" json:"kind"`
	// URL is the service's address without the path. There is no default.
	URL     string `yaml:"url,omitempty" json:"url,omitempty"`
	Account `yaml:",inline"`
	// Accounts gives each battery its own, since every run needs a fresh one.
	Accounts []BatteryAccount `yaml:"accounts,omitempty" json:"accounts,omitempty"`
	// NeedsIDs holds the lock back until every run has an id, for a kind of driver that could do without.
	NeedsIDs bool `yaml:"needs_ids,omitempty" json:"needs_ids,omitempty"`
	// History is what an OpenAI-compatible server is shown: all of the run so far, or none.
	History string `yaml:"history,omitempty" json:"history,omitempty"`
	// SendUser names each run's account to an OpenAI-compatible server, so that a memory layer can keep them apart.
	SendUser bool     `yaml:"send_user,omitempty" json:"send_user,omitempty"`
	Command  []string `yaml:"command,omitempty,flow" json:"command,omitempty"`
	Timeout  Span     `yaml:"timeout,omitempty" json:"timeout,omitempty"`
}

// Account is the companion to talk to, and the environment variable with its key.
type Account struct {
	ID     string `yaml:"id,omitempty" json:"id,omitempty"`
	KeyEnv string `yaml:"key_env,omitempty" json:"key_env,omitempty"`
}

// BatteryAccount is the account of one run.
type BatteryAccount struct {
	Battery string `yaml:"battery" json:"battery"`
	Account `yaml:",inline"`
}

// DriverKind is a form of API.
type DriverKind string

// The drivers, and the two histories of the OpenAI-compatible one.
const (
	Nomi     DriverKind = "nomi"
	Kindroid DriverKind = "kindroid"
	Letta    DriverKind = "letta"
	OpenAI   DriverKind = "openai"
	Command  DriverKind = "command"

	AllHistory = "all"
	NoHistory  = "none"
)

// DriverTraits say what a kind of driver needs from the plan. The checks, the form and the sending all go by them.
type DriverTraits struct {
	Kind  DriverKind
	Label string
	// Program runs on this machine; the others have an address.
	Program bool
	// Companion is set where each run talks to a companion with an id of its own.
	Companion bool
	NeedsKey  bool
	// Stateless is set where the service remembers nothing, so that History says what it is shown.
	Stateless bool
}

// Drivers lists every kind.
var Drivers = []DriverTraits{
	{Kind: Nomi, Label: "Nomi's API", Companion: true, NeedsKey: true},
	{Kind: Kindroid, Label: "Kindroid's API", Companion: true, NeedsKey: true},
	{Kind: Letta, Label: "Letta's API", Companion: true},
	{Kind: OpenAI, Label: "An OpenAI-compatible API", Stateless: true},
	{Kind: Command, Label: "A program of your own", Program: true},
}

// Traits are zero for a kind that does not exist.
func (k DriverKind) Traits() DriverTraits {
	for _, traits := range Drivers {
		if traits.Kind == k {
			return traits
		}
	}
	return DriverTraits{}
}

// AccountFor gives a run's account.
func (d *Driver) AccountFor(battery string) Account {
	if at := slices.IndexFunc(d.Accounts, func(a BatteryAccount) bool { return a.Battery == battery }); at >= 0 {
		return Account{cmp.Or(d.Accounts[at].ID, d.ID), cmp.Or(d.Accounts[at].KeyEnv, d.KeyEnv)}
	}
	return d.Account
}

// KeyVariables names every environment variable that holds one of the driver's keys. A nil Driver has none.
func (d *Driver) KeyVariables() []string {
	if d == nil {
		return nil
	}
	names := []string{d.KeyEnv}
	for _, account := range d.Accounts {
		names = append(names, account.KeyEnv)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Patience is how long to wait for a reply.
func (d *Driver) Patience() time.Duration { return cmp.Or(d.Timeout.Duration(), 2*time.Minute) }

var variableName = regexp.MustCompile(`^[A-Z_][A-Z0-9_]{0,63}$`)

var errKeyEnv = errors.New("key_env must name an environment variable in capitals, such as ALPHA_KEY, and never be the key itself")

// CheckKeyEnv turns away what is no variable's name, since it may be a key. An empty name passes.
func CheckKeyEnv(name string) error {
	if name != "" && !variableName.MatchString(name) {
		return errKeyEnv
	}
	return nil
}

func (p *Plan) checkDriver(f *Findings, product Product) {
	d, place := product.Driver, "product "+product.ID+", driver"
	var kinds []DriverKind
	for _, traits := range Drivers {
		kinds = append(kinds, traits.Kind)
	}
	needOneOf(f, place, "kind", d.Kind, kinds)
	if d.Timeout != "" && d.Timeout.Duration() <= 0 {
		f.fail("%s: timeout is %q; write a span such as 90s", place, d.Timeout)
	}
	if d.SendUser && d.Kind != OpenAI {
		f.fail("%s: send_user is only for kind openai; remove it", place)
	}
	p.checkAccounts(f, place, product)
	if d.Kind.Traits().Program {
		if len(d.Command) == 0 || d.Command[0] == "" {
			f.fail("%s: command is empty; list the program and its arguments", place)
		}
		return
	}
	// The messages do not quote these values: a key pasted here must not spread further.
	if !IsWebAddress(d.URL) || strings.ContainsAny(d.URL, "?#") {
		f.fail("%s: url must be an http or https address, with no password or query in it", place)
	}
	if d.Kind.Traits().Stateless {
		needOneOf(f, place, "history", d.History, []string{AllHistory, NoHistory})
	}
}

// IsWebAddress reports whether text is an http or https address that holds no password.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && address.User == nil && (address.Scheme == "https" || address.Scheme == "http")
}

func (p *Plan) checkAccounts(f *Findings, place string, product Product) {
	d := product.Driver
	malformed := func(a Account) bool { return CheckKeyEnv(a.KeyEnv) != nil }
	badKey := malformed(d.Account)
	listed := map[string]bool{}
	for _, account := range d.Accounts {
		if listed[account.Battery] || !slices.ContainsFunc(p.Batteries, func(b Battery) bool { return b.ID == account.Battery }) {
			f.fail("%s: accounts lists %q twice, or the plan has no such battery", place, account.Battery)
		}
		listed[account.Battery], badKey = true, badKey || malformed(account.Account)
	}
	taken := p.companionsBefore(product)
	for _, battery := range p.Batteries {
		account := d.AccountFor(battery.ID)
		badKey = badKey || account.KeyEnv == "" && d.Kind.Traits().NeedsKey
		if d.Kind.Traits().Companion && (account.ID == "" || taken[account.ID]) {
			f.fail("%s: battery %s needs the id of a fresh companion of its own; give id, or list them under accounts", place, battery.ID)
		}
		if d.NeedsIDs && !d.Kind.Traits().Companion && account.ID == "" {
			f.fail("%s: battery %s needs the id of a fresh account; list it under accounts, or remove needs_ids", place, battery.ID)
		}
		taken[account.ID] = true
	}
	if badKey {
		f.fail("%s: %v", place, errKeyEnv)
	}
}

// companionsBefore gives the ids that earlier products use at the same service.
func (p *Plan) companionsBefore(product Product) map[string]bool {
	taken := map[string]bool{}
	for _, other := range p.Products {
		if other.ID == product.ID {
			break
		}
		if d := other.Driver; d != nil && d.Kind == product.Driver.Kind && d.URL == product.Driver.URL {
			for _, battery := range p.Batteries {
				taken[d.AccountFor(battery.ID).ID] = true
			}
		}
	}
	return taken
}

// String says where the driver sends; a nil Driver sends nowhere.
func (d *Driver) String() string {
	switch {
	case d == nil:
		return ""
	case d.Kind.Traits().Program:
		shown := slices.Clone(d.Command)
		for i, word := range shown {
			if strings.Contains(word, " ") {
				shown[i] = `"` + word + `"`
			}
		}
		return "the command " + strings.Join(shown, " ")
	}
	return string(d.Kind) + " at " + d.URL
}
