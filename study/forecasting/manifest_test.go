package forecasting_test

import (
	"fmt"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/forecasting"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/records"
	"memaudit/study/forecasting/scoreboard"
	kit "memaudit/study/studytest"
)

func manifestOf(participant, tier string, end time.Duration) string {
	return fmt.Sprintf(`{"participant_id":%q,"evidence_tier":%q,"evidence_start_time":%q,"evidence_end_time":%q,"modalities":["audio"],"synthetic":false}`,
		participant, tier, lt.At(-10*day), lt.At(end))
}

func addManifests(t *testing.T, s *study.Study, lines ...string) forecasting.Receipt {
	t.Helper()
	receipt, err := forecasting.AddManifests(s, lt.File(t, "m.jsonl", lines...), plain)
	kit.Check(t, err)
	return receipt
}

func TestManifestsKeepNoFreeTextAndAreErased(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	line := with(manifestOf("ann", "L2", 0),
		fmt.Sprintf(`"privacy_notes":"hospital","missing_periods":[{"start":%q,"end":%q,"reason":"hospital"}]`, lt.At(-day), lt.At(0)))
	for repeats := range 2 {
		equal(t, addManifests(t, s, line).Repeats, repeats)
	}
	row := stored[storage.Manifest](t, s)[0]
	equal(t, row.Target, stored[storage.Target](t, s)[0].Target)
	equal(t, row.Coverage, "0.9")
	equal(t, len(filesHolding(t, s, "hospital")), 0)
	for field, bad := range map[string]string{
		"participant_id": manifestOf("bob", "L2", 0), "system_id": with(line, `"system_id":"nobody"`),
	} {
		refused(t, s, "line 1, "+field, func() (forecasting.Receipt, error) {
			return forecasting.AddManifests(s, lt.File(t, "m.jsonl", bad), plain)
		})
	}
	lt.Verified(t, s)
	_, err := forecasting.ProposeWithdrawal(s, "ann", false).Commit()
	kit.Check(t, err)
	equal(t, len(stored[storage.Manifest](t, s)), 0)
}

func TestSealHoldsForecastsAgainstTheLatestManifests(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "ann", "priority", 0, day))
	harnessed := func(task string) (forecasting.Receipt, error) {
		return forecasting.Seal(s, forecasting.Submission{Name: "run", Harnessed: true, Forecasts: []*records.Forecast{
			{Line: 1, SystemID: "on", TaskID: task, Answers: []string{"displaced", "maintained"}, P: []float64{0.5, 0.5}},
		}})
	}
	addManifests(t, s, manifestOf("ann", "L1", time.Second))
	refused(t, s, "f.jsonl, line 1, evidence_cutoff_time", func() (forecasting.Receipt, error) {
		return seal(t, s, forecastOf("on", "a", 0.5))
	})
	_, err := harnessed("a")
	kit.Check(t, err)

	addManifests(t, s, with(manifestOf("ann", "L1", 0), `"consent":false`))
	refused(t, s, "run, line 1, evidence_tier", func() (forecasting.Receipt, error) { return harnessed("b") })
	_, err = seal(t, s, forecastOf("off", "a", 0.5), forecastOf("on", "a", 0.5), `{"system_id":"on","task_id":"b","abstain":true}`)
	kit.Check(t, err)
}

func TestLowCoverageIsJudgedAtEachSystemsHighestTier(t *testing.T) {
	s := lt.Rehearsal(t, lt.Plan, "ann", "bob")
	lt.Issue(t, s, lt.Task("a", "ann", "priority", 0, day), lt.Task("b", "bob", "priority", 0, day))
	addManifests(t, s, manifestOf("ann", "L0", 0), with(manifestOf("ann", "L1", 0), `"coverage":0.69`),
		with(manifestOf("bob", "L2", 0), `"coverage":0.7`))
	_, err := seal(t, s, forecastOf("on", "a", 0.5), forecastOf("on", "b", 0.5), forecastOf("off", "a", 0.5))
	kit.Check(t, err)
	kit.Advance(t, s, 2*day)
	resolve(t, s, forecasting.Resolution{})
	board, err := forecasting.Score(s, scoreboard.Supplied{}, func(float64) {})
	kit.Check(t, err)
	split := board.ByCoverage("on")
	equal(t, [2]int{split.Covered.NTargets, split.Low.NTargets}, [2]int{1, 1})
	equal(t, board.ByCoverage("off"), nil)
}
