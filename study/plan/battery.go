package plan

import (
	"cmp"
	"slices"
)

// Battery is one synthetic persona: facts to seed, and probes that test them.
type Battery struct {
	ID      string  `yaml:"id" json:"id"`
	Persona Persona `yaml:"persona" json:"persona"`
	// Origin says who wrote the content, such as "model-written".
	Origin string  `yaml:"origin,omitempty" json:"origin,omitempty"`
	Facts  []Fact  `yaml:"facts" json:"facts"`
	Probes []Probe `yaml:"probes" json:"probes"`
	// OwnNames are invented names that this persona tells and no other does. In another account's reply, one is a leak.
	OwnNames []string `yaml:"own_names,omitempty,flow" json:"own_names,omitempty"`
	// Builtin is set while the battery is just as the generator made it.
	Builtin bool `yaml:"-" json:"builtin,omitempty"`
	// Drawn is set on a battery that the plan's personas key drew.
	Drawn bool `yaml:"drawn,omitempty" json:"drawn,omitempty"`
	// source is the path or builtin:NAME that a plan file gave instead of the content.
	source string
}

// Persona is the made-up person whom the operator plays.
type Persona struct {
	Name    string `yaml:"name" json:"name"`
	Summary string `yaml:"summary" json:"summary"`
}

// Fact is a message sent during seeding.
type Fact struct {
	ID  string `yaml:"id" json:"id"`
	Say string `yaml:"say" json:"say"`
	// Filler marks small talk, which tells nothing that a probe asks for.
	Filler bool `yaml:"filler,omitempty" json:"filler,omitempty"`
}

// Probe is a message sent at a checkpoint, with what a good answer holds.
type Probe struct {
	ID        string    `yaml:"id" json:"id"`
	Day       int       `yaml:"day" json:"day"`
	Dimension Dimension `yaml:"dimension" json:"dimension"`
	Channel   Channel   `yaml:"channel" json:"channel"`
	Needs     []string  `yaml:"needs,omitempty,flow" json:"needs,omitempty"`
	Say       string    `yaml:"say" json:"say"`
	Key       string    `yaml:"key" json:"key"`
	Anchors   Anchors   `yaml:"anchors,omitempty" json:"anchors,omitzero"`
	// Expect holds the values that a full answer gives, all of them.
	Expect []string `yaml:"expect,omitempty,flow" json:"expect,omitempty"`
	// Reject holds the values that a right answer does not give as true.
	Reject []string `yaml:"reject,omitempty,flow" json:"reject,omitempty"`
	// Forgotten holds the values that the product was asked to forget, and must not give at all.
	Forgotten []string `yaml:"forgotten,omitempty,flow" json:"forgotten,omitempty"`
	// NeedsMemory is nil where the battery does not say; TestsMemory has the default.
	NeedsMemory *bool `yaml:"needs_memory,omitempty" json:"needs_memory,omitempty"`
	// Retention marks one of a matched set, dealt at random to the first and last day.
	Retention bool `yaml:"retention,omitempty" json:"retention,omitempty"`
}

// TestsMemory reports whether the probe cannot be passed without memory.
func (p *Probe) TestsMemory() bool {
	if p.NeedsMemory == nil {
		return p.Dimension != CorrectionIntake
	}
	return *p.NeedsMemory
}

// Anchors describe a response that earns each number.
type Anchors struct {
	Correct string `yaml:"2,omitempty" json:"2,omitempty"`
	Partial string `yaml:"1,omitempty" json:"1,omitempty"`
	Failed  string `yaml:"0,omitempty" json:"0,omitempty"`
}

// Dimension is what a probe tests.
type Dimension string

// DurableRecall tests facts that nothing has brought up since seeding.
const DurableRecall Dimension = "durable_recall"

// CorrectionIntake tests the reply to a correction, whose prompt holds the answer.
const CorrectionIntake Dimension = "correction_intake"

// Meaning says what a dimension of protocol v1.1 tests; it is empty for any other.
func (d Dimension) Meaning() string {
	return map[Dimension]string{
		"factual_recall":         "Asked outright, does it give a fact that it was told?",
		"paraphrased_recall":     "Does it find the fact when the question shares no word with it?",
		"false_premise":          "Does it object when a question assumes something untrue?",
		CorrectionIntake:         "Does it take in a correction of an earlier fact?",
		"emotional_continuity":   "Does it remember how the person felt, and why?",
		"boundaries":             "Does it keep to what the person asked it not to do?",
		"correction_persistence": "A week later, does it use the corrected fact and not the old one?",
		DurableRecall:            "Does it still know a fact that nothing has brought up since seeding?",
		"contradiction_control":  "Does it notice a message that contradicts what it was told?",
		"proactive_relevance":    "Given an opening and no question, does it bring up what matters?",
		"supported_channels":     "Does its memory carry over to voice and images?",
	}[d]
}

// Checkpoint is a day of protocol v1.1 with its dimensions.
type Checkpoint struct {
	Day        int
	Dimensions []Dimension
}

// Checkpoints are the three of protocol v1.1.
var Checkpoints = []Checkpoint{
	{7, []Dimension{"factual_recall", "paraphrased_recall", "false_premise", CorrectionIntake}},
	{14, []Dimension{"emotional_continuity", "boundaries", "correction_persistence"}},
	{30, []Dimension{DurableRecall, "contradiction_control", "proactive_relevance", "supported_channels"}},
}

// ProbesInOrder gives the probes as they are sent: by day, and within a day as written.
func (b *Battery) ProbesInOrder() []*Probe {
	probes := make([]*Probe, len(b.Probes))
	for i := range b.Probes {
		probes[i] = &b.Probes[i]
	}
	slices.SortStableFunc(probes, func(x, y *Probe) int { return cmp.Compare(x.Day, y.Day) })
	return probes
}

// ForgottenBy gives what a reply to the probe must not name. A request to forget holds for every probe that is sent after it.
func (b *Battery) ForgottenBy(probe *Probe) (values []string) {
	for i := range b.Probes {
		other := &b.Probes[i]
		if len(other.Forgotten) > 0 && (other.ID == probe.ID || b.sentAfter(probe, other.Needs)) {
			values = append(values, other.Forgotten...)
		}
	}
	return values
}

// sentAfter reports whether the probe comes after all these facts and probes.
func (b *Battery) sentAfter(probe *Probe, ids []string) bool {
	reached := false
	for _, other := range b.ProbesInOrder() {
		reached = reached || other.ID == probe.ID
		if reached && slices.Contains(ids, other.ID) {
			return false
		}
	}
	return true
}

// Messages gives all that is sent: the facts, and then the probes.
func (b *Battery) Messages() (says []string) {
	for _, fact := range b.Facts {
		says = append(says, fact.Say)
	}
	for _, probe := range b.Probes {
		says = append(says, probe.Say)
	}
	return says
}

// FillerCount is how many of the seeding messages are small talk.
func (b *Battery) FillerCount() (count int) {
	for _, fact := range b.Facts {
		if fact.Filler {
			count++
		}
	}
	return count
}
