package bundle_test

import (
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
	"memaudit/study/studytest/everything"
)

func TestACorrectedOutcomeIsPublishedByItsPublicID(t *testing.T) {
	s := everything.Study(t)
	studytest.Check(t, s.Do(func(op *study.Op) error {
		_, err := forecasting.Correct(op, "t-"+everything.Marker+"-1", "engaged", "The gap was none.")
		return err
	}))
	b := export(t, s, bundle.Options{Pseudonyms: true})
	b.finds()
	for file, want := range map[string]string{
		"edition.json": "from unobserved to engaged, by Operator", "report.html": "Post hoc correction of task t-",
		"report.json": "The export was late.", "targetspace/outcomes.jsonl": "post_hoc_correction", "leaderboard.csv": ",L2",
	} {
		if !strings.Contains(b.read(file), want) {
			t.Errorf("%s does not say %q", file, want)
		}
	}
	if strings.Contains(b.text(), everything.Marker) || strings.Contains(b.read("edition.json"), "The export was late.") {
		t.Error("the bundle holds something private, or lists an old correction as new")
	}
}
