package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/harness"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input/table"
	"memaudit/study/plan"
	"memaudit/study/studytest"
)

// stating forecasts the chance that it is given for a request.
type stating func(request string) float64

func (f stating) Ask(_ context.Context, line []byte) ([]byte, error) {
	var r request
	err := json.Unmarshal(line, &r)
	p := f(string(line))
	return fmt.Appendf(nil, `{"task_id": %q, "probabilities": {"engaged": %g, "avoided": %g}}`, r.Task.ID, p, 1-p), err
}

func (stating) Stop() string { return "" }

func sentSame(t *testing.T, forecaster stating, evidence ...string) (arms []string) {
	s := livetest.Rehearsal(t, `
title: Same
forecasting:
  task_types: [builtin:obligation]
  systems: [{id: s, tier: L1, self_report: true, arms: {memory: true, self_report: true, tiers: [L0]}}]`, "ann", "bob")
	stored := func(_ forecasting.Receipt, err error) { t.Helper(); studytest.Check(t, err) }
	lines := []string{"evidence_id,participant_id,time,text,tier,memory,self_report,supersedes"}
	for i, item := range evidence {
		lines = append(lines, fmt.Sprintf("%d,bob,%s,Likes tea,%s", i, livetest.At(time.Duration(i-9)*day), item))
	}
	stored(forecasting.AddEvidence(s, livetest.File(t, "e.csv", lines...), table.Options{}))
	livetest.Issue(t, s, livetest.Task("a", "ann", "obligation", 0, day), livetest.Task("b", "bob", "obligation", 0, day))
	_, err := harness.Run(t.Context(), s, harness.Options{Start: func(context.Context, plan.System) (harness.Forecaster, error) { return forecaster, nil }})
	studytest.Check(t, err)
	studytest.Advance(t, s, 2*day)
	stored(forecasting.Resolve(s, forecasting.Resolution{}, table.Options{}))
	board, err := forecasting.Score(s, scoreboard.Supplied{}, nil)
	studytest.Check(t, err)
	totals, err := study.Query(s, forecasting.TotalsOf)
	if studytest.Check(t, err); !slices.Equal(totals.SameInput, board.SameInput) {
		t.Errorf("a bundle would have %v, and the study has %v", totals.SameInput, board.SameInput)
	}
	for _, arm := range []string{"memory-off", "no-self-report", "L0"} {
		if board.SentSame("s", "s."+arm) {
			arms = append(arms, arm)
		}
	}
	return arms
}

func TestArmsThatWereSentTheSameAreKnown(t *testing.T) {
	constant := func(string) float64 { return 0.5 }
	ownStore := func(request string) float64 {
		return map[bool]float64{true: 0.75, false: 0.5}[strings.Contains(request, `"memory":"on"`)]
	}
	calls := 0.0
	noisy := func(string) float64 { calls++; return calls / 16 }
	for name, c := range map[string]struct {
		forecaster stating
		evidence   []string
		want       string
	}{
		"nothing to take away":              {constant, []string{"L0,no,no,"}, "[memory-off no-self-report L0]"},
		"one person has one self-report":    {constant, []string{"L0,no,yes,"}, "[memory-off L0]"},
		"a memory above the lower tier":     {constant, []string{"L1,yes,no,"}, "[no-self-report]"},
		"a row that is no longer a memory":  {constant, []string{"L0,yes,no,", "L0,no,no,0"}, "[memory-off no-self-report L0]"},
		"a program with a store of its own": {ownStore, []string{"L0,no,no,"}, "[no-self-report L0]"},
		"noise on the very same request":    {noisy, []string{"L0,no,no,"}, "[no-self-report]"},
	} {
		if got := fmt.Sprint(sentSame(t, c.forecaster, c.evidence...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
