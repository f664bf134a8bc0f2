package experiments

import (
	"strings"
	"testing"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/text/document"
)

func TestALiftIsShownWithItsStanding(t *testing.T) {
	for _, c := range []struct {
		credited, gated bool
		label           string
		tone            document.Tone
	}{
		{true, true, "credited", document.Good},
		{false, true, "no credit", document.Warning},
		{false, false, "descriptive", document.Warning},
	} {
		lift := &Contrast{on: system("a"), off: system("b"), Gated: c.gated}
		lift.Comparison = forecast.Comparison{Difference: around(0.1), Credited: c.credited, Reason: "Why."}
		d := lift.Document()
		says(t, text(d), c.label+" Why.")
		if got := d[2].(document.Paragraph).Tone; got != c.tone {
			t.Errorf("%s has the tone %v, want %v", c.label, got, c.tone)
		}
	}
}

func TestAStepIsChartedIfItsRatiosDiffer(t *testing.T) {
	step := func(on string, ratios ...Ratio) Efficiency { return Efficiency{On: on, Off: "base", Ratios: ratios} }
	missing, ratio := Ratio{Cost: "joules", NoRatio: experiment.CostMissing}, Ratio{Cost: "worn_hours", BitsPerUnit: new(0.5)}
	for _, ratios := range [][]Ratio{{ratio, ratio}, {missing, ratio}} {
		x := &Experiments{Efficiency: []Efficiency{step("a", ratios...)}}
		says(t, text(x.efficiencyAnswer()), "0.5 bits each")
	}
	x := &Experiments{Efficiency: []Efficiency{step("a", missing, missing)}}
	says(t, text(x.efficiencyAnswer()), "a over base has no ratio: the cost is not declared.")
}

func TestEachFullSystemHeadsItsOwnArmsOnce(t *testing.T) {
	x := of(system("a"), system("a.d", dropped), system("a.m", misassigned), system("b", model("small")),
		system("b.d", model("small"), dropped))
	table := variantsDocument(x.Degraded)[2].(*document.Table)
	expect(t, table.Rows, func(row []string) string { return row[0] }, "a", "… d", "… m", "b", "… d")
}

func TestAnswersLeaveOutWhatDoesNotApply(t *testing.T) {
	x := of(system("a"), system("a.L0", tier("L0")))
	for _, absent := range []string{"low coverage", "no scored forecast yet"} {
		if strings.Contains(strings.Join(strings.Fields(text(x.Document())), " "), absent) {
			t.Errorf("the answers speak of %q", absent)
		}
	}
}
