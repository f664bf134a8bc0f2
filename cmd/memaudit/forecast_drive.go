package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"memaudit/study"
	"memaudit/study/forecasting/daily"
	"memaudit/study/forecasting/sources"
	"memaudit/study/refuse"
	"memaudit/study/text/span"
)

type forecastDriveCmd struct {
	AcceptLoss []string `placeholder:"ID" sep:"none" help:"Trust this participant's files, so that what they lack is truly gone. May be repeated."`
}

func (c forecastDriveCmd) Run(g *globals, s *study.Study) error {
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
	return cmp.Or(conclude(g, outcome, err), unattended(outcome.Problems))
}

type forecastPreviewCmd struct{}

func (forecastPreviewCmd) Run(g *globals, s *study.Study) error {
	prospect, err := daily.Preview(s)
	return present(g, prospect, err)
}

type forecastDeriveCmd struct {
	File        string    `arg:"" help:"A calendar, exported as an .ics file."`
	Dir         string    `arg:"" help:"A new folder for tasks.csv and outcomes.csv."`
	Participant string    `required:"" placeholder:"ID" help:"Whose calendar it is."`
	Timezone    string    `required:"" placeholder:"ZONE" help:"Their time zone, such as Europe/Paris."`
	From        string    `required:"" placeholder:"DATE" help:"The first day."`
	To          string    `required:"" placeholder:"DATE" help:"The day after the last."`
	Lead        span.Span `default:"1d" help:"How long before its planned start each occurrence is forecast."`
}

func (c forecastDeriveCmd) Run(g *globals) (err error) {
	d := sources.Derivation{File: c.File, Encoding: g.Encoding, Participant: c.Participant, Lead: c.Lead.Duration(), Now: time.Now()}
	if d.Lead < time.Minute {
		return refuse.Because("--lead %q is not a length of time", c.Lead).Hint("write it as 1d or 12h")
	}
	d.Zone, err = time.LoadLocation(c.Timezone)
	if err != nil || c.Timezone == "" || d.Zone == time.Local {
		return refuse.Because("--timezone %q is not a time zone", c.Timezone).Hint("give a name such as Europe/Paris")
	}
	d.From, err = startOfDate("--from", c.From, d.Zone)
	if err != nil {
		return err
	}
	d.To, err = startOfDate("--to", c.To, d.Zone)
	if err != nil {
		return err
	}
	derived, err := sources.Derive(c.Dir, d)
	return conclude(g, derived, err, derived.Warnings...)
}

func startOfDate(flag, text string, zone *time.Location) (time.Time, error) {
	start, err := time.ParseInLocation(time.DateOnly, text, zone)
	if err != nil {
		return start, refuse.Because("%s %q is not a date", flag, text).Hint("write it as year-month-day, such as 2026-01-05")
	}
	return start, nil
}
