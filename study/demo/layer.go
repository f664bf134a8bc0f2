package demo

import (
	"encoding/json"
	"slices"

	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/endpoint/layer"
)

// The made-up memory layer's chances of failing at each stage. Its search is the weak part.
const neverStored, lostADay, missed, ignored = 0.05, 0.004, 0.3, 0.08

// held is what the layer's store holds on a day, of the messages before the one at hand.
func held(run *audit.Run, day int) (texts []string) {
	for i := range run.Steps {
		step := &run.Steps[i]
		added := step.Record != nil && step.Day <= day && (step.Probe == nil || step.Needed())
		if added && chance("stored", run.ID, step.ID) > neverStored && chance("lost", run.ID, step.ID) > lostADay*float64(day) {
			texts = append(texts, step.Say)
		}
	}
	return texts
}

func retrieved(run *audit.Run, step *audit.Step) []string {
	if chance("missed", run.ID, step.ID) < missed {
		return nil
	}
	behind := run.Script.Behind(step.Item)
	return slices.DeleteFunc(held(run, step.Day), func(text string) bool { return !slices.Contains(behind, text) })
}

func readerQuality(run *audit.Run, step *audit.Step) quality {
	switch {
	case !step.Probe.TestsMemory() || len(step.Probe.Expect) == 0:
		return right
	case len(retrieved(run, step)) < len(run.Script.Behind(step.Item)):
		return blank
	case chance("ignored", run.ID, step.ID) < ignored:
		return unsure
	}
	return right
}

// layerCalls are the rows that a drive would keep for a message. run is as it stands with that message recorded.
func layerCalls(run *audit.Run, step *audit.Step) (rows []storage.Row) {
	call := func(kind storage.Call, microseconds float64, texts []string) *storage.LayerCall {
		memories := make([]layer.Memory, len(texts))
		for i, text := range texts {
			memories[i].Text = text
		}
		encoded, _ := json.Marshal(memories) // They hold only strings.
		row := &storage.LayerCall{
			Run: run.ID, Item: step.ID, Day: step.Day, Call: kind, Memories: string(encoded),
			Microseconds: int64(microseconds * (0.5 + chance("time", run.ID, step.ID))),
		}
		rows = append(rows, row)
		return row
	}
	if step.Probe == nil {
		call(storage.CallAdd, 400_000, nil)
	} else {
		texts := retrieved(run, step)
		call(storage.CallSearch, 60_000, texts).Found = audit.FoundIn(texts, *step.Probe)
	}
	if !slices.ContainsFunc(run.Steps, func(s audit.Step) bool { return s.Day == step.Day && s.Open() }) {
		texts := held(run, step.Day)
		list := call(storage.CallList, 20_000, texts)
		list.Item, list.Complete, list.Found = "", true, audit.FoundIn(texts, run.Script.Battery.Probes...)
	}
	return rows
}
