package manifest_test

import (
	"strings"
	"testing"
	"time"

	"memaudit/rubric/forecast"
	lt "memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/records/manifest"
	"memaudit/study/input/table"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func TestTheTargetSpaceSampleLoads(t *testing.T) {
	records, warnings, err := manifest.Read("testdata/sample_evidence_manifest.json", table.Options{})
	kit.Check(t, err)
	if m := records[0]; len(warnings) > 0 || m.Key != (manifest.Key{Participant: "P001"}) || m.Coverage != 1 || !m.Consent ||
		!m.Synthetic ||
		len(m.Modalities) != 2 {
		t.Errorf("got %+v, %q", m, warnings)
	}
}

const tenDays = `{"participant_id":"ann","evidence_tier":"L1","evidence_start_time":"2026-07-01T00:00:00Z","evidence_end_time":"2026-07-11T00:00:00Z","modalities":["text"],"synthetic":true}`

func with(fields string) string { return "{" + fields + "," + tenDays[1:] }

func TestCoverageFollowsFromMissingPeriodsInEverySpelling(t *testing.T) {
	for _, path := range []string{
		lt.File(t, "m.jsonl", with(`"missing_periods":[{"start":"2026-07-02","end":"2026-07-05","reason":"ill"}]`)),
		lt.File(t, "m.jsonl", with(`"coverage":0.7,"missing_periods":[["2026-07-02","2026-07-05"],["2026-07-03","2026-07-04"]]`)),
		lt.File(t, "m.jsonl", tenDays, with(`"missing_periods":["2026-07-02/2026-07-05"]`)),
		lt.File(t, "m.csv", "participant_id,evidence_tier,evidence_start_time,evidence_end_time,modalities,synthetic,missing_periods",
			"ann,l1,2026-07-01,2026-07-11,text|mail,yes,2026-07-03/2026-07-05|2026-07-02T00:00:00Z/2026-07-04T00:00:00Z"),
	} {
		records, _, err := manifest.Read(path, table.Options{})
		kit.Check(t, err)
		if len(records) != 1 || records[0].Coverage != 0.7 || len(records[0].Missing) != 1 {
			t.Errorf("%s: got %+v", path, records)
		}
	}
}

func TestFaultsNameLineAndField(t *testing.T) {
	for line, field := range map[string]string{
		with(`"coverage":70`): "coverage",
		with(`"coverage":0.9,"missing_periods":["2026-07-02/2026-07-05"]`): "coverage",
		with(`"missing_periods":["2026-07-05/2026-07-02"]`):                "missing_periods",
		with(`"missing_periods":["2026-07-05/2026-07-12"]`):                "missing_periods",
		with(`"missing_periods":[{"start":"2026-07-05"}]`):                 "missing_periods",
		with(`"consnet":false`):                                            "consnet",
		strings.Replace(tenDays, "L1", "L7", 1):                            "evidence_tier",
		strings.Replace(tenDays, "07-11", "06-11", 1):                      "evidence_end_time",
		strings.Replace(tenDays, "text", "notes on her divorce", 1):        "modalities",
		strings.Replace(tenDays, "true", "null", 1):                        "synthetic",
	} {
		_, _, err := manifest.Read(lt.File(t, "m.jsonl", tenDays, line), table.Options{})
		kit.Refused(t, err, refuse.BadInput, "line 2, "+field)
	}
}

func TestCheck(t *testing.T) {
	set := manifest.Set{}
	for _, m := range []manifest.Manifest{
		{Key: manifest.Key{Tier: 1}, End: lt.Start.Add(time.Second), Consent: true},
		{Key: manifest.Key{Tier: 1, System: "own"}, End: lt.Start, Consent: true},
		{Key: manifest.Key{Tier: 3}},
		{Key: manifest.Key{Tier: 3, System: "own"}, Consent: true},
	} {
		set[m.Key] = &m
	}
	for use, want := range map[manifest.Use]string{
		{Tier: 0}:                               "",
		{Tier: 2}:                               "evidence_cutoff_time",
		{Tier: 2, HeldBack: true}:               "",
		{Tier: 2, System: "own"}:                "",
		{Tier: 3, System: "own"}:                "evidence_tier",
		{Tier: forecast.NoTier, HeldBack: true}: "evidence_tier",
	} {
		use.Cutoff = lt.Start
		if field, why := set.Check(use); field != want {
			t.Errorf("%+v: got %q (%s), want %q", use, field, why, want)
		}
	}
}
