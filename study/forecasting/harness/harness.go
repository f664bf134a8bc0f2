// Package harness walks a forecaster forward through a study's tasks, showing
// each arm only what it may know at the time, and seals what comes back.
package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/plan"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

// DefaultTimeout is how long a forecaster has for one task.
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
	Replay  bool
	Timeout time.Duration
	// Start is called for each arm that has tasks to answer, and after each failure.
	Start    func(context.Context, plan.System) (Forecaster, error)
	Progress study.Progress
}

// Run asks each arm for the forecasts that it has not sealed. If it gives up on
// an arm it goes on to the others, then refuses. The outcome counts what was
// stored, even beside an error.
func Run(ctx context.Context, s *study.Study, o Options) (Outcome, error) {
	outcome := Outcome{Replay: o.Replay, Arms: []Arm{}, Warnings: []string{}}
	if o.Start == nil {
		return outcome, errors.New("the harness was given no forecaster to start")
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	forecasting, err := study.Query(s, forecasting.PlanOf)
	if err != nil {
		return outcome, err
	}
	systems, err := choose(forecasting.Systems, o.Systems)
	if err != nil {
		return outcome, err
	}
	shelf := new(library)
	for i, system := range systems {
		w := &walk{study: s, options: o, system: system, library: shelf, arm: Arm{System: system.ID}}
		err := w.run(ctx, o.Progress.Part(float64(i)/float64(len(systems)), float64(i+1)/float64(len(systems))))
		outcome.add(w)
		if err != nil {
			return outcome, err
		}
	}
	return outcome, outcome.refusal()
}

func choose(all []plan.System, names []string) ([]plan.System, error) {
	var ids []string
	for _, system := range all {
		ids = append(ids, system.ID)
	}
	for _, name := range names {
		if !slices.Contains(ids, name) {
			return nil, refuse.Because("%q is not a system of the locked plan", name).Hint("choose from %s", words.List(ids))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s plan.System) bool {
		return len(names) > 0 && !slices.Contains(names, s.ID) && !slices.Contains(names, s.ArmOf)
	}), nil
}
