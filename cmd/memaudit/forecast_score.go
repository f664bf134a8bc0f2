package main

import (
	"os"
	"runtime/debug"

	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/power"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/input"
	"memaudit/study/input/table"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/text/document"
)

// scoreFlags say what to score: the study, or two files.
type scoreFlags struct {
	Forecasts string         `placeholder:"FILE" help:"Forecasts as JSON Lines, JSON, CSV, TSV or xlsx."`
	Outcomes  string         `placeholder:"FILE" help:"Their outcomes, and any earlier ones."`
	Manifests string         `placeholder:"FILE" help:"For files: evidence manifests to check the forecasts against."`
	R1        string         `name:"r1" placeholder:"SYSTEM" help:"Use this system's forecasts as the crowd baseline."`
	R2        string         `name:"r2" placeholder:"SYSTEM" help:"Use this system's forecasts as the routine baseline."`
	Stranger  string         `placeholder:"SYSTEM" help:"For files: use this system as every other's stranger arm, in place of ID.stranger."`
	Match     forecast.Match `enum:",day,week" default:"" placeholder:"day|week" help:"For files: the period within which the wrong-person gates pair tasks."`
	tableFlags
}

func (f scoreFlags) score(g *globals) (board *scoreboard.Scoreboard, err error) {
	switch {
	case (f.Forecasts == "") != (f.Outcomes == ""):
		return nil, usageError("give both --forecasts and --outcomes, or neither to score the study")
	case f.Outcomes == input.Stdin && (f.Forecasts == input.Stdin || f.Manifests == input.Stdin):
		return nil, usageError("standard input can be read only once")
	case f.Forecasts == "" && f.Manifests != "":
		return nil, usageError("--manifests is for files; load a study's with `memaudit forecast manifest FILE`")
	case f.Forecasts == "" && f.Stranger != "":
		return nil, usageError("--stranger is for files; a study's stranger arms are locked in its plan")
	case f.Forecasts == "" && f.Match != "":
		return nil, usageError("--match is for files; a study's is locked in its plan")
	}
	supplied := f.supplied()
	progress, finish := progressBar("Scoring")
	if f.Forecasts != "" {
		files := scoreboard.Files{
			Forecasts: f.Forecasts,
			Outcomes:  f.Outcomes,
			Manifests: f.Manifests,
			Options:   table.Options{DateOrder: f.DateOrder, Encoding: g.Encoding},
			Match:     f.Match,
			Stranger:  f.Stranger,
		}
		board, err = scoreboard.OfFiles(files, supplied, progress)
	} else {
		board, err = fromStudy(g, func(s *study.Study) (*scoreboard.Scoreboard, error) { return forecasting.Score(s, supplied, progress) })
	}
	finish()
	if err == nil {
		warn(board.Warnings)
	}
	return board, err
}

// scoreBundle takes only the flags that a study would.
func (f scoreFlags) scoreBundle(g *globals, dir string) (*scoreboard.Scoreboard, error) {
	switch {
	case f.Forecasts != "" || f.Outcomes != "" || f.Manifests != "" || f.Match != "" || f.Stranger != "" || f.DateOrder != "":
		return nil, usageError("--forecasts, --outcomes, --manifests, --match, --stranger and --date-order are for files, and not a bundle")
	case g.Study != "" && g.Study != os.Getenv("MEMAUDIT_STUDY"):
		return nil, usageError("name a bundle, or a study with -s, and not both")
	}
	debug.SetMemoryLimit(bundleHeap)
	progress, finish := progressBar("Verifying")
	board, err := bundle.Score(dir, f.supplied(), progress)
	finish()
	if err == nil {
		warn(board.Warnings)
	}
	return board, err
}

func (f scoreFlags) supplied() scoreboard.Supplied { return scoreboard.Supplied{R1: f.R1, R2: f.R2} }

type forecastScoreCmd struct {
	Dir string `arg:"" optional:"" predictor:"file" help:"A bundle, to verify and then score by its frozen baselines."`
	scoreFlags
	PerTask string `placeholder:"OUT.csv" help:"Also write a row for each scored forecast."`
	Detail  bool   `help:"Add each system's calibration and its skill on each participant."`
	Target  string `placeholder:"ID" help:"Show only one participant, with intervals over days."`
}

func (c forecastScoreCmd) scored(g *globals) (*scoreboard.Scoreboard, error) {
	if c.Dir != "" {
		return c.scoreBundle(g, c.Dir)
	}
	return c.score(g)
}

func (c forecastScoreCmd) Run(g *globals) error {
	board, err := c.scored(g)
	if err != nil {
		return err
	}
	var target struct {
		Systems []scoreboard.TargetScores `json:"systems"`
	}
	if c.Target != "" {
		target.Systems, err = board.Target(c.Target)
		if err != nil {
			return err
		}
	}
	if c.PerTask != "" {
		if err := study.ReplaceFile(c.PerTask, board.PerTask(true).WriteCSV); err != nil {
			return err
		}
	}
	if c.Target != "" {
		return show(g, target, func() document.Document { return scoreboard.TargetDocument(target.Systems) })
	}
	return show(g, board, func() document.Document {
		d := board.Document(c.Detail)
		for _, system := range board.Ranked() {
			if c.Detail {
				d = append(append(d, document.Heading(system.SystemID+", by participant")), board.Targets(system.SystemID)...)
			}
		}
		return d
	})
}

type forecastCompareCmd struct {
	On  string `arg:"" help:"The system with the memory, or whatever is under test."`
	Off string `arg:"" help:"The same system without it."`
	scoreFlags
}

func (c forecastCompareCmd) Run(g *globals) error {
	board, err := c.score(g)
	if err != nil {
		return err
	}
	contrast, err := experiments.Compare(board, c.On, c.Off)
	return present(g, contrast, err)
}

type forecastExperimentsCmd struct{}

func (forecastExperimentsCmd) Run(g *globals, s *study.Study) error {
	progress, finish := progressBar("Scoring")
	all, err := publish.WithForecasts(s, progress)
	finish()
	if err != nil {
		return err
	}
	return show(g, all.Experiments, all.Experiments.Document)
}

type forecastPowerCmd struct {
	System string `arg:"" optional:"" help:"The system to plan for, if not the plan's primary or first one, or in files the best-ranked."`
	scoreFlags
	Targets    []int    `placeholder:"N" help:"Numbers of people to try, such as 20,50,100."`
	Tasks      *int     `placeholder:"N" help:"Admitted tasks for each person, if not as many as in the pilot."`
	Effect     *float64 `placeholder:"BITS" help:"The true skill over routine, if not the pilot's."`
	Lift       *float64 `placeholder:"BITS" help:"The true lift in the primary comparison, if not the pilot's."`
	Calibrated bool     `help:"Assume a calibrated forecaster, whatever the pilot showed."`
}

func (c forecastPowerCmd) Run(g *globals) error {
	options := power.Options{System: c.System, Targets: c.Targets, Effect: c.Effect, Lift: c.Lift, Calibrated: c.Calibrated}
	if c.Tasks != nil {
		options.Tasks = *c.Tasks
		if options.Tasks < 1 {
			return usageError("give --tasks 1 or more, or leave it out to follow the pilot")
		}
	}
	board, err := c.score(g)
	if err != nil {
		return err
	}
	table, err := power.Of(board, options)
	return present(g, table, err)
}
