package forecasting_test

import (
	"strings"
	"testing"

	"memaudit/storage"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/input/table"
	kit "memaudit/study/studytest"
)

func TestEvidenceLoadsWithoutTheDetailsThatCannotBeRead(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	item := func(id, details string) string { return id + ",ann," + lt.At(0) + ",L1,Runs," + details }
	receipt, err := forecasting.AddEvidence(s, lt.File(t, "e.csv", "evidence_id,participant_id,time,tier,text,confidence,valid_until",
		item("a", "high,forever"), item("b", "low,"), item("c", "0.5,")), table.Options{})
	kit.Check(t, err)
	items := stored[storage.EvidenceItem](t, s)
	equal(t, items[0].Confidence+"|"+items[2].Confidence, "|0.5")
	equal(t, len(receipt.Warnings), 2)
	equal(t, strings.Contains(receipt.Warnings[1], `line 2, confidence: "high"`), true)
}
