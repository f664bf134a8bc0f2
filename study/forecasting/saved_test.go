package forecasting_test

import (
	"fmt"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	kit "memaudit/study/studytest"
)

func TestALiveStudyReadsWhatPandasAndRWrite(t *testing.T) {
	s := lt.Rehearsal(t,
		lt.Plan+`    - {id: mood, answers: ["0", "1"], default: "0", rules: [{kind: rated, value: "1", answer: "1"}]}`, "ann")
	_, err := forecasting.Enrol(s, lt.File(t, "p.csv", "participant_id,consent,timezone", "bo,TRUE,NA"),
		lt.File(t, "h.csv", historyHeader, "h,ann,mood,2020-01-01T00:00:00Z,1.0"), plain)
	kit.Check(t, err)
	equal(t, stored[storage.PastOutcome](t, s)[0].Answer, "1")

	lt.Issue(t, s, lt.Task("a", "ann", "mood", 0, day), lt.Task("b", "bo", "mood", 0, day))
	kit.Advance(t, s, 2*day)
	resolve(t, s, forecasting.Resolution{
		Events:   events(t, fmt.Sprintf("ann,%s,rated,,1.0", lt.Start.Add(time.Hour).Format(time.RFC3339))),
		Outcomes: lt.File(t, "o.jsonl", `{"task_id": "b", "observed_answer": 1.0, "resolution_time": "NA", "resolver": "cho"}`),
	})
	outcomes := stored[storage.Outcome](t, s)
	equal(t, outcomes[0].Answer+outcomes[1].Answer, "11")

	_, err = forecasting.AddEvidence(s, lt.File(t, "e.csv", "evidence_id,participant_id,time,tier,text,memory,self_report",
		"e1,ann,2020-01-01T00:00:00Z,L1,Tea,NA,NA", "e2,ann,2020-01-01T00:00:00Z,L1,Tea,0.0,",
		"e3,ann,2020-01-01T00:00:00Z,L1,Tea,1.0,"), plain)
	kit.Check(t, err)
	var memories string
	for _, item := range stored[storage.EvidenceItem](t, s) {
		memories += item.Memory
	}
	equal(t, memories, "e3")
}
