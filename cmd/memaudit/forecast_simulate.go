package main

import (
	"time"

	"memaudit/study/forecasting/simulate"
)

type forecastSimulateCmd struct {
	Dir     string  `arg:"" optional:"" help:"A new folder for one cohort's files."`
	Cohorts *int    `placeholder:"N" help:"Write nothing: score N cohorts, and count each forecaster's verdicts."`
	Seed    uint64  `default:"1" help:"The same seed gives the same cohort."`
	Targets int     `default:"50" help:"How many people."`
	Days    int     `default:"90" help:"How many days, with a task a day for each person."`
	Signal  float64 `default:"0.035" help:"About how many bits over R2 reading the person is worth."`
	Start   string  `placeholder:"DATE" help:"The first day, if not 2026-01-05."`
}

func (c forecastSimulateCmd) Run(g *globals) (err error) {
	if (c.Dir == "") == (c.Cohorts == nil) {
		return usageError("give either a new folder for one cohort's files, or --cohorts N for a table of verdicts")
	}
	config := simulate.Defaults()
	config.Seed, config.Targets, config.Days, config.Signal = c.Seed, c.Targets, c.Days, c.Signal
	if c.Start != "" {
		config.Start, err = startOfDate("--start", c.Start, time.UTC)
		if err != nil {
			return err
		}
	}
	if c.Cohorts == nil {
		err := simulate.WriteFiles(c.Dir, config)
		return stored(g, err, c.Dir, "The simulated cohort is in %s. Its README.txt says how to score it.", c.Dir)
	}
	progress, finish := progressBar("Scoring cohorts")
	table, err := simulate.Trial(config, *c.Cohorts, progress)
	finish()
	return present(g, table, err)
}
