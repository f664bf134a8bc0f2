package experiments

import (
	"slices"

	"memaudit/rubric/experiment"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
)

// storeUnknown stands for a ratio that would count a system's raw evidence and leave out its layer.
const storeUnknown experiment.NoRatio = "the size of its memory layer's store is not known"

// heedLayer gives no figure for a memory that the forecaster never saw, and says what one measures where both arms knew the same.
func (c *Contrast) heedLayer(part scoreboard.LayerPart) {
	ofMemory := slices.Equal(c.Factors, []plan.Factor{plan.MemoryFactor}) || slices.Equal(c.Factors, []plan.Factor{plan.WithheldFactor})
	limit := part.Limit(c.On)
	if !ofMemory || limit == "" || c.on.Memory != plan.On {
		return
	}
	c.Layer = part
	if part.Idle() {
		c.markNotTested(limit + " " + part.Remedy())
	} else if !c.NotTested {
		c.Reason = limit + " " + c.Reason + " " + part.Remedy()
	}
}

func (x *Experiments) searchesLayer(a arm) bool {
	return a.Memory == plan.On && x.board.Plan.Parent(a.System).Layer != nil
}
