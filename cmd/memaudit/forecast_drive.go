package main

import (
	"context"
	"errors"
	"fmt"

	"memaudit/study"
	"memaudit/study/forecasting/daily"
	"memaudit/study/refuse"
	"memaudit/study/text/words"
)

type forecastDriveCmd struct {
	AcceptLoss []string `placeholder:"ID" sep:"none" help:"Trust this participant's files, though they lost open tasks or a column. May be repeated."`
}

func (c forecastDriveCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		ctx, stop := interruptible()
		defer stop()
		progress, finish := progressBar("Forecasting")
		outcome, err := daily.Drive(ctx, s, daily.Options{AcceptLoss: c.AcceptLoss, Progress: progress, Waiting: warnNow})
		finish()
		warn(append(outcome.Notes, outcome.Problems...))
		if err != nil {
			if len(outcome.Stored) > 0 {
				say("%s", outcome.Summary())
			}
			if errors.Is(err, context.Canceled) {
				return refuse.Because("the drive was interrupted").Hint("run it again: what is stored stays, and only the rest is done")
			}
			return err
		}
		if err := done(g, outcome, "%s", outcome.Summary()); err != nil || len(outcome.Problems) == 0 {
			return err
		}
		return fmt.Errorf("%s for someone to look at", words.Count(len(outcome.Problems), "problem"))
	})
}
