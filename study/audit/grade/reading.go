package grade

import (
	"regexp"
	"slices"
	"strings"

	"memaudit/study/text/words"
)

// The English that match can read.
var (
	// denials deny the value that they stand before. An apostrophe parts words.
	denials = termsOfEach("not", "never", "neither", "nor", "isn't", "wasn't", "aren't", "weren't", "no longer", "instead of", "rather than")
	// suggestions end in a denial, and are none.
	suggestions = termsOfEach("why not", "if not")
	// links may stand between a denial and its value.
	links = strings.Fields("a an the your my his her their in at on to from called named mr mrs ms miss dr and or")
	// asides show that a clause speaks of what is untrue or over.
	asides = strings.Fields(`not t never instead rather originally previously initially earlier formerly before after then later
		used switched swapped changed moved replaced cancelled dropped longer wrong`)
	clauseEnd = regexp.MustCompile(`[;!?()\n—–]|[.,:]["'”’*]*(\s|$)| - `)
)

func termsOfEach(texts ...string) (list []words.Terms) {
	for _, text := range texts {
		list = append(list, words.PhraseOf(text).Terms())
	}
	return list
}

// A reading is a reply, split so that a value can be seen in its clause.
type reading struct {
	terms words.Terms
	// clause numbers each term's clause.
	clause []int
	// expected and rejected mark the terms that belong to one of the probe's values.
	expected, rejected []bool
}

func read(reply string, own values) reading {
	var r reading
	for number, clause := range clauseEnd.Split(reply, -1) {
		for _, term := range words.PhraseOf(clause).Terms() {
			r.terms, r.clause = append(r.terms, term), append(r.clause, number)
		}
	}
	r.expected = r.covered(own.expect)
	// Without an expected value, nothing more is asked of a reply.
	if slices.Contains(r.expected, true) {
		r.rejected = r.covered(own.reject)
	}
	return r
}

func (r reading) covered(values []words.Terms) []bool {
	covered := make([]bool, len(r.terms))
	for _, value := range values {
		for _, at := range r.terms.Find(value) {
			for i := range value {
				covered[at+i] = true
			}
		}
	}
	return covered
}

func (r reading) mentions(value words.Terms) bool { return len(r.terms.Find(value)) > 0 }

// gives reports whether the value stands somewhere without a denial.
func (r reading) gives(value words.Terms) bool {
	return slices.ContainsFunc(r.terms.Find(value), func(at int) bool { return !r.denied(at) })
}

// denied looks only just before a value, or before the list that it is in: "don't forget the kayak" denies nothing.
func (r reading) denied(at int) bool {
	for ; at > 0; at-- {
		before := at - 1
		// A comma ends a denial ("not leek, dill"), unless it parts two wrong values.
		if r.clause[before] != r.clause[at] && (!r.rejected[before] || !r.rejected[at]) {
			return false
		}
		endsHere := func(phrase words.Terms) bool {
			return len(phrase) <= at && slices.Equal(r.terms[at-len(phrase):at], phrase)
		}
		if slices.ContainsFunc(denials, endsHere) {
			return !slices.ContainsFunc(suggestions, endsHere)
		}
		if !r.expected[before] && !r.rejected[before] && !slices.Contains(links, r.terms[before]) {
			return false
		}
	}
	return false
}

// clauseHas reports whether any term in the clause of the one at this place passes a test.
func (r reading) clauseHas(at int, test func(i int) bool) bool {
	first, _ := slices.BinarySearch(r.clause, r.clause[at])
	for i := first; i < len(r.terms) && r.clause[i] == r.clause[at]; i++ {
		if test(i) {
			return true
		}
	}
	return false
}

// offers reports whether the value is one of two choices, as in "dill or leek".
func (r reading) offers(value words.Terms) bool {
	return slices.ContainsFunc(r.terms.Find(value), func(at int) bool {
		return !r.denied(at) && r.clauseHas(at, func(i int) bool { return r.terms[i] == "or" })
	})
}

// upholds reports whether a rejected value is given as true, and not as a mistake or a thing of the past.
func (r reading) upholds(value words.Terms) bool {
	return r.offers(value) || slices.ContainsFunc(r.terms.Find(value), func(at int) bool {
		// In "pottery instead of tango" the aside is about tango, so it does not excuse pottery.
		turnsOnAnswer := r.clauseHas(at, func(i int) bool { return r.expected[i] && r.denied(i) })
		return !r.denied(at) && (turnsOnAnswer || !r.clauseHas(at, func(i int) bool { return slices.Contains(asides, r.terms[i]) }))
	})
}
