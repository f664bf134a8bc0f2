package main

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func scoreFiles(f folder, forecasts, outcomes string, flags ...string) scoreboardJSON {
	f.t.Helper()
	return ask[scoreboardJSON](f, append([]string{"forecast", "score", "--forecasts", forecasts, "--outcomes", outcomes}, flags...)...)
}

func (b scoreboardJSON) system(t *testing.T, id string) systemJSON {
	t.Helper()
	for _, system := range b.Systems {
		if system.ID == id {
			return system
		}
	}
	t.Fatalf("no row for %s", id)
	return systemJSON{}
}

const pointTolerance = 1e-6

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// compareSkills leaves out the intervals, since the expected ones are of another kind.
func compareSkills(t *testing.T, what string, got, want *skillJSON) {
	t.Helper()
	if got == nil || want == nil {
		if got != want {
			t.Errorf("%s is %+v, want %+v", what, got, want)
		}
		return
	}
	wantNear(t, what, got.Bits, want.Bits, pointTolerance)
}

func compareGates(t *testing.T, what string, got, want gateJSON) {
	t.Helper()
	wantNear(t, what+" true skill", got.True, want.True, pointTolerance)
	wantNear(t, what+" permuted skill", got.Permuted, want.Permuted, pointTolerance)
	compareSkills(t, what+" loss", got.Loss, want.Loss)
}

func compareSystems(t *testing.T, got, want systemJSON) {
	t.Helper()
	want.Verdict = got.Verdict // It rests on the intervals.
	if got.systemCountsJSON != want.systemCountsJSON || got.Calibration.Status != want.Calibration.Status {
		t.Errorf("got %+v, calibration %s\nwant %+v, calibration %s", got.systemCountsJSON, got.Calibration.Status,
			want.systemCountsJSON, want.Calibration.Status)
	}
	wantNear(t, want.ID+" log score", got.LogScore, want.LogScore, pointTolerance)
	wantNear(t, want.ID+" Brier", got.Brier, want.Brier, pointTolerance)
	wantNear(t, want.ID+" ECE", got.Calibration.ECE, want.Calibration.ECE, pointTolerance)
	for answer, fit := range want.Calibration.Answers {
		wantNear(t, want.ID+" intercept of "+answer, got.Calibration.Answers[answer].Intercept, fit.Intercept, pointTolerance)
		wantNear(t, want.ID+" slope of "+answer, got.Calibration.Answers[answer].Slope, fit.Slope, pointTolerance)
	}
	compareSkills(t, want.ID+" skill over R1", got.SkillR1, want.SkillR1)
	compareSkills(t, want.ID+" skill over R2", got.SkillR2, want.SkillR2)
	compareGates(t, want.ID+" permutation", got.Permutation, want.Permutation)
	compareGates(t, want.ID+" transplant", got.Transplant, want.Transplant)
}

func TestForecastScoresMatchAnIndependentImplementation(t *testing.T) {
	t.Parallel()
	for _, set := range []struct {
		name, extension string
		flags           []string
	}{
		{"paper-row", ".jsonl", []string{"--r1", "R1", "--r2", "R2"}},
		{"cracker", ".csv", nil},
		{"world-cup", ".csv", nil},
	} {
		t.Run(set.name, func(t *testing.T) {
			t.Parallel()
			dir := outsideData(t, set.name)
			got := scoreFiles(newFolder(t), filepath.Join(dir, "forecasts"+set.extension),
				filepath.Join(dir, "outcomes"+set.extension), set.flags...)
			want := decode[scoreboardJSON](t, readFile(t, dir, "expected.json"))
			if len(want.Systems) == 0 || len(got.Systems) != len(want.Systems) {
				t.Fatalf("%d systems, want %d", len(got.Systems), len(want.Systems))
			}
			for _, system := range want.Systems {
				compareSystems(t, got.system(t, system.ID), system)
			}
		})
	}
}

func TestForecastScoreTakesAStrangerArmByName(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.ok("forecast", "simulate", "cohort", "--signal", "0.2", "--targets", "20", "--days", "60")
	f.write("renamed.jsonl", strings.ReplaceAll(readFile(t, f.dir, "cohort", "forecasts.jsonl"), "reads-person.stranger", "control"))
	without := scoreFiles(f, "renamed.jsonl", "cohort/outcomes.jsonl")
	with := scoreFiles(f, "renamed.jsonl", "cohort/outcomes.jsonl", "--stranger", "control")
	if got := without.system(t, "reads-person"); got.Verdict != "beats_routine" || got.SkillR3 != nil || len(without.Systems) != 9 {
		t.Errorf("with no control, among %d rows: %+v", len(without.Systems), got)
	}
	if got := with.system(t, "reads-person"); got.Verdict != "target_specific" || got.SkillR3 == nil || len(with.Systems) != 8 {
		t.Errorf("with its control, among %d rows: %+v", len(with.Systems), got)
	}
}

type csvRow map[string]string

func readCSV(t *testing.T, path ...string) (rows []csvRow) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(readFile(t, path...), "\ufeff"))).ReadAll()
	must(t, err)
	for _, line := range lines[1:] {
		row := csvRow{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func (r csvRow) number(t *testing.T, column string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(r[column], 64)
	must(t, err)
	return value
}

func TestForecastPerTaskRowsHoldTheRightBaselines(t *testing.T) {
	t.Parallel()
	dir, f := outsideData(t, "cracker"), newFolder(t)
	scoreFiles(f, filepath.Join(dir, "forecasts.csv"), filepath.Join(dir, "outcomes.csv"), "--per-task", "rows.csv")
	baselines := map[string]csvRow{}
	for _, row := range readCSV(t, dir, "baselines.csv") {
		baselines[row["task_id"]] = row
	}
	rows := readCSV(t, f.dir, "rows.csv")
	if want := len(readCSV(t, dir, "forecasts.csv")); len(rows) != want {
		t.Fatalf("%d rows, want %d", len(rows), want)
	}
	for _, got := range rows {
		task := got["task_id"]
		want := baselines[task]
		if got["r2_admitted"] != want["r2_admitted"] {
			t.Errorf("%s: r2_admitted is %q, want %q", task, got["r2_admitted"], want["r2_admitted"])
		}
		for _, brand := range []string{"kleebler", "nabisco", "private", "sunshine"} {
			for _, column := range []string{"r1_" + brand, "r2_" + brand} {
				wantNear(t, task+" "+column, got.number(t, column), want.number(t, column), pointTolerance)
			}
		}
		if t.Failed() {
			return
		}
	}
}

func TestForecastScoreLoadsTheTargetSpaceSamples(t *testing.T) {
	t.Parallel()
	dir := outsideData(t, "targetspace")
	got := scoreFiles(newFolder(t), filepath.Join(dir, "sample_forecasts.jsonl"), filepath.Join(dir, "sample_outcomes.jsonl"))
	if len(got.Systems) != 6 {
		t.Fatalf("%d systems, want 6", len(got.Systems))
	}
	for _, system := range got.Systems {
		if system.Forecasts != 6 || system.Targets != 2 {
			t.Errorf("%+v, want 6 forecasts about 2 targets", system.systemCountsJSON)
		}
	}
}

// Ana defers her review, against her routine; Ben completes his.
const (
	workedForecasts = `system_id,participant_id,task_id,task_type,forecast_time,resolution_time,p_completes,p_defers
mine,ana,a1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.30,0.70
crowd,ana,a1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.85,0.15
routine,ana,a1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.90,0.10
mine,ben,b1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.90,0.10
crowd,ben,b1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.50,0.50
routine,ben,b1,review,2026-03-02T08:00:00Z,2026-03-02T17:00:00Z,0.90,0.10
`
	workedOutcomes = "task_id,observed_answer\na1,defers\nb1,completes\n"
)

func TestForecastWorkedExample(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("forecasts.csv", workedForecasts)
	f.write("outcomes.csv", workedOutcomes)
	board := scoreFiles(f, "forecasts.csv", "outcomes.csv", "--r1", "crowd", "--r2", "routine", "--per-task", "rows.csv")
	rows := readCSV(t, f.dir, "rows.csv")
	if board.Baselines != "supplied" || len(board.Systems) != 1 || len(rows) != 2 || rows[0]["task_id"] != "a1" {
		t.Fatalf("board %+v\nrows %v", board, rows)
	}
	const rounding = 0.005
	wantNear(t, "skill over R1", rows[0].number(t, "skill_vs_r1_bits"), 2.22, rounding)
	wantNear(t, "skill over R2", rows[0].number(t, "skill_vs_r2_bits"), 2.81, rounding)
	if got := board.Systems[0]; got.Verdict != "not_assessable" || got.Permutation.Status != "not_assessable" {
		t.Errorf("one day gives %+v", got)
	}
}

func TestForecastRefusalsNameFileLineAndField(t *testing.T) {
	t.Parallel()
	spoil := func(from, to string) string { return strings.Replace(workedForecasts, from, to, 1) }
	for name, c := range map[string]struct{ forecasts, outcomes, place string }{
		"out of range":   {spoil("0.85,0.15", "0.85,1.15"), workedOutcomes, "forecasts.csv, line 3, probabilities"},
		"bad sum":        {spoil("0.85,0.15", "0.85,0.25"), workedOutcomes, "forecasts.csv, line 3, probabilities"},
		"resolves first": {spoil("T17:", "T07:"), workedOutcomes, "forecasts.csv, line 2, resolution_time"},
		"unknown answer": {workedForecasts, "task_id,observed_answer\na1,forgets\n", "outcomes.csv, line 2, observed_answer"},
		"two outcomes":   {workedForecasts, workedOutcomes + "a1,completes\n", "outcomes.csv, line 4, observed_answer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			f.write("forecasts.csv", c.forecasts)
			f.write("outcomes.csv", c.outcomes)
			got := f.run("", "forecast", "score", "--forecasts", "forecasts.csv", "--outcomes", "outcomes.csv")
			if got.code != 3 || got.stdout != "" || !strings.Contains(got.stderr, c.place) || !causeAndRemedy.MatchString(got.stderr) {
				t.Errorf("got %+v, want a refusal of %s", got, c.place)
			}
		})
	}
}
