package tui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/storage"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestAFileThatWasHeldBackIsTrustedByAKey(t *testing.T) {
	t.Parallel()
	s := livetest.Rehearsal(t, `
title: Pilot
forecasting:
  task_types: [builtin:recurring_commitment]
  sources: [{kind: todo, path: "{participant}.csv"}]
  systems: [{id: mine}]
`, "ann")
	export := func(lines ...string) {
		studytest.Check(t, os.WriteFile(filepath.Join(s.Folder(), "ann.csv"), []byte(strings.Join(lines, "\n")), 0o600))
	}
	due := livetest.At(3 * time.Hour)
	export("id,title,due,done,cancelled", "1,Piano,"+due+",,")
	c := openOn(t, s)
	c.goTo("Forecasts")
	c.see("Press d once a day")
	c.do("d", "1 task", "Piano")

	studytest.Advance(t, s, 4*time.Hour)
	export("id,title,due,done", "1,Piano,"+due+",", "2,Taxes,"+due+",yes")
	c.resize(400, 24) // So that no line break parts the hint.
	c.do("d", "its table has lost a column", "press a on Forecasts")
	c.do("abob"+enter, "is not enrolled")
	c.do(ctrlU+"ann"+enter, "Stored 1 outcome")
}

func TestAnInterruptedWithdrawalIsFinishedByAKey(t *testing.T) {
	t.Parallel()
	s := livetest.Rehearsal(t, livetest.Plan, "ann", "bob")
	kept := filepath.Join(t.TempDir(), "kept")
	studytest.Check(t, s.Backup(kept))
	_, err := forecasting.ProposeWithdrawal(s, "bob", false).Commit()
	studytest.Check(t, err)
	// The withdrawal was killed before it had purged this backup.
	leftover := filepath.Join(storage.BackupFolder(s.Path()), "000001-lock.study")
	studytest.Check(t, os.Rename(kept, leftover))

	c := openSized(t, tui.Options{Path: s.Path()}, 160, 24)
	c.see("clean-up did not finish", "press W on")
	c.goTo("Forecasts")
	c.do("W", "This cannot be undone")
	c.do("y", "Rebuilt the file")
	c.do(esc, "To do")
	c.gone("clean-up did not finish")
	if _, err := os.Stat(leftover); !os.IsNotExist(err) {
		t.Errorf("the backup that holds bob is still there (%v)", err)
	}
}

func TestAnotherSampleOfABenchmarkIsChosenOnAForm(t *testing.T) {
	t.Chdir(t.TempDir())
	const talk = `"conversation": {"speaker_a": "Ann", "speaker_b": "Bob", "session_1_date_time": "1:56 pm on 8 May, 2023",
		"session_1": [{"speaker": "Ann", "dia_id": "D1:1", "text": "My dog is called Biscuit."}]}`
	studytest.Check(t, os.WriteFile("locomo.json", []byte(`[{"sample_id": "conv-1", `+talk+`, "qa": []},
		{"sample_id": "conv-2", `+talk+`, "qa": [{"question": "What is Ann's dog called?", "answer": "Biscuit", "evidence": ["D1:1"], "category": 4}]}]`),
		0o600))
	c := open(t, tui.Options{})
	c.do(enter, "It heads the report")
	c.do("Benchmark"+strings.Repeat(enter, 5), "Product name")
	c.do("Alpha"+strings.Repeat(enter, 9), "Whom will you play?")
	c.do(down+enter+enter+"locomo.json"+enter, "Choose a sample", "would not do")
	c.do(enter+enter, "or keep fewer probes")
	c.do("conv-2"+enter+enter, "What does not fit")
	c.do(esc, "First reviewer")
	c.do(esc+enter, "conv-2")
}
