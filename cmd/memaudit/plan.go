package main

import (
	"fmt"
	"io"
	"os"

	"memaudit/study"
	"memaudit/study/audit/power"
	"memaudit/study/plan"
	"memaudit/study/plan/benchmark"
	"memaudit/study/plan/editor"
	"memaudit/study/plan/yaml"
	"memaudit/study/text/safetext"
	"memaudit/study/text/words"
)

type planCmd struct {
	Template planTemplateCmd `cmd:"" help:"Print a commented plan to start from." example:"plan template > plan.yaml"`
	Show     planShowCmd     `cmd:"" help:"Print the study's plan as YAML." example:"plan show --full"`
	Check    planCheckCmd    `cmd:"" help:"Run the checks that come before the lock." example:"plan check plan.yaml"`
	Power    planPowerCmd    `cmd:"" help:"Show the smallest gap that the audit can find, beside its cost." example:"plan power plan.yaml"`
	Edit     planEditCmd     `cmd:"" help:"Change the draft in your editor, or replace it from a file." example:"plan edit --plan plan.yaml"`
}

type planTemplateCmd struct{}

func (planTemplateCmd) Run() error { return printText(plan.Template()) }

type planShowCmd struct {
	Full bool `help:"Spell out the built-in batteries, to read or edit them."`
}

func (c planShowCmd) Run(g *globals, s *study.Study) error {
	p, err := s.Plan()
	if err != nil {
		return err
	}
	if g.JSON {
		return safetext.WriteJSON(os.Stdout, p)
	}
	text, err := p.YAML(c.Full)
	if err != nil {
		return err
	}
	warn(yaml.ReadBackWarnings(text))
	return printText(string(text))
}

// planSource is the argument of a command that reads a plan.
type planSource struct {
	File string `arg:"" optional:"" help:"A plan file; else the study's plan."`
}

func (c planSource) read(g *globals) (*plan.Plan, error) {
	if c.File != "" {
		return plan.Load(c.File, g.Encoding, nil)
	}
	return fromStudy(g, (*study.Study).Plan)
}

type planPowerCmd struct {
	Source planSource `embed:""`
}

func (c planPowerCmd) Run(g *globals) error {
	p, err := c.Source.read(g)
	if err != nil {
		return err
	}
	estimate, err := power.Of(p)
	return present(g, estimate, err)
}

type planCheckCmd struct {
	Source planSource `embed:""`
}

func (c planCheckCmd) check(g *globals) (plan.Findings, error) {
	if c.Source.File == "" {
		return fromStudy(g, checkPlanOf)
	}
	p, err := c.Source.read(g)
	if err != nil {
		return plan.Findings{}, err
	}
	return p.Check(), nil
}

func checkPlanOf(s *study.Study) (plan.Findings, error) {
	p, err := s.Plan()
	if err != nil {
		return plan.Findings{}, err
	}
	return s.CheckPlan(p)
}

func (c planCheckCmd) Run(g *globals) error {
	findings, err := c.check(g)
	if err != nil {
		return err
	}
	if g.JSON || len(findings.Errors) == 0 {
		if err := show(g, findings, findings.Document); err != nil {
			return err
		}
	} else {
		warn(findings.Warnings)
	}
	return findings.Refusal()
}

type planEditCmd struct {
	Plan string `placeholder:"PLAN" help:"Replace the draft with this file instead of opening an editor."`
}

func (c planEditCmd) Run(g *globals, s *study.Study) (err error) {
	var draft *plan.Plan
	if c.Plan != "" {
		draft, err = s.LoadPlan(c.Plan, g.Encoding)
	} else {
		draft, err = editPlan(s)
	}
	if err != nil {
		return err
	}
	if err := s.SaveDraft(draft); err != nil {
		return err
	}
	warnOfErrors(draft)
	return done(g, saved{OK: true}, nil, "Saved the draft.")
}

func editPlan(s *study.Study) (*plan.Plan, error) {
	if err := s.Read((*study.View).RequireDraft); err != nil {
		return nil, err
	}
	if !interactive() {
		return nil, usageError("an editor needs a terminal; give the new draft with --plan FILE")
	}
	earlier, err := study.Query(s, (*study.View).Plan)
	if err != nil {
		return nil, err
	}
	edit, err := editor.Open(earlier)
	if err != nil {
		return nil, err
	}
	program := edit.Editor()
	program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := program.Run(); err != nil {
		return nil, fmt.Errorf("the editor failed: %w; name one in $EDITOR", err)
	}
	return edit.Finish()
}

func warnOfErrors(draft *plan.Plan) {
	for _, problem := range draft.Check().Errors {
		tell("warning", "this will block the lock: "+problem)
	}
}

type lockCmd struct {
	Yes bool `short:"y" help:"Accept the warnings, and do not ask."`
}

func (c lockCmd) Run(g *globals, s *study.Study) error {
	asked := !c.Yes && interactive()
	if asked {
		if err := askToLock(s); err != nil {
			return err
		}
	}
	lock, err := s.Lock(c.Yes || asked)
	if err != nil {
		return err
	}
	if !asked {
		warn(lock.Accepted)
	}
	say("%s Publish this hash before you start.", lock.Summary())
	if g.JSON {
		return safetext.WriteJSON(os.Stdout, lock)
	}
	return printText(lock.Hash + "\n")
}

func askToLock(s *study.Study) error {
	if err := s.Read((*study.View).RequireDraft); err != nil {
		return err
	}
	findings, err := checkPlanOf(s)
	if err != nil {
		return err
	}
	if err := findings.Refusal(); err != nil {
		return err
	}
	warn(findings.Warnings)
	return confirm("Lock the plan? After this, only a published amendment changes it.")
}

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
	return done(g, saved{true, c.Out}, nil,
		"Wrote %s from %s (--sample chooses another), with %s and %s. Next: name it under batteries in a plan.",
		c.Out, battery.ID, words.Count(len(battery.Facts), "fact"), words.Count(len(battery.Probes), "probe"))
}
