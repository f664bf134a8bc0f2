package main

import "memaudit/study/forecasting/power"

type forecastPowerCmd struct {
	System string `arg:"" optional:"" help:"The system to plan for, if not the best-ranked."`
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
