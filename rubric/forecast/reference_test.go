package forecast

import (
	"encoding/json"
	"os"
	"testing"
)

// referenceFolder is written by reference.py, which lies beside it.
const referenceFolder = "../testdata/forecasts"

func TestBaselinesMatchTheReference(t *testing.T) { compareBaselines(t, referenceFolder) }

func TestScoresMatchTheReference(t *testing.T) {
	d, s := load(t, referenceFolder, ".csv"), Defaults()
	got := Score(d, Fit(d, s), s, nil).Result
	var want Result
	if err := json.Unmarshal(must(os.ReadFile(referenceFolder+"/expected.json")), &want); err != nil {
		t.Fatal(err)
	}
	if len(got.Systems) != len(want.Systems) {
		t.Fatalf("%d systems, want %d", len(got.Systems), len(want.Systems))
	}
	figures := func(r SystemResult) map[string]float64 {
		return map[string]float64{
			"forecasts": float64(r.NForecasts), "admitted": float64(r.NR2Admitted),
			"log score": *r.LogScoreBits, "Brier": *r.Brier,
			"skill over R1": r.SkillVsR1.Bits, "skill over R2": r.SkillVsR2.Bits, "skill over hindsight": r.SkillVsHindsight.Bits,
			"permuted": *r.Permutation.PermutedBits, "transplanted": *r.Transplant.PermutedBits,
		}
	}
	for i, system := range want.Systems {
		for name, figure := range figures(system) {
			near(t, system.SystemID+": "+name, figures(got.Systems[i])[name], figure, 1e-8)
		}
	}
}
