package main

import (
	"errors"

	"github.com/alecthomas/kong"

	"memaudit/study"
	"memaudit/study/audit/review"
	"memaudit/study/audit/review/packet"
	"memaudit/study/input"
	"memaudit/study/text/caution"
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

// fromStudy is with, for work that gives a result.
func fromStudy[T any](g *globals, work func(*study.Study) (T, error)) (result T, err error) {
	err = g.with(func(s *study.Study) (err error) {
		result, err = work(s)
		return err
	})
	return result, err
}

// reviewing runs a command on a reviewer's work: a packet, if -s names one, else the study.
func (g *globals) reviewing(work func(r review.Work, footing caution.Footing) error) error {
	path := g.Study
	if packets := packet.InFolder("."); path == "" && len(packets) == 1 && len(study.InFolder(".")) == 0 {
		path = packets[0]
	}
	if !packet.Is(path) {
		return g.with(func(s *study.Study) error { return work(review.InStudy{Study: s}, s.Footing()) })
	}
	p, err := packet.Open(path)
	if err != nil {
		return err
	}
	return work(p, caution.Footing{Rehearsal: p.Rehearsal})
}

// dispatch runs the chosen command on what its Run asks for: the study, a reviewer's work, or neither.
// A command that must check its arguments before anything is opened asks for neither, and does the opening.
func (g *globals) dispatch(parsed *kong.Context) error {
	switch command := parsed.Selected().Target.Interface().(type) {
	case interface {
		Run(*globals, *study.Study) error
	}:
		return g.with(func(s *study.Study) error { return command.Run(g, s) })
	case interface {
		Run(*globals, review.Work, caution.Footing) error
	}:
		return g.reviewing(func(work review.Work, footing caution.Footing) error { return command.Run(g, work, footing) })
	}
	return parsed.Run(g)
}
