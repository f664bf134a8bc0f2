package experiments

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/rubric/forecast"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/plan"
)

type trait func(*arm)

// system is target-specific and has all its evidence, until a trait says otherwise. A dot in its id makes it an arm.
func system(id string, traits ...trait) arm {
	a := arm{
		System: plan.System{
			ID:      id,
			Factors: plan.Factors{Model: "large", Tier: "L2", SelfReport: true, Memory: plan.On, History: plan.FullHistory},
		},
		result: &forecast.SystemResult{
			SystemID: id, Verdict: forecast.TargetSpecific, SkillVsHindsight: around(0.2), Sealing: forecast.SelfAttested,
			Scores: forecast.Scores{NForecasts: 90, SkillVsR1: around(0.2), SkillVsR2: around(0.1)},
		},
	}
	if parent, _, isArm := strings.Cut(id, "."); isArm {
		a.ArmOf = parent
	}
	for _, change := range traits {
		change(&a)
	}
	return a
}

func memoryOff(a *arm)              { a.Memory = plan.Off }
func noSelfReport(a *arm)           { a.SelfReport = false }
func dropped(a *arm)                { a.Dropped = 0.3 }
func misassigned(a *arm)            { a.Misassigned = 0.3 }
func ungated(a *arm)                { a.result.Verdict = forecast.NotTargetSpecific }
func tier(t plan.Tier) trait        { return func(a *arm) { a.Tier = t } }
func model(name string) trait       { return func(a *arm) { a.Model = name } }
func product(id string) trait       { return func(a *arm) { a.Product = id } }
func without(memory string) trait   { return func(a *arm) { a.Withheld = memory } }
func history(h plan.History) trait  { return func(a *arm) { a.History = h } }
func skill(bits float64) trait      { return func(a *arm) { a.result.SkillVsR2 = around(bits) } }
func hosted(place plan.Place) trait { return func(a *arm) { a.Privacy.Processing = place } }

func spends(joules, storedBytes float64) trait {
	return func(a *arm) { a.Costs = plan.Costs{Joules: &joules, StoredBytes: &storedBytes} }
}

func around(bits float64) *forecast.Estimate {
	return &forecast.Estimate{Bits: bits, Lo: new(bits - 0.005), Hi: new(bits + 0.005)}
}

// stated is a scoreboard whose results are as the arms state them. No two arms share a task.
func stated(arms ...arm) *scoreboard.Scoreboard {
	settings := forecast.Defaults()
	board := &scoreboard.Scoreboard{
		Plan:   &plan.Forecasting{},
		Scored: forecast.Score(&forecast.Dataset{}, &forecast.Baselines{}, settings, nil),
	}
	board.Settings = settings
	for _, a := range arms {
		board.Plan.Systems = append(board.Plan.Systems, a.System)
		board.Systems = append(board.Systems, *a.result)
	}
	return board
}

func of(arms ...arm) *Experiments { return Of(stated(arms...), nil) }

// expect describes each row, and compares the list.
func expect[T any](t *testing.T, rows []T, describe func(T) string, want ...string) {
	t.Helper()
	got := []string{}
	for _, row := range rows {
		got = append(got, describe(row))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func pairing(c *Contrast) string { return c.On + " > " + c.Off }

func says(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}
