package study_test

import (
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/plan"
	kit "memaudit/study/studytest"
	"memaudit/study/text/document"
)

func TestAChangedModelIsToldOnceWithTheScoreOnEachSide(t *testing.T) {
	s := kit.Rehearsal(t, kit.SmallPlan)
	kit.Send(t, s, "alpha/mini", "dog", "job")
	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha/mini", "pet")
	changed := kit.Reply("alpha/mini", "fix", "Noted.")
	changed.Setup.Model = "m2"
	must(capture.Record(s, changed))
	kit.Advance(t, s, 7*kit.Day)
	kit.Send(t, s, "alpha/mini", "kept")
	kit.Review(t, s, "ann", kit.Always(rubric.Partial))
	kit.Review(t, s, "bob", kit.Always(rubric.Partial))
	r := must(gather.Report(s))
	sides := r.SetupOf(&r.Products[0])[1].(*document.Table).Rows
	equal(t, sides[0][4]+", "+sides[1][4], "1/2 50.0%, 2/4 50.0%")
	equal(t, r.Products[1].SetupChanged(), false)
	equal(t, len(r.Deviations), 2)
	log := strings.Join(r.Log().Lines(400, func(_ document.Tone, text string) string { return text }), "\n")
	equal(t, strings.Count(log, "instead of the planned"), 1)
}

func TestEditsReadAsSentences(t *testing.T) {
	before := &plan.Plan{Products: []plan.Product{{ID: "a", Setup: plan.Setup{Model: "m1"}}}, Limitations: []string{"One"}}
	after := &plan.Plan{
		Products:    []plan.Product{{ID: "a", Setup: plan.Setup{Model: "m2"}}, {ID: "b", Name: "Bee", Channels: []plan.Channel{plan.Text}}},
		Limitations: []string{"One", "Two"}, Exclusions: []plan.Exclusion{{Name: "Gamma", Why: "Closed"}},
	}
	var sentences []string
	for _, edit := range before.Edits(after) {
		sentences = append(sentences, edit.Sentence)
	}
	equal(t, strings.Join(sentences, " "), "Added the exclusions: name “Gamma”; reason “Closed”. Added to the limitations: “Two”. "+
		"Changed the model of product a from “m1” to “m2”. Added product b: name “Bee”; channels “text”.")
}
