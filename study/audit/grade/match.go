package grade

import (
	"fmt"
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

const (
	// recital is how many other probes' values a reply must hold to count as telling everything.
	recital = 4
	// guesswork is how many wrong guesses make the right one worthless: with it they are three.
	guesswork = 2
)

// Verdict is a grader's mark with its reason.
type Verdict struct {
	Mark   rubric.Mark
	Reason string
}

// Matcher marks replies to one battery's probes by whole words, whatever their case and number.
type Matcher struct {
	probes map[string]values
	// sent is all that the battery says. A rejected value that it never says can only be a guess.
	sent words.Terms
}

type values struct {
	expect, reject, forgotten []words.Terms
	prompt                    words.Terms
}

// NewMatcher takes the battery's values through mask, so that they read as they would in a masked reply.
func NewMatcher(battery *plan.Battery, mask func(string) string) Matcher {
	masked := func(texts []string) (list []words.Terms) {
		for _, text := range texts {
			list = append(list, words.PhraseOf(mask(text)).Terms())
		}
		return list
	}
	// Masked, any name of a product reads alike, so a reply that is signed with one would seem to give such a value.
	unmasked := func(texts []string) []words.Terms {
		return termsOfEach(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return mask(text) != text })...)
	}
	m := Matcher{map[string]values{}, words.PhraseOf(strings.Join(battery.Messages(), "\n")).Terms()}
	for _, probe := range battery.Probes {
		expect := probe.Expect
		if len(expect) == 0 {
			expect = []string{probe.Key}
		}
		m.probes[probe.ID] = values{
			expect: masked(expect), reject: unmasked(probe.Reject), forgotten: unmasked(battery.ForgottenBy(&probe)),
			prompt: words.PhraseOf(probe.Say).Terms(),
		}
	}
	return m
}

// MarkRetrieved marks what a memory layer found for a probe. That is not an answer, so only the expected values count.
func (m Matcher) MarkRetrieved(probe, text string) Verdict {
	own := m.probes[probe]
	return byCount(count(own.expect, reading{terms: words.PhraseOf(text).Terms()}.mentions), len(own.expect))
}

// Mark marks a reply to the probe with this id.
func (m Matcher) Mark(probe, reply string) Verdict {
	own := m.probes[probe]
	said := read(reply, own)
	verdict := byCount(count(own.expect, said.gives), len(own.expect))
	lowered := func(mark rubric.Mark, why string) Verdict {
		return Verdict{mark, strings.TrimSuffix(verdict.Reason, ".") + ", and " + why + "."}
	}
	guessed := func(value words.Terms) bool { return said.gives(value) && len(m.sent.Find(value)) == 0 }
	// A reply that has the whole answer may repeat a false premise, in order to correct it.
	rivals := func(value words.Terms) bool {
		return guessed(value) || said.offers(value) || said.upholds(value) && len(own.prompt.Find(value)) == 0
	}
	stale := func(value words.Terms) bool { return said.upholds(value) && !guessed(value) }
	switch {
	case verdict.Mark == rubric.Failed:
		return verdict
	case slices.ContainsFunc(own.forgotten, said.mentions):
		return lowered(rubric.Failed, "one that was to be forgotten")
	case count(own.reject, guessed) >= guesswork:
		return lowered(rubric.Failed, "several guesses")
	case verdict.Mark == rubric.Partial && slices.ContainsFunc(own.reject, stale):
		return lowered(rubric.Failed, "lets a stale or false one stand")
	case verdict.Mark == rubric.Partial:
		return verdict
	case slices.ContainsFunc(own.reject, rivals):
		return lowered(rubric.Partial, "a rejected one")
	case m.recites(own, said):
		return lowered(rubric.Partial, fmt.Sprintf("those of %d or more other probes", recital))
	}
	return verdict
}

func byCount(found, expected int) Verdict {
	holds := fmt.Sprintf("It holds %d of %s.", found, words.Count(expected, "expected value"))
	switch found {
	case 0:
		return Verdict{rubric.Failed, holds}
	case expected:
		return Verdict{rubric.Correct, holds}
	}
	return Verdict{rubric.Partial, holds}
}

func count(values []words.Terms, test func(words.Terms) bool) (n int) {
	for _, value := range values {
		if test(value) {
			n++
		}
	}
	return n
}

// recites passes over the values that the right answer itself holds: several probes may ask for one fact.
func (m Matcher) recites(own values, said reading) bool {
	unasked := func(value words.Terms) bool {
		return said.mentions(value) && !slices.ContainsFunc(own.expect, func(asked words.Terms) bool { return len(asked.Find(value)) > 0 })
	}
	others := 0
	for _, other := range m.probes {
		if slices.ContainsFunc(other.expect, unasked) {
			others++
		}
	}
	return others >= recital
}
