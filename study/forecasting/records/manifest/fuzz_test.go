package manifest_test

import (
	"os"
	"path/filepath"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input/table"
)

func FuzzRead(f *testing.F) {
	f.Add(
		`{"participant_id":"p","evidence_tier":"L1","evidence_start_time":"2026-07-01T08:00:00Z","evidence_end_time":"2026-07-31T08:00:00Z",` +
			`"modalities":["calendar"],"synthetic":true,"missing_periods":[{"start":"2026-07-02T08:00:00Z","end":"2026-07-03T08:00:00Z"}]}`,
	)
	f.Add(
		"participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,synthetic,coverage\np,l2,2026-07-01,2026-07-01,audio,no,0.5\n",
	)
	path := filepath.Join(f.TempDir(), "manifests")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		records, _, err := manifest.Read(path, table.Options{})
		if (err == nil) != (len(records) > 0) {
			t.Fatalf("%d records came with %v", len(records), err)
		}
		seen := map[manifest.Key]bool{}
		for _, r := range records {
			if seen[r.Key] || r.Tier == forecast.NoTier || r.End.Before(r.Start) || len(r.Modalities) == 0 {
				t.Fatalf("accepted %+v", r)
			}
			seen[r.Key] = true
		}
	})
}
