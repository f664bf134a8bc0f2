package main

import (
	"context"
	"errors"
	"os"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting/harness"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

type forecastRunCmd struct {
	System  []string       `placeholder:"ID" help:"Run only this system with its arms, or this one arm. May be repeated."`
	Replay  bool           `help:"Ask the tasks that are past their deadline, and label the forecasts retrospective."`
	Timeout *time.Duration `placeholder:"SPAN" help:"How long the forecaster has for each task: its driver's timeout, or 30s for a command given here."`
	Command []string       `arg:"" optional:"" help:"After --, a command that reads and writes JSON Lines. Without one, each system's driver in the plan is asked."`
}

func (c forecastRunCmd) Run(g *globals) error {
	o := harness.Options{Systems: c.System, Replay: c.Replay, Waiting: warnNow}
	if c.Timeout != nil {
		o.Timeout = *c.Timeout
		if o.Timeout <= 0 {
			return usageError("--timeout must be above zero, such as 30s")
		}
	}
	if len(c.Command) > 0 {
		o.Start = harness.Command(c.Command)
	}
	return g.with(func(s *study.Study) error {
		ctx, stop := interruptible()
		defer stop()
		progress, finish := progressBar("Forecasting")
		o.Progress = progress
		outcome, err := harness.Run(ctx, s, o)
		finish()
		if len(outcome.Undriven) > 0 {
			notice := "the plan has no driver for " + words.List(outcome.Undriven) + "; put a forecaster's command after --"
			if err == nil && len(outcome.Arms) == 0 {
				return usageError(notice)
			}
			outcome.Warnings = append(outcome.Warnings, notice)
		}
		warn(outcome.Warnings)
		if err == nil {
			return conclude(g, outcome, nil)
		}
		if outcome.Total().Asked > 0 {
			say("%s", outcome.Summary())
		}
		if errors.Is(err, context.Canceled) {
			return refuse.Because("the run was interrupted").Hint("run it again to ask what is not sealed")
		}
		return err
	})
}

type forecastExampleCmd struct {
	Print bool `help:"Print a short Python forecaster to build on."`
}

func (c forecastExampleCmd) Run(g *globals) error {
	switch {
	case c.Print && g.JSON:
		return done(g, struct {
			Python string `json:"python"`
		}{harness.PythonExample()}, nil, "Save the field python as forecaster.py.")
	case c.Print:
		return printText(harness.PythonExample())
	case interactive():
		return usageError("this forecaster answers the harness: run `memaudit forecast run -- memaudit forecast example`, or give --print")
	}
	return harness.ServeExample(os.Stdin, os.Stdout)
}
