package power

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"memaudit/fixtures/cohort"
	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/forecasting/simulate"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pilot scores the named forecasters on a cohort whose seed no trial uses.
func pilot(targets, days int, systems ...string) *scoreboard.Scoreboard {
	return scored(cohort.Config{Seed: 9001, Targets: targets, Days: days}, systems...)
}

func scored(config cohort.Config, systems ...string) *scoreboard.Scoreboard {
	d, s := cohort.Generate(config).Dataset(), forecast.Defaults()
	d.Systems = slices.DeleteFunc(d.Systems, func(system forecast.System) bool { return !slices.Contains(systems, system.ID) })
	return must(scoreboard.Of(d, forecast.Fit(d, s), s, scoreboard.Supplied{}, nil))
}

func TestPredictsFreshCohorts(t *testing.T) {
	// The pilot is large, so that this tests the method and not the pilot's luck.
	table := must(Of(pilot(200, cohort.DefaultDays, cohort.ReadsPerson), Options{Targets: []int{8, 20, 40}}))
	for _, row := range table.Rows {
		config := simulate.Defaults()
		config.Targets = row.Targets
		seen := must(simulate.Trial(config, 100, nil)).Forecasters[0]
		if got := table.power(row.Targets, *seen.MeanSkillVsR2).Credited; math.Abs(got-seen.Credited) > 0.1 {
			t.Errorf("%d targets, at the cohorts' effect: predicted %.3f, saw %.3f", row.Targets, got, seen.Credited)
		}
		if math.Abs(row.Credited-seen.Credited) > 0.1 {
			t.Errorf("%d targets, at the pilot's effect: predicted %.3f, saw %.3f", row.Targets, row.Credited, seen.Credited)
		}
	}
	if low, high := table.Rows[0].Credited, table.Rows[2].Credited; low > 0.35 || high < Goal {
		t.Errorf("power runs from %v to %v, and should span low to high", low, high)
	}
}

func TestDefaultsFollowThePilot(t *testing.T) {
	board := pilot(50, 90, cohort.ReadsPerson, cohort.RoutineReplay, cohort.Leaks)
	table := must(Of(board, Options{}))
	if table.SystemID != cohort.ReadsPerson || table.Effect != table.PilotEffect.Bits || table.Smallest == nil {
		t.Fatalf("got %s", must(json.Marshal(table)))
	}
	if !reflect.DeepEqual(table, must(Of(board, Options{}))) {
		t.Error("two runs differ")
	}
	n := *table.Smallest
	if under, at := table.power(n-1, table.effectAt(n-1)).Credited, table.power(n, table.effectAt(n)).Credited; under >= Goal || at < Goal {
		t.Errorf("power is %v just under %d targets, and %v there", under, n, at)
	}
	if text := fmt.Sprint(table.Document()); !strings.Contains(text, fmt.Sprintf("reaches 80%% has %d targets", n)) ||
		!strings.Contains(text, "uncertain") {
		t.Errorf("the document lacks the size or the caution: %s", text)
	}
	for name, o := range map[string]Options{"tasks": {Tasks: 300}, "effect": {Effect: new(0.1)}} {
		if got := *must(Of(board, o)).Smallest; got >= n {
			t.Errorf("with more %s it needs %d targets, not under %d", name, got, n)
		}
	}
	for _, row := range must(Of(board, Options{Effect: new(0.0), Targets: []int{2, 3, 50, 5000}})).Rows {
		if math.Abs(row.Routine-0.025) > 0.006 {
			t.Errorf("with no effect, %d targets beat routine %v of the time, want 0.025", row.Targets, row.Routine)
		}
	}
}

func TestNoSizeCreditsTheUndeserving(t *testing.T) {
	board := pilot(50, 90, cohort.HolidaysOnly, cohort.Overconfident)
	for _, system := range board.Systems {
		if table := must(Of(board, Options{System: system.SystemID})); table.Smallest != nil {
			t.Errorf("%s reaches the goal with %d targets", system.SystemID, *table.Smallest)
		}
	}
}

func TestRefusals(t *testing.T) {
	board := pilot(10, 90, cohort.ReadsPerson, cohort.Leaks)
	for want, c := range map[string]struct {
		board *scoreboard.Scoreboard
		o     Options
	}{
		"too few admitted tasks (0)": {pilot(10, 10, cohort.ReadsPerson), Options{}},
		"too few admitted tasks":     {pilot(1, 90, cohort.ReadsPerson), Options{}},
		"no forecasts":               {pilot(2, 10), Options{}},
		"leak":                       {board, Options{System: cohort.Leaks}},
		"no system":                  {board, Options{System: "absent"}},
		"--targets 1":                {board, Options{Targets: []int{20, 1}}},
		"-1 tasks":                   {board, Options{Tasks: -1}},
		"NaN bits":                   {board, Options{Effect: new(math.NaN())}},
	} {
		if _, err := Of(c.board, c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
