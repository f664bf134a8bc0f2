package main

import (
	"memaudit/study"
	"memaudit/study/forecasting/daily"
)

type forecastPreviewCmd struct{}

func (forecastPreviewCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		prospect, err := daily.Preview(s)
		return present(g, prospect, err)
	})
}
