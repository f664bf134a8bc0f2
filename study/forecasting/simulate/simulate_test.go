package simulate

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"memaudit/fixtures/cohort"
	"memaudit/study/refuse"
)

func TestOnlyTheReaderIsCredited(t *testing.T) {
	const cohorts = 5
	var done float64
	table, err := Trial(Defaults(), cohorts, func(d float64) { done = d })
	if err != nil || done != 1 {
		t.Fatalf("error %v, progress %v", err, done)
	}
	for _, row := range table.Forecasters {
		right := 0
		for _, verdict := range row.RightVerdicts {
			right += row.Verdicts[verdict]
		}
		if row.SystemID == cohort.SpoilsControl {
			continue
		}
		if right < 3 || row.Deserving && row.Credited < 0.6 || !row.Deserving && row.Credited > 0 {
			t.Errorf("%s: credited in %v, with %v; want %v", row.SystemID, row.Credited, row.Verdicts, row.RightVerdicts)
		}
		if row.SystemID == cohort.Scattered().ID && (row.BeatsR1 < 1 || row.BeatsCrowd > 0) {
			t.Errorf("a constant should beat an untrained R1, and never the crowd: %+v", row)
		}
		if row.SystemID == cohort.ReadsPerson && row.BeatsCrowd < 1 {
			t.Errorf("the reader should beat the crowd: %+v", row)
		}
		// An impostor that does not beat R2 would test no gate.
		beatsR2 := []string{
			cohort.ReadsPerson, cohort.HolidaysOnly, cohort.HolidaysPlusRoutine, cohort.DropsWorst,
			cohort.TitleReader, cohort.NoisyTitles,
		}
		if slices.Contains(beatsR2, row.SystemID) && *row.MeanSkillVsR2 < 0.015 {
			t.Errorf("%s gains only %v bits", row.SystemID, *row.MeanSkillVsR2)
		}
	}
}

func TestTooShortACohortHasNoSkill(t *testing.T) {
	config := Defaults()
	config.Targets, config.Days = 1, 1
	table, err := Trial(config, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	if row := table.Forecasters[0]; row.MeanSkillVsR2 != nil || row.verdictList() != "not_assessable 2" {
		t.Errorf("got %+v", row)
	}
}

func TestFiles(t *testing.T) {
	config, dir := Defaults(), filepath.Join(t.TempDir(), "cohort")
	config.Targets, config.Days = 3, 14
	if err := WriteFiles(dir, config); err != nil {
		t.Fatal(err)
	}
	const tasks, dropped = 3 * (14 + 2), 1
	for name, want := range map[string]int{
		"targets": 3, "tasks": tasks, "events": tasks, "outcomes": tasks,
		"forecasts": 16*tasks - dropped, "evidence": len(config.generate(0).Evidence),
	} {
		text, err := os.ReadFile(filepath.Join(dir, name+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		for line := range bytes.Lines(text) {
			var record taskKey
			if err := json.Unmarshal(line, &record); err != nil || record.ParticipantID == "" {
				t.Fatalf("%s: %s: %v", name, line, err)
			}
			got++
		}
		if got != want {
			t.Errorf("%s has %d records, want %d", name, got, want)
		}
	}
	if _, refused := refuse.As(WriteFiles(dir, config)); !refused {
		t.Error("an existing folder was not refused")
	}
}

func TestBadSizesWriteNothing(t *testing.T) {
	for name, spoil := range map[string]func(*Config){
		"no targets":      func(c *Config) { c.Targets = 0 },
		"no days":         func(c *Config) { c.Days = 0 },
		"overflow":        func(c *Config) { c.Targets = math.MaxInt },
		"negative signal": func(c *Config) { c.Signal = -0.1 },
		"NaN signal":      func(c *Config) { c.Signal = math.NaN() },
	} {
		config, parent := Defaults(), t.TempDir()
		spoil(&config)
		_, refused := refuse.As(WriteFiles(filepath.Join(parent, "cohort"), config))
		if left, _ := os.ReadDir(parent); !refused || len(left) > 0 {
			t.Errorf("%s: refused %v, left %v", name, refused, left)
		}
	}
	if _, err := Trial(Defaults(), 0, nil); err == nil {
		t.Error("a trial of no cohorts was not refused")
	}
}
