package main

import (
	"errors"

	"memaudit/study"
	"memaudit/study/input"
)

type globals struct {
	Study         string         `short:"s" env:"MEMAUDIT_STUDY" predictor:"file" placeholder:"FILE" help:"The study; else the only *.study in this folder."`
	As            string         `placeholder:"NAME" help:"Who acts; else the login name."`
	JSON          bool           `name:"json" help:"Print the result as JSON."`
	Encoding      input.Encoding `placeholder:"NAME" help:"How text files are stored, if not as UTF-8: windows-1252, shift_jis and so on."`
	OverruleClock string         `placeholder:"REASON" help:"Write although the system clock is behind the ledger; logs a deviation."`
}

func (g *globals) studyPath() (string, error) {
	if g.Study != "" {
		return g.Study, nil
	}
	return study.Only(".")
}

// with runs a command on the open study, and closes it whatever happens.
func (g *globals) with(work func(*study.Study) error) error {
	path, err := g.studyPath()
	if err != nil {
		return err
	}
	s, err := study.Open(path)
	if err != nil {
		return err
	}
	err = errors.Join(work(s.As(g.As).OverrulingClock(g.OverruleClock)), s.Close())
	warn(s.Warnings())
	return err
}
