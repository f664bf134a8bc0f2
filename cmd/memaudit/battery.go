package main

import (
	"io"

	"memaudit/study"
	"memaudit/study/plan/benchmark"
	"memaudit/study/text/words"
)

type batteryCmd struct {
	File     string `arg:"" help:"A LoCoMo or LongMemEval JSON file."`
	Out      string `arg:"" help:"The battery to write, such as locomo.yaml."`
	Sample   string `placeholder:"ID" help:"A LoCoMo sample_id, or LongMemEval question ids with commas; else the first conversation or five items."`
	Probes   int    `placeholder:"N" help:"Keep at most this many probes, spread over the categories."`
	AllTurns bool   `help:"Seed every turn, not only those that the probes need."`
}

func (c batteryCmd) Run(g *globals) error {
	options := benchmark.Options{Sample: c.Sample, Probes: c.Probes, AllTurns: c.AllTurns, Encoding: g.Encoding}
	battery, warnings, err := benchmark.Convert(c.File, options)
	if err != nil {
		return err
	}
	data, err := battery.YAML()
	if err != nil {
		return err
	}
	err = study.WriteNewFile(c.Out, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	warn(warnings)
	return done(g, saved{true, c.Out},
		"Wrote %s from %s (--sample chooses another), with %s and %s. Next: name it under batteries in a plan.",
		c.Out, battery.ID, words.Count(len(battery.Facts), "fact"), words.Count(len(battery.Probes), "probe"))
}
