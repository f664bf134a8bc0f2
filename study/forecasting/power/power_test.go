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
	"memaudit/study/audit/report"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
	"memaudit/study/text/document"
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
	d, s := cohort.Generate(config).Dataset(append([]string{}, systems...)...), forecast.Defaults()
	return must(scoreboard.Of(d, forecast.Fit(d, s), s, scoreboard.Supplied{}, nil))
}

func TestPredictsFreshCohorts(t *testing.T) {
	// The pilot is large, so that this tests the method and not the pilot's luck.
	table := must(Of(pilot(200, cohort.DefaultDays, cohort.ReadsPerson), Options{Targets: []int{8, 20, 40}}))
	for _, row := range table.Rows {
		const cohorts = 100
		var seen, effect float64
		for seed := range uint64(cohorts) {
			fresh := scored(cohort.Config{Seed: seed + 1, Targets: row.Targets}, cohort.ReadsPerson).Systems[0]
			effect += fresh.SkillVsR2.Bits / cohorts
			if fresh.Verdict == forecast.TargetSpecific {
				seen += 1.0 / cohorts
			}
		}
		given := table.power(row.Targets, effect).Credited
		t.Logf("%d targets: saw %.2f; predicted %.2f, and %.2f at the cohorts' effect of %.3f", row.Targets, seen, row.Credited, given, effect)
		if math.Abs(given-seen) > 0.1 || math.Abs(row.Credited-seen) > 0.1 {
			t.Errorf("%d targets: the predictions are too far off", row.Targets)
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
		// The allowance for days only ever widens an interval.
		if row.Routine < 0.01 || row.Routine > 0.031 {
			t.Errorf("with no effect, %d targets beat routine %v of the time, want up to 0.025", row.Targets, row.Routine)
		}
	}
}

func TestAPlanSizesItsOwnSystemAndNeverAnArm(t *testing.T) {
	board := pilot(12, 60, cohort.ReadsPerson, cohort.RoutineReplay, cohort.HolidaysOnly)
	board.Plan = &plan.Forecasting{Systems: []plan.System{
		{ID: "idle"}, {ID: cohort.RoutineReplay}, {ID: cohort.HolidaysOnly}, {ID: cohort.ReadsPerson, ArmOf: cohort.HolidaysOnly},
	}}
	if got := DefaultSystem(board); got != cohort.RoutineReplay {
		t.Errorf("with no primary comparison it sizes %s", got)
	}
	for _, on := range []string{cohort.HolidaysOnly, cohort.ReadsPerson} {
		board.Plan.Primary = []string{on, cohort.RoutineReplay}
		if got := must(choose(board, "")).SystemID; got != cohort.HolidaysOnly {
			t.Errorf("with %s as primary it sizes %s", on, got)
		}
	}
}

func TestATestThatThePilotDidNotMakeHasNoChance(t *testing.T) {
	d, s := cohort.Generate(cohort.Config{Targets: 12, Days: 60}).Dataset(cohort.ReadsPerson), forecast.Defaults()
	for i := range d.Systems {
		system := &d.Systems[i]
		system.Stranger = ""
		system.Forecasts = slices.DeleteFunc(system.Forecasts, func(f forecast.Forecast) bool {
			return d.Strata[d.Tasks[f.Task].Stratum].Type == forecast.CanaryType
		})
	}
	table := must(Of(must(scoreboard.Of(d, forecast.Fit(d, s), s, scoreboard.Supplied{}, nil)), Options{Targets: []int{20}}))
	text := strings.Join(strings.Fields(strings.Join(table.Document().Lines(200, document.Unpainted), " ")), " ")
	if table.SizedFor != forecast.BeatsRoutine || !strings.Contains(text, "That is not credit") ||
		!strings.Contains(text, "% "+report.Nothing+" "+report.Nothing) {
		t.Errorf("it sizes %s: %s", table.SizedFor, text)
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
