package plan

import "memaudit/study/plan/mask"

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
