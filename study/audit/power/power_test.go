package power_test

import (
	"slices"
	"strings"
	"testing"

	"memaudit/study/audit/power"
	"memaudit/study/endpoint"
	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/study/text/document"
)

func estimate(t *testing.T, change func(*plan.Plan)) (power.Estimate, string) {
	t.Helper()
	p, err := plan.Parse("plan.yaml", []byte(studytest.SmallPlan), ".", nil)
	studytest.Check(t, err)
	change(p)
	e, err := power.Of(p)
	studytest.Check(t, err)
	return e, strings.Join(e.Verdict().Lines(80, document.Unpainted), " ")
}

func TestCostLeavesOutWhatIsNotSentOrNotPasted(t *testing.T) {
	// Alpha is sent 8 messages, one of them by voice; beta lacks voice, and is sent 6.
	e, _ := estimate(t, func(p *plan.Plan) { p.Products[0].Driver = &endpoint.Endpoint{Kind: endpoint.Command} })
	three := e.Options[2]
	if three.Accounts != 3 || three.Messages != 42 || three.ByHand != 21 || three.Marks != 60 || int(three.Hours*60+0.5) != 41 {
		t.Errorf("three accounts cost %+v", three)
	}
	if ten := e.Options[7]; ten.Gap == nil || ten.GapWithMissing == nil || *ten.GapWithMissing <= *ten.Gap {
		t.Errorf("missing cells must widen the gap: %+v", ten)
	}
}

func TestItNamesTheSpreadThatItGoesBy(t *testing.T) {
	for cells, want := range map[float64]string{3: "by 30 points (more than rules.account_sd, since", 27: "by 14 points (rules.account_sd)"} {
		e, _ := estimate(t, func(*plan.Plan) {})
		e.MemoryCells = cells
		if text := strings.Join(e.Document().Lines(1000, document.Unpainted), " "); !strings.Contains(text, want) {
			t.Errorf("%v cells: %s", cells, text)
		}
	}
}

func TestItSaysWhenNoGapCanBeShown(t *testing.T) {
	e, text := estimate(t, func(*plan.Plan) {})
	if e.Planned().Gap != nil || !strings.Contains(text, power.OneAccount) {
		t.Errorf("one account: %s", text)
	}
	e, text = estimate(t, func(p *plan.Plan) { p.Products[1].Control = plan.Floor })
	if e.Pairs != 0 || e.Options[7].Gap != nil || e.Planned().Messages != 14 || !strings.Contains(text, "takes two products") {
		t.Errorf("a control costs messages, and is in no pair: %+v\n%s", e, text)
	}
}

func TestASampleSavesMarksAndCostsWidth(t *testing.T) {
	of := func(more string) power.Estimate {
		p, err := plan.Parse("plan.yaml", []byte("title: T\nreviewers: [ann, bob]\npersonas: 8\nproducts: [{id: a}, {id: b}]\n"+more), ".", nil)
		studytest.Check(t, err)
		e, err := power.Of(p)
		studytest.Check(t, err)
		return e
	}
	full, sampled := of(""), of("grader: {kind: match}\nrules: {review_sample: 12}\n")
	text := strings.Join(sampled.Document().Lines(80, document.Unpainted), "\n")
	review := sampled.Reviews[slices.IndexFunc(sampled.Reviews, func(r power.Review) bool { return r.Sample == 12 })]
	if marks := 2 * 12 * 8 * 2; sampled.Planned().Marks != marks || review.MarksSaved != full.Planned().Marks-marks {
		t.Errorf("%+v, against %+v", review, full.Planned())
	}
	if *review.WidthLost < 2 || *review.WidthLost > 4 || *sampled.Planned().Gap <= *full.Planned().Gap || !strings.Contains(text, "plan: 12") {
		t.Errorf("%v points lost:\n%s", *review.WidthLost, text)
	}
}
