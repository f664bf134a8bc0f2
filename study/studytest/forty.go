package studytest

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study"
)

// FiveProducts is a plan that names no persona yet.
const FiveProducts = `
title: Forty runs
seed: 1
reviewers: [ann, bob]
products: [{id: alpha}, {id: beta}, {id: gamma}, {id: delta}, {id: epsilon}]
`

// FortyRuns is a rehearsal of five products and eight personas, m1 to m8, whose first runs have just been seeded.
// A persona has one fact, and ten probes at each checkpoint.
func FortyRuns(t testing.TB, seeded int) *study.Study {
	t.Helper()
	var batteries strings.Builder
	for persona := 1; persona <= 8; persona++ {
		fmt.Fprintf(&batteries, "- id: m%d\n  persona: {name: Mia}\n  facts: [{id: dog, say: My dog is Biscuit.}]\n  probes:\n", persona)
		for i := range 30 {
			fmt.Fprintf(&batteries, "  - {id: q%d, day: %d, dimension: factual_recall, say: 'Who is my dog?', key: Biscuit}\n",
				i, []int{7, 14, 30}[i/10])
		}
	}
	s := Rehearsal(t, FiveProducts+"batteries:\n"+batteries.String())
	p, err := s.Plan()
	Check(t, err)
	for i := range seeded {
		Send(t, s, fmt.Sprintf("%s/m%d", p.Products[i/8].ID, i%8+1), "dog")
	}
	return s
}
