package scoreboard

import (
	"slices"

	"memaudit/rubric/forecast"
)

// LayerPart is how far a memory layer took part in a forecast or, at most, in a system's scored ones. It is empty where that is not known.
type LayerPart string

// The parts, from the least.
const (
	ToldNothing  LayerPart = "told_nothing"
	FoundNothing LayerPart = "found_nothing"
	// NothingNew is for results from a layer that had been told only what the request held anyway.
	NothingNew LayerPart = "nothing_new"
	Added      LayerPart = "added"
)

// Greater gives whichever part goes further.
func (p LayerPart) Greater(other LayerPart) LayerPart {
	order := []LayerPart{ToldNothing, FoundNothing, NothingNew, Added}
	if slices.Index(order, other) > slices.Index(order, p) {
		return other
	}
	return p
}

// Idle reports whether the forecaster was shown nothing from the layer.
func (p LayerPart) Idle() bool { return p == ToldNothing || p == FoundNothing }

// Limit says what forecasts with this part cannot show about a layer. It is empty where they test it.
func (p LayerPart) Limit(name string) string {
	switch p {
	case ToldNothing:
		return name + "'s memory was not tested in forecasts: its layer was told nothing."
	case FoundNothing:
		return name + "'s memory was not tested in forecasts: its searches returned nothing."
	case NothingNew:
		return "What " + name + "'s memory knows was not tested in forecasts: with memory off, the forecaster is still given all that " +
			"its layer was told, so the comparison shows only what is gained by seeing search results as well."
	}
	return ""
}

// Remedy says how to lift the Limit.
func (p LayerPart) Remedy() string {
	return map[LayerPart]string{
		ToldNothing:  "Load evidence that has no memory name, within the system's tier, and forecast new tasks.",
		FoundNothing: "Find out why a search for a task's subject and question finds nothing, and forecast new tasks.",
		NothingNew:   "Give the system a short keep, such as `keep: 1d`, in a new study.",
	}[p]
}

// NoteLayers records each arm's part. More people cannot help a layer that took none, so that advice gives way.
func (b *Scoreboard) NoteLayers(parts map[string]LayerPart) {
	b.Layers = parts
	for i := range b.Systems {
		s := &b.Systems[i]
		part := parts[s.SystemID]
		if !part.Idle() {
			continue
		}
		advice := part.Limit(s.SystemID) + " " + part.Remedy()
		if s.Verdict == forecast.TargetSpecific || s.Verdict == forecast.LeakSuspected || s.Verdict == forecast.Incomplete {
			advice += " " + s.Remedy
		}
		s.Remedy = advice
	}
}

// LayerLimits says of each declared system's layer, but for those to skip, what its forecasts did not test.
func (b *Scoreboard) LayerLimits(skip ...string) (limits []string) {
	for _, system := range b.Plan.Declared() {
		if limit := b.Layers[system.ID].Limit(system.ID); limit != "" && !slices.Contains(skip, system.ID) {
			limits = append(limits, limit)
		}
	}
	return limits
}
