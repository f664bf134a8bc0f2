package main

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/charmbracelet/x/term"

	"memaudit/study"
	"memaudit/study/demo"
	"memaudit/study/plan"
	"memaudit/study/publish/sequel"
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
	// The console hears the signals itself, and puts the terminal back before it ends.
	_, stop := interruptible()
	defer stop()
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
		return done(g, saved{true, path}, nil, "The simulated study is in %s.", path)
	}
	return openConsole(g, path)
}

type newCmd struct {
	File         string `arg:"" help:"The study file, such as spring.study."`
	Plan         string `xor:"source" placeholder:"PLAN" help:"A YAML plan, or a bundle's plan.json. Without one, write the plan in the console."`
	From         string `xor:"source" predictor:"file" placeholder:"OLD" help:"An earlier study or bundle: its products and rules, with fresh personas."`
	SamePersonas bool   `help:"With --from, keep the personas too, so that the two studies can be paired."`
	Rehearsal    bool   `help:"Make a practice study, whose clock can be advanced."`
}

// draft gives a nil plan where the console is to write it.
func (c newCmd) draft(g *globals) (sequel.Draft, error) {
	switch {
	case c.From != "":
		progress, finish := progressBar("Verifying")
		defer finish()
		return sequel.From(c.From, c.SamePersonas, progress)
	case c.SamePersonas:
		return sequel.Draft{}, usageError("--same-personas needs --from OLD")
	case c.Plan != "":
		loaded, err := plan.Load(c.Plan, g.Encoding, nil)
		return sequel.Draft{Plan: loaded}, err
	}
	return sequel.Draft{}, nil
}

// name has the console go by a name in the new study, and says who it will act as.
func (c newCmd) name(actor string) string {
	if actor != "" {
		if s, err := study.Open(c.File); err == nil && errors.Join(s.As(actor).RememberActor(), s.Close()) == nil {
			return "The console will act as " + actor + "; u on Today changes that."
		}
	}
	return "Who are you? Until you press u on Today, or give --as NAME, the ledger has your login name."
}

func (c newCmd) Run(g *globals) error {
	drafted, err := c.draft(g)
	if err != nil {
		return err
	}
	draft := drafted.Plan
	if err := study.Create(c.File, study.Options{Plan: draft, Actor: g.As, Rehearsal: c.Rehearsal}); err != nil {
		return err
	}
	warn(drafted.Warnings)
	if c.From != "" {
		say("%s", c.name(cmp.Or(g.As, drafted.Actor)))
	}
	next := "write its plan in the console: memaudit -s " + c.File
	if draft != nil {
		warnOfErrors(draft)
		next = "memaudit -s " + c.File + " lock"
		if c.From != "" && len(draft.Check().Errors) > 0 {
			next = "fill in what is missing, on the console's Plan screen or with memaudit -s " + c.File + " plan edit"
		}
		if slices.ContainsFunc(draft.Products, draft.LacksAccounts) {
			next = "give the ids of fresh accounts, on the console's Plan screen or with memaudit -s " + c.File + " plan edit"
		}
	}
	kind := "a real study, whose clock cannot be advanced (for practice, use --rehearsal)"
	if c.Rehearsal {
		kind = "a rehearsal"
	}
	return done(g, saved{true, c.File}, nil, "Created %s, %s. Next: %s", c.File, kind, next)
}
