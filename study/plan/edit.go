package plan

import (
	"cmp"
	"fmt"
	"slices"

	"memaudit/study/endpoint"
)

// Edited gives a changed and completed copy. Battery files that the change adds
// are found from the current folder.
func (p *Plan) Edited(change func(*Plan)) (*Plan, error) {
	canonical, err := p.Canonical()
	if err != nil {
		return nil, err
	}
	edited, err := FromJSON(string(canonical))
	if err != nil {
		return nil, err
	}
	change(edited)
	// The change may have brought in parts of p, which Complete must not write to.
	for i := range edited.Batteries {
		edited.Batteries[i].Probes = slices.Clone(edited.Batteries[i].Probes)
	}
	return edited, edited.Complete("", p)
}

// AddProduct appends a product under an unused id made from its name.
func (p *Plan) AddProduct(product Product) {
	product.ID = p.unusedProductID(product.Name)
	p.Products = append(p.Products, product)
}

func (p *Plan) unusedProductID(name string) string {
	stem := cmp.Or(IDFrom(name), "product")
	id := stem
	for n := 2; slices.ContainsFunc(p.Products, func(other Product) bool { return other.ID == id }); n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	return id
}

// RenameProduct is for a draft, where no run has the id yet: an id that was made
// from the name follows it, so that a mended typo is not published.
func (p *Plan) RenameProduct(index int, name string) {
	product := &p.Products[index]
	was := *product
	product.Name = name
	if was.ID != IDFrom(was.Name) || was.ID == IDFrom(name) {
		return
	}
	product.ID = p.unusedProductID(name)
	systems := cmp.Or(p.Forecasting, &Forecasting{}).Systems
	for i := range systems {
		if systems[i].Product == was.ID {
			systems[i].Product = product.ID
		}
	}
}

// RemoveSystem takes a system out with its arms, and whatever named or needed only those.
func (p *Plan) RemoveSystem(id string) {
	f := p.Forecasting
	f.Systems = slices.DeleteFunc(f.Systems, func(s System) bool {
		goes := s.ID == id || s.ArmOf == id
		if goes && slices.Contains(f.Primary, s.ID) {
			f.Primary = nil
		}
		return goes
	})
	f.renameStranger(id, "")
	p.tidyAfterLayers()
}

// renameStranger keeps up with a system whose stranger arm others are held against.
func (f *Forecasting) renameStranger(was, is string) {
	for i := range f.Systems {
		if s := &f.Systems[i]; s.Stranger != "" && s.strangerOwner() == was {
			s.Stranger = is
		}
	}
}

// SetSystemLayer gives a system a memory layer, or with nil none. It stops sharing the memory of a product that has another.
func (p *Plan) SetSystemLayer(id string, layer *endpoint.Endpoint) {
	for i := range p.Forecasting.Systems {
		if s := &p.Forecasting.Systems[i]; s.ID == id {
			if slices.ContainsFunc(p.Products, func(product Product) bool { return product.ID == s.Product && s.sharesLayer(product) }) {
				s.Product = "" // Completing the plan links them again if they still match.
			}
			s.Layer = layer
		}
	}
	p.tidyAfterLayers()
}

// PutSystem replaces the system that had an id, or else appends.
func (f *Forecasting) PutSystem(was string, system System) {
	at := slices.IndexFunc(f.Systems, func(s System) bool { return s.ID == was })
	if at < 0 {
		f.Systems = append(f.Systems, system)
		return
	}
	f.Systems[at] = system
	f.renameStranger(was, system.ID)
}

// Locate finds a probe to edit, with its battery. Both are nil if the plan has no such probe.
func (p *Plan) Locate(batteryID, probeID string) (*Battery, *Probe) {
	for i := range p.Batteries {
		battery := &p.Batteries[i]
		at := slices.IndexFunc(battery.Probes, func(probe Probe) bool { return probe.ID == probeID })
		if battery.ID == batteryID && at >= 0 {
			return battery, &battery.Probes[at]
		}
	}
	return nil, nil
}
