package experiments

import (
	"cmp"
	"slices"

	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/document"
)

// TierGrid is one system with its memory on and off at each tier, the lowest first.
type TierGrid struct {
	SystemID string    `json:"system_id"`
	Rows     []TierRow `json:"rows"`
}

// TierRow sets what memory adds at a tier beside what the tier adds to the one below.
type TierRow struct {
	Tier          plan.Tier `json:"tier"`
	Memory        *Contrast `json:"memory_gain"`
	WithMemory    *Contrast `json:"tier_gain_with_memory"`
	WithoutMemory *Contrast `json:"tier_gain_without_memory"`
}

func (x *Experiments) tierGrids() (grids []TierGrid) {
	for _, system := range x.board.Plan.Systems {
		if !system.Arms.MemoryByTier {
			continue
		}
		grid := TierGrid{SystemID: system.ID}
		for _, c := range x.along(plan.MemoryFactor) {
			if c.off.ArmOf == system.ID && cmp.Or(c.on.ArmOf, c.On) == system.ID {
				grid.Rows = append(grid.Rows, TierRow{c.on.Tier, c, x.tierStep(c.on).Gain, x.tierStep(c.off).Gain})
			}
		}
		slices.SortFunc(grid.Rows, func(a, b TierRow) int { return cmp.Compare(a.Tier, b.Tier) })
		if len(grid.Rows) > 0 {
			grids = append(grids, grid)
		}
	}
	return grids
}

// Document charts the worth of memory and the worth of each tier apart.
func (g TierGrid) Document() (d document.Document) {
	var memory, tiers scoreboard.Chart
	steps := 0
	addStep := func(c *Contrast) {
		if c != nil {
			steps++
			addContrast(&tiers, string(c.on.Tier)+" over "+string(c.off.Tier)+", memory "+string(c.on.Memory), c)
		}
	}
	for _, row := range g.Rows {
		addContrast(&memory, "At "+string(row.Tier), row.Memory)
		addStep(row.WithMemory)
		addStep(row.WithoutMemory)
	}
	d.Add(document.Subheading("What memory adds to "+g.SystemID+" at each tier"), memory.Block())
	if steps > 0 {
		d.Add(document.Subheading("What each tier adds, with memory and without"), tiers.Block())
	}
	return d
}
