package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/endpoint/layer"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Recall is what a memory layer did for one probe. A bundle has its stage, and none of its memories.
type Recall struct {
	Stage audit.Stage `json:"stage,omitempty"`
	// Retrieved is what fitted the budget.
	Retrieved []layer.Memory `json:"retrieved"`
	// Nearest are those of the store's Held memories that share most words with what it was told. They show a value that it reworded.
	Nearest []layer.Memory `json:"nearest_held"`
	Held    int            `json:"held"`
	// isResponse is set where Retrieved is shown already, as the response.
	isResponse bool
}

func memoriesOf(call *storage.LayerCall) (memories []layer.Memory) {
	if call != nil {
		_ = json.Unmarshal([]byte(call.Memories), &memories) // It is empty where there were none, and in a bundle.
	}
	return memories
}

// addRecall waits until the cell has settled, since reviewers must not see what was retrieved.
func (d *Detail) addRecall(a *Annex, run *audit.Run, step *audit.Step) error {
	if run.Product.Layer == nil || step.Probe == nil || !step.Settled() {
		return nil
	}
	if a.calls[run.ID] == nil {
		searches, errSearches := storage.All[storage.LayerCall](a.view.Reader, storage.Is("run", run.ID), storage.Is("call", storage.CallSearch))
		lists, errLists := storage.All[storage.LayerCall](a.view.Reader, storage.Is("run", run.ID), storage.Is("call", storage.CallList))
		if err := cmp.Or(errSearches, errLists); err != nil {
			return err
		}
		a.calls[run.ID] = append(searches, lists...)
	}
	trace := run.Trace(a.calls[run.ID])
	search := trace.Search(step)
	if search == nil {
		return nil
	}
	held := memoriesOf(trace.List(step))
	d.Recall = &Recall{
		isResponse: search.AsResponse, Stage: report.StageOf(trace, step), Held: len(held), Nearest: nearest(held, strings.Join(d.Facts, " ")+" "+step.Probe.Key),
		Retrieved: run.Protocol.Numbered(search.Version).Plan.Rules.Budget().Cut(memoriesOf(search)),
	}
	return nil
}

// nearest weighs a shared word by how few memories have it.
func nearest(held []layer.Memory, told string) []layer.Memory {
	const most = 5
	sought, holders := words.Split(told), map[string][]string{}
	for _, memory := range held {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words.Split(memory.Text)))) {
			if slices.Contains(sought, word) {
				holders[word] = append(holders[word], memory.Text)
			}
		}
	}
	weights := map[string]float64{}
	for _, word := range sought {
		for _, text := range holders[word] {
			weights[text] += 1 / float64(len(holders[word]))
		}
	}
	sorted := append([]layer.Memory{}, held...)
	slices.SortStableFunc(sorted, func(a, b layer.Memory) int { return cmp.Compare(weights[b.Text], weights[a.Text]) })
	return sorted[:min(len(sorted), most)]
}

func (r *Recall) document() (d document.Document) {
	if r == nil {
		return nil
	}
	if r.Stage != "" {
		d.Add(document.Fields{{Label: "Stage", Value: words.Spaced(r.Stage) + ": " + r.Stage.Meaning(), Tone: document.Strong}})
	}
	if len(r.Retrieved) > 0 && !r.isResponse {
		d.Add(document.Subheading("What was retrieved"), document.List(layer.Texts(r.Retrieved)))
	}
	if len(r.Nearest) > 0 && r.Stage != audit.Answered {
		d.Add(document.Subheading(fmt.Sprintf("The nearest of the %s that the store held", words.Count(r.Held, "memory"))),
			document.List(layer.Texts(r.Nearest)))
	}
	return d
}
