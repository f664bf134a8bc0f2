package harness_test

import (
	"maps"
	"strings"
	"testing"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/studytest"
)

func TestRetentionRanksAndDetails(t *testing.T) {
	s := livetest.Rehearsal(t, `
title: Retention
forecasting:
  task_types: [builtin:recurring_commitment]
  systems:
    - {id: s, tier: L1, arms: {memory_by_tier: true, keep: [7d, newest:1], withhold: top:2}}
`, "ann")
	_, err := forecasting.AddEvidence(s, livetest.File(t, "evidence.csv",
		"evidence_id,participant_id,time,tier,text,memory,confidence,speaker,valid_until,supersedes",
		"own-a,ann,"+livetest.At(-20*day)+",L0,a,old,0.5,Kim,"+livetest.At(-7*day)+",own-z",
		"own-b,ann,"+livetest.At(-19*day)+",L0,bb,,,,"+livetest.At(-4*day)+",own-a",
		"own-c,ann,"+livetest.At(-8*day)+",L1,cccc,busy,,,,",
		"own-d,ann,"+livetest.At(-7*day)+",L1,dd,busy,,,,",
		"own-e,ann,"+livetest.At(-6*day)+",L1,e,busy,,,,",
		"own-y,ann,"+livetest.At(-4*day)+",L0,later,old,,,,",
		"own-z,ann,"+livetest.At(-3*day)+",L0,later,old,,,,"), table.Options{})
	studytest.Check(t, err)
	livetest.Issue(t, s, livetest.Task("first", "ann", commitment, -10*day, -9*day), livetest.Task("second", "ann", commitment, -5*day, -4*day))
	events := livetest.File(t, "events.csv", "participant_id,time,kind", "ann,"+livetest.At(-5*day+day/2)+",completed")
	_, err = forecasting.Resolve(s, forecasting.Resolution{Events: events}, table.Options{})
	studytest.Check(t, err)

	for arm, want := range map[string]string{
		"s.keep-7d": " | cccc dd e", "s.keep-newest-1": "bb | e",
		"s.without-top-1": "bb | a bb", "s.without-top-2": "a bb | bb cccc dd e",
		"s.L0": "a bb | a bb", "s.L0-memory-off": "bb | bb", "s.memory-off": "bb | bb",
	} {
		o, sent := child(t, "sound", arm)
		o.Replay = true
		outcome, err := harness.Run(t.Context(), s, o)
		studytest.Check(t, err)
		var seen []string
		for _, r := range sent()[0] {
			seen = append(seen, strings.Join(r.texts()[:len(r.Evidence)], " "))
		}
		if got := strings.Join(seen, " | "); got != want {
			t.Errorf("%s saw %q, want %q", arm, got, want)
		}
		if warned := len(outcome.Warnings) > 0; warned != (arm == "s.without-top-2") {
			t.Errorf("%s warns %q", arm, outcome.Warnings)
		}
	}
	o, sent := child(t, "sound", "s")
	o.Replay = true
	_, err = harness.Run(t.Context(), s, o)
	studytest.Check(t, err)
	for i, r := range sent()[0] {
		for text, want := range map[string]int{
			`"confidence":0.5,"speaker":"Kim"`: 1, `"valid_until"`: i, `"question":""`: 0, "own-": 0,
			`"supersedes"`: 1, `"supersedes":"` + r.Evidence[0].ID: 1,
		} {
			if got := strings.Count(r.raw, text); got != want {
				t.Errorf("%s comes %d times, want %d, in %s", text, got, want, r.raw)
			}
		}
	}

	board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
	studytest.Check(t, err)
	if want := map[string]float64{"s": 6.5, "s.keep-7d": 3.5, "s.keep-newest-1": 1.5}; !maps.Equal(board.KeptBytes, want) {
		t.Errorf("kept %v, want %v", board.KeptBytes, want)
	}
	livetest.Verified(t, s)
}
