package experiments

import (
	"fmt"
	"testing"

	"memaudit/rubric/forecast"
)

func TestPlannedComparisonsAreOneStepApartWithinOneSystem(t *testing.T) {
	x := of(system("a"), system("a.off", memoryOff), system("a.L0", tier("L0")), system("a.L1", tier("L1")), system("a.m", misassigned),
		system("b", model("small")), system("b.L0", model("small"), tier("L0")), system("c.L1", model("small"), tier("L1")),
		system("b.off", model("small"), tier("L1"), memoryOff, dropped))
	expect(t, x.contrasts, pairing, "a > a.off", "a > a.L1", "a > a.m", "a.L1 > a.L0", "b > b.L0")
	expect(t, x.Degraded, func(v Variant) string { return v.Full.SystemID + " " + v.Arm.SystemID }, "a a.m")
	expect(t, of(system("a"), system("a.L3", tier("L3"))).contrasts, pairing, "a.L3 > a")
	expect(t, of(system("on"), system("off", memoryOff)).Memory, pairing, "on > off")
}

func TestAPrimaryComparisonTheWrongWayRoundIsNoMemoryLift(t *testing.T) {
	board := stated(system("a"), system("a.off", memoryOff))
	board.Plan.Primary = []string{"a.off", "a"}
	x := Of(board, nil)
	expect(t, x.Memory, pairing, "a > a.off")
	expect(t, []*Contrast{x.Primary}, pairing, "a.off > a")
	says(t, text(x.memoryAnswer()), "a.off against a ")
}

func TestHolmTakesCreditFromSecondaryComparisonsOnly(t *testing.T) {
	lift := func(p float64) *Contrast {
		return &Contrast{Comparison: forecast.Comparison{Difference: around(0.1), P: &p, Credited: true}}
	}
	primary, strong, marginal, refused := lift(0.04), lift(0.01), lift(0.03), lift(0.5)
	primary.Primary = true
	refused.Credited, refused.Reason = false, "its own reason"
	contrasts := []*Contrast{primary, strong, marginal, refused, {}}
	adjust(contrasts)
	expect(t, contrasts, func(c *Contrast) string {
		if c.PAdjusted == nil {
			return fmt.Sprint("unadjusted ", c.Credited)
		}
		return fmt.Sprintf("%.2f %v", *c.PAdjusted, c.Credited)
	}, "unadjusted true", "0.03 true", "0.06 false", "0.50 false", "unadjusted false")
	says(t, marginal.Reason, "all 3 secondary comparisons")
	says(t, refused.Reason, "its own reason")
}

func TestTheReportAndCompareAdjustAlike(t *testing.T) {
	x := Of(simulated(), nil)
	if x.Primary.PAdjusted != nil || !x.Primary.Credited {
		t.Errorf("the primary comparison is %+v", x.Primary)
	}
	reported := x.SelfReport[0]
	if reported.PAdjusted == nil || *reported.PAdjusted <= *reported.P {
		t.Fatalf("a secondary comparison is not adjusted: %+v", reported)
	}
	asked, err := Compare(simulated(), reported.On, reported.Off)
	if err != nil || *asked.PAdjusted != *reported.PAdjusted {
		t.Fatalf("got %+v, %v; want %+v", asked, err, reported)
	}
	says(t, text(asked.Document()), "Holm-adjusted p = ")
}

func TestArmsTwoFactorsApartEarnNothing(t *testing.T) {
	c, err := Compare(simulated(), "full.L1", "full.memory-off")
	if err != nil || !c.Difference.AboveZero() || c.Credited || c.Gated || c.PAdjusted == nil {
		t.Fatalf("got %+v, %v", c, err)
	}
	says(t, c.Reason, "more than one factor")
	says(t, string(c.Ratios()[0].NoRatio), "more than one factor")
}

func TestCompareWithoutAPlan(t *testing.T) {
	files := *simulated()
	files.Plan = nil
	c, err := Compare(&files, "full", "small")
	if err != nil || !c.Credited || !c.Gated || c.Factors != nil || c.PAdjusted != nil {
		t.Errorf("got %+v, %v", c, err)
	}
	for off, want := range map[string]string{"full": "with itself", "absent": `no system "absent"`} {
		_, err := Compare(&files, "full", off)
		says(t, fmt.Sprint(err), want)
	}
}

func TestAConfoundedPrimaryComparisonAnswersNoQuestion(t *testing.T) {
	board := stated(system("a"), system("b", memoryOff, dropped), system("unforecast"))
	board.Systems = board.Systems[:2]
	board.Plan.Primary = []string{"a", "b"}
	x := Of(board, nil)
	expect(t, x.Memory, pairing)
	says(t, x.Primary.Reason, "more than one factor")
}
