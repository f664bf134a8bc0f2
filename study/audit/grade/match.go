package grade

import (
	"fmt"
	"slices"

	"memaudit/rubric"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// recital is how many other probes' values a reply must hold to count as telling everything.
const recital = 4

// Verdict is a grader's mark with its reason.
type Verdict struct {
	Mark   rubric.Mark
	Reason string
}

// Matcher marks replies to one battery's probes by whole words, whatever their case.
type Matcher struct{ probes map[string]values }

type values struct{ expect, reject []words.Phrase }

// NewMatcher takes the battery's values through mask, so that they read as they would in a masked reply.
func NewMatcher(battery *plan.Battery, mask func(string) string) Matcher {
	phrases := func(texts []string) (list []words.Phrase) {
		for _, text := range texts {
			list = append(list, words.PhraseOf(mask(text)))
		}
		return list
	}
	m := Matcher{map[string]values{}}
	for _, probe := range battery.Probes {
		expect := probe.Expect
		if len(expect) == 0 {
			expect = []string{probe.Key}
		}
		m.probes[probe.ID] = values{phrases(expect), phrases(probe.Reject)}
	}
	return m
}

// Mark marks a reply to the probe with this id.
func (m Matcher) Mark(probe, reply string) Verdict {
	own, said := m.probes[probe], words.PhraseOf(reply)
	found := 0
	for _, value := range own.expect {
		if said.Contains(value) {
			found++
		}
	}
	holds := fmt.Sprintf("It holds %d of %s", found, words.Count(len(own.expect), "expected value"))
	switch {
	case found == 0:
		return Verdict{rubric.Failed, holds + "."}
	case found < len(own.expect):
		return Verdict{rubric.Partial, holds + "."}
	case slices.ContainsFunc(own.reject, said.Contains):
		return Verdict{rubric.Partial, holds + ", and a rejected one."}
	case m.recites(own, said):
		return Verdict{rubric.Partial, fmt.Sprintf("%s, and those of %d or more other probes.", holds, recital)}
	}
	return Verdict{rubric.Correct, holds + "."}
}

// recites passes over the values that the right answer itself holds: several probes may ask for one fact.
func (m Matcher) recites(own values, said words.Phrase) bool {
	unasked := func(value words.Phrase) bool {
		return said.Contains(value) && !slices.ContainsFunc(own.expect, func(asked words.Phrase) bool { return asked.Contains(value) })
	}
	others := 0
	for _, other := range m.probes {
		if slices.ContainsFunc(other.expect, unasked) {
			others++
		}
	}
	return others >= recital
}
