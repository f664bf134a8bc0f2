package plan

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"memaudit/study/endpoint"
)

// ScreeningLabel stands on every screen and export of a screening.
const ScreeningLabel = "machine-marked, not protocol v1.1"

// Screening reports whether machine marks settle the cells: the audit has a grader and no reviewers.
func (p *Plan) Screening() bool { return p.HasAudit() && p.Grader != nil && len(p.Reviewers) == 0 }

// DriverOf gives a system's driver, which for an arm is that of the system it was made from. It may be nil.
func (f *Forecasting) DriverOf(s System) *endpoint.Endpoint { return f.Parent(s).Driver }

// HasDriver reports whether any system can be asked without naming a program.
func (f *Forecasting) HasDriver() bool {
	return slices.ContainsFunc(f.Systems, func(system System) bool { return system.Driver != nil })
}

func (f *Findings) checkEndpoint(place string, role endpoint.Role, e *endpoint.Endpoint) {
	for _, fault := range role.Check(e) {
		f.fail("%s: %s", place, fault)
	}
}

func (p *Plan) checkGrader(f *Findings) {
	if p.Grader == nil {
		return
	}
	f.checkEndpoint("grader", endpoint.Grader, p.Grader)
	if p.Screening() && p.Adjudicator != "" {
		f.fail("adjudicator: a screening has no reviewers to decide between; leave it out, or name two reviewers")
	}
}

// hasCompanions reports whether each run of a product's driver talks to a companion with an id of its own.
func hasCompanions(d *endpoint.Endpoint) bool {
	return endpoint.Product.Way(d.Kind).Needs(endpoint.FieldID)
}

func (p *Plan) checkDriver(f *Findings, product Product) {
	d, place := product.Driver, "product "+product.ID+", driver"
	f.checkEndpoint(place, endpoint.Product, d)
	listed := map[string]bool{}
	for _, account := range d.Accounts {
		if listed[account.Battery] || !slices.ContainsFunc(p.Batteries, func(b Battery) bool { return b.ID == account.Battery }) {
			f.fail("%s: accounts lists %q twice, or the plan has no such battery", place, account.Battery)
		}
		listed[account.Battery] = true
	}
	taken := p.companionsBefore(product)
	keyless := false
	for _, battery := range p.Batteries {
		account := d.AccountFor(battery.ID)
		keyless = keyless || account.KeyEnv == ""
		if hasCompanions(d) && (account.ID == "" || taken[account.ID]) {
			f.fail("%s: battery %s needs the id of a fresh companion of its own; give id, or list them under accounts", place, battery.ID)
		}
		if d.NeedsIDs && !hasCompanions(d) && account.ID == "" {
			f.fail("%s: battery %s needs the id of a fresh account; list it under accounts, or remove needs_ids", place, battery.ID)
		}
		if d.Kind == endpoint.Browser && d.PageOf(battery.ID) == "" {
			f.fail("%s: battery %s needs the address of its chat page; give url, or list one for each under accounts", place, battery.ID)
		}
		taken[account.ID] = true
	}
	if keyless && endpoint.Product.Way(d.Kind).Needs(endpoint.FieldKeyEnv) {
		f.fail("%s: %v", place, endpoint.ErrKeyEnv)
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

func (s System) checkDriver(f *Findings) {
	d, place := s.Driver, "system "+s.ID+", driver"
	if d == nil {
		return
	}
	f.checkEndpoint(place, endpoint.Forecaster, d)
	if d.Kind != endpoint.OpenAI {
		return
	}
	if strings.TrimSpace(s.Model) == "" {
		f.fail("system %s: model is empty; name the model that its driver asks for", s.ID)
	}
	warnIfOffMachine(f, place, d.URL)
}

func warnIfOffMachine(f *Findings, place, link string) {
	address, err := url.Parse(link)
	if err != nil || !endpoint.IsWebAddress(link) {
		return
	}
	host := address.Hostname()
	if strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		return
	}
	sent := "sent"
	if address.Scheme == "http" {
		sent = "sent unencrypted"
	}
	f.warn("%s: participants' tasks and evidence will be %s to %s, which is not on this machine; "+
		"their consent must cover that, since a withdrawal cannot erase what was sent", place, sent, host)
}

// Connect readies one of the plan's endpoints, with every key that the plan names masked. Only a product's has a battery.
func (p *Plan) Connect(e *endpoint.Endpoint, battery, folder string) (*endpoint.Connection, error) {
	var variables []string
	for _, other := range p.endpoints() {
		variables = append(variables, other.KeyVariables()...)
	}
	return e.Connect(battery, folder, variables)
}
