package scoreboard_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func scoreWith(t *testing.T, manifests ...string) (*scoreboard.Scoreboard, error) {
	return scoreboard.OfFiles(scoreboard.Files{
		Forecasts: lt.File(t, "f.csv", "system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_yes,p_no",
			"s,ann,a,gym,2026-07-11,2026-07-12,0.8,0.2", "s,bob,b,gym,2026-07-11,2026-07-12,0.4,0.6"),
		Outcomes: lt.File(t, "o.csv", "task_id,participant_id,task_type,resolution_time,observed_answer", "a,ann,gym,2026-07-12,yes",
			"b,bob,gym,2026-07-12,no"),
		Manifests: lt.File(t, "m.csv",
			append([]string{"participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,synthetic,coverage,consent"},
				manifests...)...),
	}, scoreboard.Supplied{}, func(float64) {})
}

func TestFilesAreHeldAgainstManifests(t *testing.T) {
	_, err := scoreWith(t, "bob,L2,2026-07-01,2026-07-12,audio,no,,")
	kit.Refused(t, err, refuse.BadInput, "f.csv, line 3, evidence_cutoff_time")
	_, err = scoreWith(t, "ann,L2,2026-07-01,2026-07-11,audio,no,,no")
	kit.Refused(t, err, refuse.BadInput, "f.csv, line 2, evidence_tier")
}

func TestLowCoverageStaysInTheVerdictAndIsShownApart(t *testing.T) {
	board, err := scoreWith(t, "bob,L2,2026-07-01,2026-07-11,audio,no,0.5,", "cy,L2,2026-07-01,2026-07-11,audio,no,,")
	kit.Check(t, err)
	if split := board.ByCoverage("s"); split == nil || split.Low.NForecasts != 1 || split.Covered.NForecasts != 1 ||
		board.Systems[0].NForecasts != 2 {
		t.Fatalf("got %+v", split)
	}
	encoded, err := json.Marshal(board)
	kit.Check(t, err)
	shown := fmt.Sprint(string(encoded), board.Document(false), board.Warnings)
	for _, want := range []string{
		`"coverage":{"low_below":0.7,"systems":[{"system_id":"s","covered":`, "Coverage is low under 0.7", "1 manifest, from line 3",
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is missing from %s", want, shown)
		}
	}
}
