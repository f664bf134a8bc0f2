// Package harness walks a forecaster forward through a study's tasks, showing
// each arm only what it may know at the time, and seals what comes back.
package harness

import (
	"cmp"
	"context"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// DefaultTimeout is how long a forecaster from Options.Start has for one task.
const DefaultTimeout = 30 * time.Second

// Forecaster is one running instance, which serves one arm.
type Forecaster interface {
	// Ask sends a request line and gives the reply. It must return once ctx
	// ends, and keep no hold on the request.
	Ask(ctx context.Context, request []byte) (reply []byte, err error)
	// Stop ends it, and gives the end of its standard error.
	Stop() string
}

// Options say what to run.
type Options struct {
	// Systems names declared systems, each with its arms, or single arms. Empty means all.
	Systems []string
	// Replay asks the tasks that can no longer be sealed live, and labels the forecasts retrospective.
	Replay bool
	// Timeout, if set, overrides each driver's own.
	Timeout time.Duration
	// Start is called for each arm that has tasks to answer, and after each failure.
	// If it is nil, each system is asked through its own driver, and one without is skipped.
	Start    func(context.Context, plan.System) (Forecaster, error)
	Progress study.Progress
	// Waiting, if set, is told why a system pauses, and for how long.
	Waiting func(notice string)
}

// Run asks each arm for the forecasts that it has not sealed. If it gives up on an arm, or a system
// needs a person, it goes on with the others, then refuses. The outcome counts what was stored, even beside an error.
func Run(ctx context.Context, s *study.Study, o Options) (Outcome, error) {
	outcome := Outcome{Replay: o.Replay, Arms: []Arm{}, Warnings: []string{}}
	locked, err := study.Query(s, forecasting.PlanOf)
	if err != nil {
		return outcome, err
	}
	systems, err := choose(locked.Systems, o.Systems)
	if err != nil {
		return outcome, err
	}
	whole, err := s.Plan()
	if err != nil {
		return outcome, err
	}
	r := &run{study: s, options: o, plan: locked, library: new(library), answered: make(chan *call)}
	outcome.Undriven = r.connect(whole, systems)
	err = r.askAll(ctx)
	for _, w := range r.walks {
		if w.begun {
			outcome.add(w)
		}
	}
	for _, l := range r.links {
		if cut := cutAmong(l.readings); cut > 0 {
			outcome.warn("the server of %s counted too few tokens for %s, so it may have cut the evidence; raise its context length",
				l.name, words.Count(cut, "prompt"))
		}
	}
	return outcome, cmp.Or(err, outcome.refusal())
}

func choose(all []plan.System, names []string) ([]plan.System, error) {
	var ids []string
	for _, system := range all {
		ids = append(ids, system.ID)
	}
	for _, name := range names {
		if !slices.Contains(ids, name) {
			return nil, refuse.Because("%q is not a system of the locked plan", name).
				Of(refuse.Missing).Hint("choose from %s", words.List(ids))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s plan.System) bool {
		return len(names) > 0 && !slices.Contains(names, s.ID) && !slices.Contains(names, s.ArmOf)
	}), nil
}
