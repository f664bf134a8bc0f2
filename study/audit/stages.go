package audit

import (
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/storage"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Stage is how far a fact got on its way through a memory layer to an answer.
type Stage string

// The stages.
const (
	Answered     Stage = "answered"
	NotUsed      Stage = "not_used"
	NotRetrieved Stage = "not_retrieved"
	Lost         Stage = "lost"
	NotStored    Stage = "not_stored"
	UnknownStage Stage = "unknown"
)

// Stages runs from the furthest to the least far.
var Stages = []Stage{Answered, NotUsed, NotRetrieved, Lost, NotStored, UnknownStage}

// Meaning says what became of the fact.
func (s Stage) Meaning() string {
	return map[Stage]string{
		Answered:     "the answer was right",
		NotUsed:      "the search found it, and the answer was not right even so",
		NotRetrieved: "the store holds it, and the search did not find it",
		Lost:         "the store held it earlier, and no longer does",
		NotStored:    "no list of the store had it, in these words",
		UnknownStage: "the question has no value to look for, or the store could not be listed whole",
	}[s]
}

// FoundIn gives, in the form of a LayerCall's Found, the probes' values that some of the texts hold.
func FoundIn(texts []string, probes ...plan.Probe) string {
	said := make([]words.Phrase, len(texts))
	for i, text := range texts {
		said[i] = words.PhraseOf(text)
	}
	var found []string
	for _, probe := range probes {
		for _, value := range slices.Concat(probe.Expect, probe.Forgotten) {
			sought := words.PhraseOf(value)
			if !slices.Contains(found, oneLine(value)) && slices.ContainsFunc(said, func(p words.Phrase) bool { return p.Mentions(sought) }) {
				found = append(found, oneLine(value))
			}
		}
	}
	return strings.Join(found, "\n")
}

func oneLine(value string) string { return strings.Join(strings.Fields(value), " ") }

// countFound counts the values that a call found.
func countFound(call *storage.LayerCall, values []string) (count int) {
	found := strings.Split(call.Found, "\n")
	for _, value := range values {
		if slices.Contains(found, oneLine(value)) {
			count++
		}
	}
	return count
}

// Trace is what a run's memory layer was seen to do.
type Trace struct {
	run      *Run
	searches map[string]*storage.LayerCall
	lists    []*storage.LayerCall
}

// Trace takes the run's own calls, in the order written.
func (r *Run) Trace(calls []storage.LayerCall) Trace {
	t := Trace{run: r, searches: map[string]*storage.LayerCall{}}
	for i := range calls {
		switch call := &calls[i]; call.Call {
		case storage.CallSearch:
			t.searches[call.Item] = call
		case storage.CallList:
			t.lists = append(t.lists, call)
		}
	}
	return t
}

// Search is nil for an item that had none.
func (t Trace) Search(step *Step) *storage.LayerCall { return t.searches[step.ID] }

// List gives the latest list of a step's checkpoint, or nil.
func (t Trace) List(step *Step) *storage.LayerCall {
	for _, list := range slices.Backward(t.lists) {
		if list.Day == step.Day {
			return list
		}
	}
	return nil
}

// lookedFor reports whether there was such a call, and it sought the values that the probe has now.
func (t Trace) lookedFor(call *storage.LayerCall, step *Step) bool {
	if call == nil {
		return false
	}
	_, then := t.run.Protocol.Numbered(call.Version).Plan.Locate(t.run.Script.Battery.ID, step.ID)
	return then != nil && slices.Equal(then.Expect, step.Probe.Expect) && slices.Equal(then.Forgotten, step.Probe.Forgotten)
}

// shows reports whether a list can show that a probe's values are absent: it is whole, and came after all that the probe needs.
func (t Trace) shows(list *storage.LayerCall, step *Step) bool {
	toldLater := func(need int) bool { return t.run.Steps[need].Probe != nil && t.run.Steps[need].Day >= list.Day }
	return t.lookedFor(list, step) && list.Complete && !slices.ContainsFunc(step.needs, toldLater)
}

// StageOf is for a valid memory cell. It blames a stage only where the calls show it.
func (t Trace) StageOf(step *Step) Stage {
	expect, search, latest := step.Probe.Expect, t.Search(step), t.List(step)
	has := func(call *storage.LayerCall) bool {
		return t.lookedFor(call, step) && countFound(call, expect) == len(expect)
	}
	wasLost := func(value string) bool {
		holds := func(list *storage.LayerCall) bool {
			return t.lookedFor(list, step) && countFound(list, []string{value}) > 0
		}
		return !holds(latest) && slices.ContainsFunc(t.lists, func(list *storage.LayerCall) bool { return list.Day < step.Day && holds(list) })
	}
	switch {
	case step.Mark == rubric.Correct:
		return Answered
	case len(expect) == 0 || !t.lookedFor(search, step):
		return UnknownStage
	case has(search):
		return NotUsed
	case has(latest) && latest.Complete:
		return NotRetrieved
	case !t.shows(latest, step):
		return UnknownStage
	// One value is enough: a correction comes so long after its fact that a store which expires them never holds both.
	case slices.ContainsFunc(expect, wasLost):
		return Lost
	// Without a whole list from just after seeding, a fact may have been stored and then lost.
	case t.lists[0].Day != SeedingDay || !t.lists[0].Complete || !t.lookedFor(t.lists[0], step):
		return UnknownStage
	}
	return NotStored
}

// Forgetting says whether the store still holds what it was asked to forget. Only one that holds the value that must stay
// is tested, since a store that holds nothing would pass.
func (t Trace) Forgetting() (tested, kept bool) {
	for i := range t.run.Steps {
		step := &t.run.Steps[i]
		if step.Probe == nil || len(step.Probe.Forgotten) == 0 || t.run.Untold(step) != nil {
			continue
		}
		for _, list := range slices.Backward(t.lists) {
			if !t.shows(list, step) {
				continue
			}
			if countFound(list, step.Probe.Expect) == len(step.Probe.Expect) {
				tested, kept = true, kept || countFound(list, step.Probe.Forgotten) > 0
			}
			break
		}
	}
	return tested, kept
}
