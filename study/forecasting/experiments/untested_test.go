package experiments

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/rubric/experiment"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
)

// sentTheSame works out the experiments of arms of which these pairs, each as two ids, were sent the same.
func sentTheSame(pairs []string, arms ...arm) *Experiments {
	board := stated(arms...)
	for _, pair := range pairs {
		one, other, _ := strings.Cut(pair, " ")
		board.SameInput = append(board.SameInput, scoreboard.PairOf(one, other))
	}
	return Of(board, nil)
}

func TestAnArmThatWasSentTheSameIsNotTestedAnywhere(t *testing.T) {
	keep := func(a *arm) { a.Keep = "7d" }
	arms := []arm{
		system("s", spends(9, 9)), system("s.off", memoryOff), system("s.quiet", noSelfReport), system("s.L1", tier("L1"), spends(1, 1)),
		system("s.less", without("plans")), system("s.mixed", history(plan.ShuffledHistory)), system("s.lossy", dropped),
		system("s.brief", keep, spends(9, 9)),
	}
	var pairs []string
	for _, a := range arms[1:] {
		pairs = append(pairs, "s "+a.ID)
	}
	x := sentTheSame(pairs, arms...)
	for _, c := range x.contrasts {
		if !c.NotTested || c.Difference != nil || c.Gated || c.Credited || strings.HasSuffix(c.Reason, "since .") {
			t.Errorf("%s: %+v", pairing(c), c)
		}
	}
	if m := x.Memories; len(m) != 1 || m[0].Inert || m[0].Rank != 0 || !m[0].NotTested {
		t.Errorf("the memories are %+v", m)
	}
	if ladder := x.Tiers[0]; !ladder.NotTested || ladder.Sufficient != nil || x.Frontier != nil {
		t.Errorf("the tiers are %+v, and the frontier %+v", ladder, x.Frontier)
	}
	expect(t, x.Pareto, func(o Option) string { return o.SystemID }, "s")
	expect(t, x.PerByte, func(row PerByte) string { return string(row.NoRatio) }, "", string(experiment.NotTested), string(experiment.NotTested))
	expect(t, x.Efficiency[0].Ratios[:1], func(r Ratio) string { return string(r.NoRatio) }, string(experiment.NotTested))
	says(t, x.Ladder[0].StoppedBy, "order was not tested")
	for _, q := range Questions[:10] {
		text := strings.ToLower(fmt.Sprintf("%v", x.Answer(q)))
		if !strings.Contains(text, notTested) || strings.Contains(text, "inert") {
			t.Errorf("%s\n%s", q.Title, text)
		}
	}
}

func TestATierThatAddedNothingIsLeftOutOfTheLadder(t *testing.T) {
	x := sentTheSame([]string{"s s.L1"}, system("s", skill(0.3)), system("s.L1", tier("L1")), system("s.L0", tier("L0"), skill(0.01)))
	if ladder := x.Tiers[0]; ladder.NotTested || *ladder.Sufficient != "L1" || len(x.Frontier.Tiers) != 2 {
		t.Errorf("got %+v and %+v", ladder, x.Frontier)
	}
}
