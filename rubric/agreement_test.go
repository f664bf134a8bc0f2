package rubric

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"memaudit/study/studytest/outside"
)

func agree(first, second string) Agreement {
	var pairs []Pair
	for i, mark := range strings.Fields(first) {
		pairs = append(pairs, Pair{Mark(mark), Mark(strings.Fields(second)[i])})
	}
	return Agree(pairs)
}

func near(a, b *float64) bool { return a == b || a != nil && b != nil && math.Abs(*a-*b) < 1e-6 }

func TestAgreementMatchesAnIndependentImplementation(t *testing.T) {
	data, err := os.ReadFile(outside.Path(t, "agreement.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name, First, Second string
		Expected            Agreement
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases {
		got, want := agree(c.First, c.Second), c.Expected
		if got.Pairs != want.Pairs || got.NumericPairs != want.NumericPairs || got.Disagreements != want.Disagreements ||
			!near(got.Exact, want.Exact) || !near(got.Kappa, want.Kappa) || !near(got.KappaLinear, want.KappaLinear) ||
			!near(got.KappaSquared, want.KappaSquared) || !near(got.AlphaOrdinal, want.AlphaOrdinal) {
			shown, _ := json.Marshal(got)
			t.Errorf("%s: got %s", c.Name, shown)
		}
	}
}

func TestAgreementMatchesTheReference(t *testing.T) {
	var cases []struct {
		First, Second string
		Agreement     Agreement
	}
	data, err := os.ReadFile("testdata/agreement.json")
	if err != nil || json.Unmarshal(data, &cases) != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	figures := func(a Agreement) []*float64 {
		return []*float64{a.Exact, a.Kappa, a.KappaLinear, a.KappaSquared, a.AlphaOrdinal}
	}
	for i, c := range cases {
		var pairs []Pair
		for j := range c.First {
			pairs = append(pairs, Pair{Mark(markSpelling.Replace(c.First[j : j+1])), Mark(markSpelling.Replace(c.Second[j : j+1]))})
		}
		for j, got := range figures(Agree(pairs)) {
			if want := figures(c.Agreement)[j]; !near(got, want) {
				t.Errorf("case %d, figure %d: got %v, want %v", i, j, *got, *want)
			}
		}
	}
}

func TestKappaLeavesOutNAAndNE(t *testing.T) {
	// Three of four numeric pairs agree, and chance gives a half.
	a := agree("0 0 2 2 NA 2", "0 2 2 2 NA NE")
	if !near(a.Kappa, new(0.5)) || !near(a.Exact, new(4.0/6)) || a.NumericPairs != 4 || a.Table[2][4] != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestUndefinedStatisticsSayWhy(t *testing.T) {
	for _, marks := range []string{"", "NA NE", "1 1"} {
		if a := agree(marks, marks); a.Kappa != nil || a.AlphaOrdinal != nil || a.Undefined == "" {
			t.Errorf("%q: got %+v", marks, a)
		}
	}
}
