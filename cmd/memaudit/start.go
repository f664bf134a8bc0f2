package main

import (
	"cmp"
	"os"

	"github.com/charmbracelet/x/term"

	"memaudit/study"
	"memaudit/study/demo"
	"memaudit/study/plan"
	"memaudit/tui"
)

type consoleCmd struct{}

func (consoleCmd) Run(g *globals) error {
	path := g.Study
	if paths := study.InFolder("."); path == "" && len(paths) == 1 {
		path = paths[0]
	}
	return openConsole(g, path)
}

func hasTerminal() bool { return interactive() && term.IsTerminal(os.Stdout.Fd()) }

func openConsole(g *globals, path string) error {
	if !hasTerminal() {
		return usageError("the console needs a terminal; in a script, name a command such as `memaudit status`")
	}
	return tui.Run(tui.Options{Path: path, As: g.As})
}

type demoCmd struct {
	File      string `arg:"" optional:"" help:"Where to write it. Without this, demo.study is built or reopened."`
	NoConsole bool   `help:"Only build it."`
}

func (c demoCmd) Run(g *globals) error {
	build := demo.Ensure
	if c.File != "" {
		build = func() error { return demo.Build(c.File) }
	}
	say("Getting the simulated study ready…")
	if err := build(); err != nil {
		return err
	}
	path := cmp.Or(c.File, demo.DefaultPath)
	if c.NoConsole || !hasTerminal() {
		return done(g, saved{true, path}, "The simulated study is in %s.", path)
	}
	return openConsole(g, path)
}

type newCmd struct {
	File      string `arg:"" help:"The study file, such as spring.study."`
	Plan      string `placeholder:"PLAN" help:"A YAML plan. Without one, write the plan in the console."`
	Rehearsal bool   `help:"Make a practice study, whose clock can be advanced."`
}

func (c newCmd) Run(g *globals) (err error) {
	options := study.Options{Actor: g.As, Rehearsal: c.Rehearsal}
	next := "write its plan in the console: memaudit -s " + c.File
	if c.Plan != "" {
		options.Plan, err = plan.Load(c.Plan, nil)
		if err != nil {
			return err
		}
		warn(options.Plan.DecodingWarnings())
		next = "memaudit -s " + c.File + " lock"
	}
	if err := study.Create(c.File, options); err != nil {
		return err
	}
	if options.Plan != nil {
		warnOfErrors(options.Plan)
	}
	return done(g, saved{true, c.File}, "Created %s. Next: %s", c.File, next)
}
