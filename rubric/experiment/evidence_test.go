package experiment

import (
	"slices"
	"testing"

	"memaudit/rubric/forecast"
)

func TestSufficient(t *testing.T) {
	arm := func(verdict forecast.Verdict, bits float64) *forecast.SystemResult {
		return &forecast.SystemResult{Verdict: verdict, Scores: forecast.Scores{SkillVsR2: &forecast.Estimate{Bits: bits}}}
	}
	generic, leak := arm(forecast.NotTargetSpecific, 0.05), arm(forecast.LeakSuspected, 0.9)
	arms := []*forecast.SystemResult{
		generic, arm(forecast.TargetSpecific, 0.03), arm(forecast.TargetSpecific, 0.045), arm(forecast.TargetSpecific, 0.05), leak,
	}
	if i, ok := Sufficient(arms, NearBest); i != 2 || !ok {
		t.Errorf("got %d, %v; want the lowest gated arm near the best gated one", i, ok)
	}
	if i, ok := Sufficient([]*forecast.SystemResult{generic, leak}, NearBest); ok {
		t.Errorf("arm %d suffices without passing", i)
	}
}

func TestEfficiency(t *testing.T) {
	if ratio, why := Efficiency(new(0.5), new(3.0), new(1.0)); why != "" || *ratio != 0.25 {
		t.Errorf("got %v, %q", ratio, why)
	}
	for i, c := range []struct {
		gain, cost, base *float64
		want             NoRatio
	}{
		{nil, new(3.0), new(1.0), NotGated},
		{new(0.5), nil, new(1.0), CostMissing},
		{new(0.5), new(1.0), nil, CostMissing},
		{new(0.5), new(1.0), new(1.0), CostZero},
		{new(0.5), new(1.0), new(2.0), CostZero},
		{new(0.5), new(5e-324), new(0.0), CostZero},
	} {
		if ratio, why := Efficiency(c.gain, c.cost, c.base); ratio != nil || why != c.want {
			t.Errorf("case %d: got %v, %q; want %q", i, ratio, why, c.want)
		}
	}
}

func TestPareto(t *testing.T) {
	got := Pareto([]Option{
		{2, []*float64{new(1.0), nil}},
		{2, []*float64{new(1.0), nil}},      // an equal
		{2, []*float64{new(2.0), nil}},      // dearer
		{1, []*float64{new(1.0), nil}},      // weaker
		{3, []*float64{new(5.0), nil}},      // dearer but stronger
		{1, []*float64{new(9.0), new(1.0)}}, // incomparable
	})
	if want := []bool{true, true, false, false, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFrontierOf(t *testing.T) {
	for want, c := range map[Axis]struct {
		grid [][]*float64
		best []int
	}{
		Evidence: {[][]*float64{{new(0.01), new(0.05)}, {new(0.0), new(0.06)}}, []int{0, 1}},
		Model:    {[][]*float64{{new(0.0), new(0.01), nil}, {new(0.05), new(0.06), nil}}, []int{1, 1, -1}},
		Neither:  {[][]*float64{{new(0.02), new(0.021)}, {new(0.022), nil}}, []int{1, 0}},
		Unknown:  {[][]*float64{{new(0.0), new(0.05)}}, []int{0, 0}},
	} {
		if got := FrontierOf(c.grid); got.Limit != want || !slices.Equal(got.Best, c.best) {
			t.Errorf("got %+v, want %s and %v", got, want, c.best)
		}
	}
}

func TestWhatIsNotKnownDecidesNothing(t *testing.T) {
	unproven := &forecast.SystemResult{Verdict: forecast.BeatsRoutine, Scores: forecast.Scores{SkillVsR2: &forecast.Estimate{Bits: 1}}}
	if Gated(unproven) != nil {
		t.Error("beating routine alone is gated skill")
	}
	if skill := Gated(&forecast.SystemResult{Verdict: forecast.TargetSpecific}); skill != nil {
		t.Errorf("gated a skill of %v that was never measured", *skill)
	}
	if got := Pareto([]Option{{1, []*float64{nil}}, {2, []*float64{new(1.0)}}}); !slices.Equal(got, []bool{true, true}) {
		t.Errorf("an undeclared burden was compared: %v", got)
	}
	if got := FrontierOf([][]*float64{{new(0.0)}, {new(0.5)}}); got.Limit != Unknown {
		t.Errorf("a grid of one tier is limited by %s", got.Limit)
	}
}
