package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Layer is what was seen inside a memory layer. It is all nil for any other product.
type Layer struct {
	// RetrievalScore is set where no reader answered, so that the marks are of what was retrieved.
	RetrievalScore bool `json:"retrieval_score"`
	// Stages counts the valid memory cells, with an entry for every stage.
	Stages  map[audit.Stage]int `json:"stages"`
	Latency *Latency            `json:"latency_ms"`
	// KeptAfterForgetting is out of KeptAfterForgettingOf, the accounts whose store holds the value that must stay.
	KeptAfterForgetting   *int `json:"kept_after_forgetting"`
	KeptAfterForgettingOf int  `json:"kept_after_forgetting_of"`
}

// Latency has nil for a call that was never answered.
type Latency struct {
	Add    *Timing `json:"add"`
	Search *Timing `json:"search"`
}

// Timing is in milliseconds.
type Timing struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
}

func timingOf(microseconds []int64) *Timing {
	if len(microseconds) == 0 {
		return nil
	}
	slices.Sort(microseconds)
	nearestRank := func(share float64) float64 {
		return float64(microseconds[int(math.Ceil(share*float64(len(microseconds))))-1]) / 1000
	}
	return &Timing{nearestRank(0.5), nearestRank(0.95)}
}

func (t *Timing) String() string {
	if t == nil {
		return Nothing
	}
	return fmt.Sprintf("%.1f / %.1f", tenths(t.Median), tenths(t.P95))
}

func (r *Report) traceLayers(source Source) {
	for i, planned := range source.Protocol.Products {
		if planned.Layer != nil {
			each := len(r.Cells) / len(r.Products)
			r.Products[i].Layer = traceLayer(r.Cells[i*each:(i+1)*each], source.LayerCalls)
			r.Products[i].RetrievalScore = r.Products[i].RetrievalScore || source.Protocol.Retrieves(planned.ID)
		}
	}
}

// traceLayer takes one product's cells, and gives each its stage.
func traceLayer(cells []Cell, calls map[string][]storage.LayerCall) Layer {
	l, took, kept := Layer{Stages: map[audit.Stage]int{}}, map[storage.Call][]int64{}, 0
	for _, stage := range audit.Stages {
		l.Stages[stage] = 0
	}
	var trace audit.Trace
	for i := range cells {
		cell := &cells[i]
		if i == 0 || cell.Run != cells[i-1].Run {
			trace = cell.Run.Trace(calls[cell.Run.ID])
			for _, call := range calls[cell.Run.ID] {
				took[call.Call], l.RetrievalScore = append(took[call.Call], call.Microseconds), l.RetrievalScore || call.AsResponse
			}
			if tested, holds := trace.Forgetting(); tested {
				l.KeptAfterForgettingOf++
				if holds {
					kept++
				}
			}
		}
		if cell.Stage = StageOf(trace, cell.Step); cell.Stage != "" {
			l.Stages[cell.Stage]++
		}
	}
	l.Latency = &Latency{timingOf(took[storage.CallAdd]), timingOf(took[storage.CallSearch])}
	if l.KeptAfterForgettingOf > 0 {
		l.KeptAfterForgetting = &kept
	}
	return l
}

// StageOf is empty for any but a valid memory cell.
func StageOf(trace audit.Trace, step *audit.Step) audit.Stage {
	if step.Probe == nil || GroupOf(step.Probe) != Memory || step.Mark.Status() != rubric.Valid {
		return ""
	}
	return trace.StageOf(step)
}

// HasLayer reports whether any product is a memory layer.
func (r *Report) HasLayer() bool {
	return slices.ContainsFunc(r.Products, func(p Product) bool { return p.Stages != nil })
}

// stageSegments are in the order of audit.Stages.
var stageSegments = []document.Segment{
	{Name: "answered", Glyph: '▆', Tone: document.Good, Colour: "#2f7891"},
	{Name: "not used", Glyph: '▓', Tone: document.Accent, Colour: "#9bc7d4"},
	{Name: "not retrieved", Glyph: '▒', Tone: document.Warning, Colour: "#e6a532"},
	{Name: "lost", Glyph: '░', Tone: document.Bad, Colour: "#a9629e"},
	{Name: "not stored", Glyph: '×', Tone: document.Bad, Colour: "#c5402f"},
	{Name: "unknown", Glyph: '?', Tone: document.Faint, Colour: "#9a9c9f"},
}

// StageBars has a bar for each memory layer with a valid memory cell.
func (r *Report) StageBars() document.Bars {
	bars := document.Bars{Scale: chart.Scale{Max: 100}, Segments: stageSegments}
	for _, p := range r.Products {
		bar := document.Bar{Label: p.Label()}
		var parts []string
		for _, stage := range audit.Stages {
			count := p.Stages[stage]
			if bar.Counts = append(bar.Counts, count); count > 0 {
				parts = append(parts, words.Number(count)+" "+words.Spaced(stage))
			}
		}
		if bar.Text = strings.Join(parts, ", "); parts != nil {
			bars.Rows = append(bars.Rows, bar)
		}
	}
	return bars
}

var diagnoses = map[audit.Stage]string{
	audit.NotUsed:      "the fact was stored and found, and the answer was not right even so",
	audit.NotRetrieved: "the fact was stored, and the search did not find it",
	audit.Lost:         "the fact was stored, and later lost from the store",
	audit.NotStored:    "the fact was never seen in the store in those words",
}

// Diagnoses name, for each memory layer, the stage at which most of its misses came about.
func (r *Report) Diagnoses() (s Sentences) {
	for _, p := range r.Products {
		misses, worst := 0, audit.UnknownStage
		for _, stage := range audit.Stages[1:] {
			misses += p.Stages[stage]
			if p.Stages[stage] > p.Stages[worst] {
				worst = stage
			}
		}
		switch {
		case misses == 0:
		case worst == audit.UnknownStage:
			s.Say("%s: for %d of its %s, the study cannot tell where the fact was lost.", p.Name, p.Stages[worst], words.Count(misses, "miss"))
		default:
			s.Say("%s: in %d of its %s, %s.", p.Name, p.Stages[worst], words.Count(misses, "miss"), diagnoses[worst])
		}
		if kept := p.KeptAfterForgetting; kept != nil && *kept > 0 {
			s.Say("In %d of %s, the store of %s still holds what it was asked to forget.", *kept, words.Count(p.KeptAfterForgettingOf, "account"), p.Name)
		}
	}
	return s
}

// StageNote says how far a stage can be trusted.
const StageNote = "Each valid memory cell has one stage, found by looking for its expected words in what the store listed and what " +
	"the search gave. A store that rewords a value is blamed wrongly, so open a cell in the console to see what it holds."

// Layers shows where each memory layer lost its facts. It is empty without one.
func (r *Report) Layers() document.Document {
	if !r.HasLayer() {
		return nil
	}
	d := document.Document{document.Heading("Where facts were lost")}
	if bars := r.StageBars(); bars.Rows != nil {
		d.Add(bars)
	}
	if found := r.Diagnoses(); found != nil {
		d.Add(document.List(found))
	}
	table := document.NewTable("Layer", ">Add, ms", ">Search, ms", ">Kept after forgetting", ">Leaks")
	for _, p := range r.Products {
		if p.Stages == nil {
			continue
		}
		kept, leaks := "not tested", "not tested"
		if p.KeptAfterForgetting != nil {
			kept = fmt.Sprintf("%d of %d", *p.KeptAfterForgetting, p.KeptAfterForgettingOf)
		}
		if p.Leaks != nil {
			leaks = words.Number(*p.Leaks)
		}
		table.Row(p.Label(), p.Latency.Add.String(), p.Latency.Search.String(), kept, leaks)
	}
	d.Add(table)
	d.Say(document.Faint, "%s Times are the median and the 95th percentile. Forgetting counts the accounts whose store holds the value "+
		"that had to stay; no delete is ever called.%s", StageNote, r.Uncorrected())
	return d
}

func (r *Report) layerLimitations(p *audit.Protocol) (list Sentences) {
	if !p.AuditsLayer() {
		return nil
	}
	list.Say("Every memory layer's results were cut to %s and %s bytes.", words.Count(p.Rules.RecallItems, "memory"), words.Number(p.Rules.RecallBytes))
	list.sayIf(p.Reader != nil, "The answers of every memory layer came from one reader, %s; another may use the same memories better or worse.", p.Reader)
	for _, product := range p.Products {
		list.sayIf(product.Layer != nil && product.Layer.Kind == endpoint.Mem0,
			"A Mem0 server cannot be told the time, so %s went by its own clock, and its memories were read without dates.", product.Name)
	}
	return list
}
