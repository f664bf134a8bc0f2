package experiments

import (
	"fmt"
	"testing"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/plan"
)

func TestMemoriesAreRankedWithinEachSystemAndInertOnlyWhenRuledOut(t *testing.T) {
	x := of(system("b"), system("b.1", without("pets")), system("a", model("small")),
		system("a.1", model("small"), without("pets")), system("a.2", model("small"), without("plans")),
		system("a.3", model("small"), without("moods")), system("a.4", model("small"), without("unscored")))
	unproven := &forecast.Estimate{Bits: 0.02, Lo: new(-0.01), Hi: new(0.05)}
	for i, difference := range []*forecast.Estimate{around(0.5), around(0), around(0.3), unproven} {
		x.contrasts[i].Difference = difference
	}
	x.Memories = x.memories()
	expect(t, x.Memories, func(m Memory) string { return fmt.Sprintf("%s %d %s %v", m.On, m.Rank, m.Memory, m.Inert) },
		"a 1 plans false", "a 2 moods false", "a 3 pets true", "b 1 pets false")
	says(t, text(x.memoriesAnswer()), "What b loses")
}

func TestTheLowestGatedTierNearTheBestSuffices(t *testing.T) {
	describe := func(ladder TierLadder) (s string) {
		for _, step := range ladder.Steps {
			s += string(step.Tier) + " "
		}
		if ladder.Sufficient == nil {
			return s + "none"
		}
		return s + "suffices: " + string(*ladder.Sufficient)
	}
	expect(t, of(system("a"), system("a.L1", tier("L1"), skill(0.095)), system("a.L0", tier("L0"), ungated),
		system("a.off", memoryOff), system("other.L3", tier("L3"))).Tiers, describe, "L0 L1 L2 suffices: L1")
	x := of(system("a", ungated), system("a.L0", tier("L0"), ungated))
	expect(t, x.Tiers, describe, "L0 L2 none")
	says(t, text(x.tierAnswer()), "none passes")
}

func TestTheGridHoldsArmsThatDifferOnlyInModelAndTier(t *testing.T) {
	x := of(system("off", memoryOff, skill(0.9)), system("a", skill(0.2)), system("twin", skill(0.7)),
		system("a.L0", tier("L0"), skill(0.18)),
		system("b", model("small"), skill(0.05)), system("b.L0", model("small"), tier("L0"), skill(0.04)),
		system("unscored", model("tiny"), func(a *arm) { a.result.SkillVsR2 = nil }), system("last", dropped))
	expect(t, x.Frontier.Envelope, func(s *Skill) string { return s.SystemID }, "a.L0", "a")
	says(t, fmt.Sprint(x.Frontier.Models, x.Frontier.Tiers), "[large small] [L0 L2]")
	says(t, text(x.frontierAnswer()), "The model limits skill")
	says(t, text(of(system("a"), system("a.L0", tier("L0"))).frontierAnswer()), "It takes two models")
}

func TestTheParetoSetHoldsGatedOptionsThatNothingBeats(t *testing.T) {
	near, far := hosted(plan.Places[0]), hosted(plan.Places[1])
	x := of(system("cheap", spends(1, 1), near), system("dear", spends(2, 1), near), system("exposed", spends(1, 1), far),
		system("strong", spends(9, 9), far, skill(0.3)), system("ungated", spends(0, 0), near, ungated),
		system("silent"), system("private", near), system("costed", spends(5, 5)))
	expect(t, x.Pareto, func(o Option) string { return fmt.Sprint(o.SystemID, " ", o.Optimal) },
		"cheap true", "dear false", "exposed false", "strong true", "private true", "costed true")
}

func ratioText(r Ratio) string {
	if r.BitsPerUnit == nil {
		return string(r.NoRatio)
	}
	return fmt.Sprintf("%.3f", *r.BitsPerUnit)
}

func TestOnlyGatedSkillIsDividedByACost(t *testing.T) {
	x := of(system("a", spends(30, 4)), system("a.off", memoryOff, spends(10, 2), ungated), system("a.d", dropped),
		system("a.L0", tier("L0")), system("b", model("small")), system("b.off", model("small"), memoryOff, spends(1, 1)))
	expect(t, x.PerByte, func(row PerByte) string { return ratioText(row.Ratio) },
		"0.025", string(experiment.NotGated), string(experiment.CostMissing), "0.100")
	expect(t, x.Efficiency, func(e Efficiency) string { return fmt.Sprint(e.Off, " ", len(e.Ratios)) }, "a.off 5", "a.L0 5")
	c := x.Memory[0]
	says(t, ratioText(c.Ratios()[0]), string(experiment.NotGated))
	c.Difference = around(0.5)
	says(t, ratioText(c.Ratios()[0]), "0.025")
	c.Gated = false
	says(t, ratioText(c.Ratios()[0]), string(experiment.NotGated))
}

func TestAbstentionCountsReplaysAndIsSortedByShare(t *testing.T) {
	board := stated(system("often"), system("never"), system("seldom"))
	board.Systems[0].NAbstained, board.Systems[2].NAbstained = 20, 10
	board.DeclinedInReplay = map[string]int{"often": 10}
	expect(t, Of(board, nil).Abstention, func(a Abstention) string {
		return fmt.Sprint(a.SystemID, " ", a.Share)
	}, "seldom 0.1", "often 0.25")
	says(t, text(of(system("a"), system("a.d", dropped)).degradedAnswer()), "No system abstained.")
}

func TestOrderMattersOnlyAgainstItsOwnShuffledArmAfterAdjustment(t *testing.T) {
	x := of(system("a"), system("a.zero", history(plan.ZeroHistory)), system("a.shuffled", history(plan.ShuffledHistory)),
		system("b", model("small")))
	shuffled := x.contrasts[1]
	shuffled.Difference = around(0.1)
	for p, want := range map[float64]experiment.Order{0.01: experiment.OrderMatters, 0.06: experiment.OrderIrrelevant} {
		shuffled.PAdjusted = &p
		if got := x.order(x.arms[0]); got != want {
			t.Errorf("at p = %v got %v, want %v", p, got, want)
		}
	}
	if got := x.order(x.arms[3]); got != experiment.OrderUntested {
		t.Errorf("a system without a shuffled arm got %v", got)
	}
}

func TestTransferHoldsOnlyTheHeldOutTypes(t *testing.T) {
	board := stated(system("a"))
	board.Systems[0].Strata = []forecast.StratumScores{{TaskType: "seen", Horizon: "1d"}, {TaskType: "new", Horizon: "2d"}}
	board.Plan.HeldOut = []string{"new"}
	expect(t, Of(board, nil).Ladder[0].Transfer, func(s forecast.Slice) string { return s.Name }, "new, 2d")
}

func TestRecallIsSetBesideItsOwnProductsSystem(t *testing.T) {
	recall := reportOf(audited("half", "Half", "2", "0"), audited("less", "Less", "1", "1", "0"))
	x := Of(stated(system("a", product("less"), ungated), system("b", product("half"), ungated), system("c")), recall)
	expect(t, x.Recall, func(r Recall) string { return r.SystemID + ": " + r.Sentence },
		"a: "+experiment.NoUseShown.Sentence("Less"), "b: "+experiment.OnlyAnswers.Sentence("Half"))
	says(t, text(x.recallAnswer()), "50% or more")
	recall.Products[0].RetrievalScore = true
	layer := Of(stated(system("b", product("half"), ungated)), recall)
	says(t, text(layer.recallAnswer()), "Half's search finds what it was told, and earns no credit for predicting. Recall: what was retrieved")
}
