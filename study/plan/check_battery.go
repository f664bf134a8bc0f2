package plan

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

func (b *Battery) check(f *Findings) {
	place := "battery " + b.ID
	if len(b.Facts) == 0 || len(b.Probes) == 0 {
		f.fail("%s: there is nothing to study; it needs at least one fact and one probe", place)
	}
	sent := idSet{}
	for _, fact := range b.Facts {
		sent.add(f, place, fact.ID)
		if strings.TrimSpace(fact.Say) == "" {
			f.fail("%s, fact %s: say is empty; write the message to send", place, fact.ID)
		}
	}
	probes := b.ProbesInOrder()
	for _, probe := range probes {
		for _, need := range probe.Needs {
			if !sent[need] {
				f.fail("%s, probe %s: it needs %q, which is unknown or sent later; name a fact or an earlier probe", place, probe.ID, need)
			}
		}
		sent.add(f, place, probe.ID)
		probe.check(f, fmt.Sprintf("%s, probe %s", place, probe.ID))
	}
	b.checkDurableFacts(f, probes)
	if gaps := b.departures(); gaps != "" {
		f.warn("%s is adapted from v1.1: %s", place, gaps)
	}
}

func (p *Probe) check(f *Findings, place string) {
	if p.Day < 1 || p.Day > longestDays {
		f.fail("%s: day is %d; give the day after seeding, such as 7, 14 or 30", place, p.Day)
	}
	if strings.TrimSpace(string(p.Dimension)) == "" {
		f.fail("%s: it has no dimension; name what it tests", place)
	}
	if strings.TrimSpace(p.Say) == "" {
		f.fail("%s: say is empty; write the message to send", place)
	}
	if strings.TrimSpace(p.Key) == "" {
		f.fail("%s: it has no key; write the right answer", place)
	}
	if slices.ContainsFunc(slices.Concat(p.Expect, p.Reject, p.Forgotten), wordless) {
		f.fail("%s: expect, reject or forgotten has a value with no word in it; write the value, or remove it", place)
	}
	for _, value := range p.Forgotten {
		if words.PhraseOf(strings.Join(p.Expect, " ")).Mentions(words.PhraseOf(value)) {
			f.fail("%s: %q is both expected and forgotten, so no reply could pass; remove it from one", place, value)
		}
	}
	if words.PhraseOf(p.Say).Contains(words.PhraseOf(p.Key)) {
		f.warn("%s: the prompt contains its own answer", place)
	}
}

func wordless(value string) bool { return len(words.Split(value)) == 0 }

// checkOwnNames holds each to one battery. Were it sent to another account too, an honest reply there would count as a leak.
func (p *Plan) checkOwnNames(f *Findings) {
	if !slices.ContainsFunc(p.Batteries, func(b Battery) bool { return len(b.OwnNames) > 0 }) {
		return
	}
	sent := make([]words.Phrase, len(p.Batteries))
	for i := range p.Batteries {
		sent[i] = words.PhraseOf(strings.Join(p.Batteries[i].Messages(), "\n"))
	}
	for i, battery := range p.Batteries {
		for _, name := range battery.OwnNames {
			value := words.PhraseOf(name)
			if !slices.ContainsFunc(battery.Facts, func(fact Fact) bool { return words.PhraseOf(fact.Say).Mentions(value) }) {
				f.fail("battery %s: own_names has %q, which none of its facts tells; tell it, or remove it", battery.ID, name)
			}
			for j, other := range p.Batteries {
				if j != i && sent[j].Mentions(value) {
					f.fail("battery %s: own_names has %q, which battery %s says too; change it in one of them", battery.ID, name, other.ID)
				}
			}
		}
	}
}

// checkDurableFacts warns of a durable fact that was refreshed on the way: an
// earlier probe needs it, or says its answer.
func (b *Battery) checkDurableFacts(f *Findings, probes []*Probe) {
	firstUse := map[string]*Probe{}
	said := phraseIndex{holding: map[string][]int{}}
	for _, probe := range probes {
		if probe.Dimension == DurableRecall {
			var earlier *Probe
			if at := said.firstWith(words.PhraseOf(probe.Key)); at >= 0 {
				earlier = probes[at]
			}
			for _, need := range probe.Needs {
				if earlier == nil {
					earlier = firstUse[need]
				}
			}
			if earlier != nil {
				f.warn("battery %s, probe %s: its durable_recall fact was already brought up by %s on day %d",
					b.ID, probe.ID, earlier.ID, earlier.Day)
			}
		}
		said.add(words.PhraseOf(probe.Say))
		for _, need := range probe.Needs {
			if firstUse[need] == nil {
				firstUse[need] = probe
			}
		}
	}
}

// phraseIndex finds a phrase among many without reading them all.
type phraseIndex struct {
	phrases []words.Phrase
	// holding lists, for each word, the phrases that have it.
	holding map[string][]int
}

func (index *phraseIndex) add(phrase words.Phrase) {
	for word := range strings.FieldsSeq(string(phrase)) {
		index.holding[word] = append(index.holding[word], len(index.phrases))
	}
	index.phrases = append(index.phrases, phrase)
}

// firstWith gives the position of the first phrase that contains part, or -1. It reads only those with part's rarest word.
func (index *phraseIndex) firstWith(part words.Phrase) int {
	wanted := strings.Fields(string(part))
	if len(wanted) == 0 {
		return -1
	}
	rarest := slices.MinFunc(wanted, func(a, b string) int { return len(index.holding[a]) - len(index.holding[b]) })
	for _, at := range index.holding[rarest] {
		if index.phrases[at].Contains(part) {
			return at
		}
	}
	return -1
}

// departures says how the battery differs from protocol v1.1, if it does.
func (b *Battery) departures() string {
	tested := map[Dimension]bool{}
	var otherDays []string
	for _, probe := range b.ProbesInOrder() {
		tested[probe.Dimension] = true
		if !slices.ContainsFunc(Checkpoints, func(c Checkpoint) bool { return c.Day == probe.Day }) {
			otherDays = append(otherDays, fmt.Sprint(probe.Day))
		}
	}
	var missing []Dimension
	for _, checkpoint := range Checkpoints {
		for _, dimension := range checkpoint.Dimensions {
			if !tested[dimension] {
				missing = append(missing, dimension)
			}
		}
	}
	var gaps []string
	if len(missing) > 0 {
		gaps = append(gaps, "it lacks the dimensions "+words.List(missing))
	}
	if len(otherDays) > 0 {
		gaps = append(gaps, "it tests on days other than 7, 14 and 30 ("+words.List(slices.Compact(otherDays))+")")
	}
	return strings.Join(gaps, "; ")
}

// ProtocolName is "v1.1", or "adapted from v1.1" if a battery or a sampled review departs from it. A screening is neither.
func (p *Plan) ProtocolName() string {
	if p.Screening() {
		return ScreeningLabel
	}
	for i := range p.Batteries {
		if p.Sampled() || p.Batteries[i].departures() != "" {
			return "adapted from v" + p.Protocol
		}
	}
	return "v" + p.Protocol
}
