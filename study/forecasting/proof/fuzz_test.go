package proof_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"memaudit/study/forecasting"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/proof"
	"memaudit/study/input/table"
	"memaudit/study/studytest"
)

// FuzzVerify edits a real proof: what still verifies must prove the same forecast.
func FuzzVerify(f *testing.F) {
	s := livetest.Rehearsal(f, livetest.Plan, "p")
	livetest.Issue(f, s, livetest.Task("t", "p", "obligation", 0, 5*time.Hour))
	_, err := forecasting.SealFile(s,
		livetest.File(f, "f.csv", "system_id,task_id,p_engaged,p_avoided", "on,t,0.25,0.75", "off,t,0.5,0.5"), false, table.Options{})
	studytest.Check(f, err)
	path := filepath.Join(f.TempDir(), "proof.json")
	studytest.Check(f, proof.Write(s, "t", "on", path))
	text, err := os.ReadFile(path)
	studytest.Check(f, err)
	want, err := proof.Verify(path, nil)
	if err != nil || !want.OK {
		f.Fatalf("the proof does not verify: %+v, %v", want, err)
	}
	for at := 0; at < len(text); at += 40 {
		f.Add(uint16(at), uint16(1), []byte("7"))
	}
	f.Add(uint16(0), uint16(len(text)), []byte(`{"memaudit_proof":1,"row":{},"leaves":-1,"chain":[{}],"timestamp_reply":""}`))
	f.Fuzz(func(t *testing.T, at, cut uint16, put []byte) {
		from := int(at) % len(text)
		studytest.Check(t, os.WriteFile(path, slices.Concat(text[:from], put, text[min(from+int(cut), len(text)):]), 0o600))
		if got, err := proof.Verify(path, nil); err == nil && got.OK && (got.Head != want.Head || !slices.Equal(got.Notes, want.Notes)) {
			t.Fatalf("verified %+v, but the proof was of %+v", got, want)
		}
	})
}
