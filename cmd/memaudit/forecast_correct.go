package main

import (
	"memaudit/study"
	"memaudit/study/forecasting"
	"memaudit/study/revision"
)

type forecastCorrectCmd struct {
	Task   string `arg:"" help:"Its task_id, or its public id."`
	Answer string `arg:"" help:"What really happened, or unobserved."`
	consent
}

func (c forecastCorrectCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		return c.change(g, s, false, func(op *study.Op) (*revision.Change, error) { return forecasting.Correct(op, c.Task, c.Answer, c.Why) })
	})
}
