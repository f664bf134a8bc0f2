package main

import (
	"strconv"

	"memaudit/study"
	"memaudit/study/text/document"
)

type flagsCmd struct{}

func (flagsCmd) Run(g *globals, s *study.Study) error {
	flags, err := s.Flags()
	if err != nil {
		return err
	}
	return show(g, flags, func() document.Document {
		if len(flags) == 0 {
			return document.Text(document.Plain, "There is no automatic flag to withdraw.")
		}
		table := document.NewTable("Number", "Where", "What")
		for _, flag := range flags {
			table.Row(strconv.Itoa(flag.Number), flag.Place(), flag.Note)
		}
		return document.Document{table}
	})
}

type unflagCmd struct {
	Number int    `arg:"" help:"The flag's number, as flags lists it."`
	Why    string `required:"" placeholder:"TEXT" help:"Why it is false. This is published."`
}

func (c unflagCmd) Run(g *globals, s *study.Study) error {
	flag, err := s.WithdrawFlag(c.Number, c.Why)
	return done(g, flag, err, "Withdrawn from %s: %s. The report lists it with your reason.", flag.Place(), flag.Note)
}
