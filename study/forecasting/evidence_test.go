package forecasting_test

import (
	"testing"

	"memaudit/storage"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func TestEvidenceWithADetailThatCannotBeReadIsRefused(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	item := func(id, details string) string { return id + ",ann," + lt.At(0) + ",L1,Runs," + details }
	_, err := forecasting.AddEvidence(s, lt.File(t, "e.csv", "evidence_id,participant_id,time,tier,text,confidence,valid_until",
		item("a", "high,forever"), item("b", "low,"), item("c", "0.5,")), table.Options{})
	kit.Refused(t, err, refuse.BadInput, `line 2, confidence: "high"`)
	equal(t, len(stored[storage.EvidenceItem](t, s)), 0)
}
