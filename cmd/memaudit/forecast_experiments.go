package main

import (
	"memaudit/study"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/publish"
)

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

func (forecastExperimentsCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		progress, finish := progressBar("Scoring")
		all, err := publish.WithForecasts(s, progress)
		finish()
		if err != nil {
			return err
		}
		return show(g, all.Experiments, all.Experiments.Document)
	})
}
