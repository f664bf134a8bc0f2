package plan

import (
	"slices"

	"memaudit/study/endpoint"
)

// Sequel is the plan of the next study: the same products and rules, in accounts that have yet to be named.
// Unless samePersonas is set, every battery that the program drew is drawn again from a new seed.
func (p *Plan) Sequel(samePersonas bool) (*Plan, error) {
	next, err := p.Edited(func(next *Plan) {
		for _, product := range next.Products {
			forgetAccounts(product.Driver)
		}
	})
	if err != nil {
		return nil, err
	}
	next.inherited = true
	if samePersonas || len(p.OwnBatteries()) == len(p.Batteries) {
		return next, nil
	}
	for next.Seed == p.Seed {
		next.Seed = 0
		next.Batteries = slices.DeleteFunc(next.Batteries, func(b Battery) bool { return b.Drawn })
		for i := range next.Batteries {
			if battery := &next.Batteries[i]; battery.FromTemplate() {
				*battery = UseBuiltin(battery.ID)
			}
		}
		if err := next.Complete("", nil); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// FromTemplate reports whether the battery is a built-in one, or an edited copy, which keeps its id and origin.
func (b *Battery) FromTemplate() bool {
	return b.Builtin || b.Origin == "model-written" && slices.Contains(Builtins(), b.ID)
}

// OwnBatteries names those that the program cannot draw again.
func (p *Plan) OwnBatteries() (ids []string) {
	for i := range p.Batteries {
		if battery := &p.Batteries[i]; !battery.Drawn && !battery.FromTemplate() {
			ids = append(ids, battery.ID)
		}
	}
	return ids
}

// forgetAccounts clears the ids and each account's own page, since those accounts know the answers.
func forgetAccounts(d *endpoint.Endpoint) {
	if d == nil {
		return
	}
	hadIDs := d.ID != ""
	d.ID = ""
	for i := range d.Accounts {
		hadIDs = hadIDs || d.Accounts[i].ID != ""
		d.Accounts[i].ID, d.Accounts[i].URL = "", ""
	}
	// Sent no id, such a driver might put every persona into one account.
	d.NeedsIDs = d.NeedsIDs || hadIDs && !hasCompanions(d)
}

// LacksAccounts reports whether a product's driver waits for the id or the page of an account.
func (p *Plan) LacksAccounts(product Product) bool {
	d := product.Driver
	if d != nil && d.Kind == endpoint.Browser {
		return slices.ContainsFunc(p.Batteries, func(b Battery) bool { return d.PageOf(b.ID) == "" })
	}
	if d == nil || !d.NeedsIDs && !hasCompanions(d) {
		return false
	}
	return slices.ContainsFunc(p.Batteries, func(b Battery) bool { return d.AccountFor(b.ID).ID == "" })
}
