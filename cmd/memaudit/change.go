package main

import (
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/forecasting"
	"memaudit/study/revision"
)

// consent is the flags of a change that is shown before it is made.
type consent struct {
	Why    string `required:"" placeholder:"TEXT" help:"The reason. The report quotes it."`
	Yes    bool   `short:"y" help:"Do not ask."`
	DryRun bool   `help:"Only show what would change."`
}

// change shows a change, and makes it unless the user declines. Without a
// terminal to ask at, a change that must be confirmed is refused.
func (c consent) change(g *globals, s *study.Study, mustConfirm bool, work func(*study.Op) (*revision.Change, error)) error {
	change, err := carryOut(g, revision.Propose(s, work), asking{c.Yes, c.DryRun, !mustConfirm})
	if err == nil && !c.DryRun {
		say("Saved. The earlier state stays readable.")
	}
	return present(g, change, err)
}

type amendCmd struct {
	Plan string `required:"" placeholder:"PLAN" help:"The whole amended plan. Start from plan show --full."`
	consent
}

func (c amendCmd) Run(g *globals, s *study.Study) error {
	amended, err := s.LoadPlan(c.Plan, g.Encoding)
	if err != nil {
		return err
	}
	return c.change(g, s, true, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, c.Why) })
}

type correctCmd struct {
	Cell  string      `arg:"" help:"product/battery/probe."`
	Mark  string      `arg:"" help:"0, 1, 2, NA or NE."`
	Cause audit.Cause `placeholder:"CAUSE" help:"For NE: outage, account_blocked, rate_limited, capture_lost, operator_error, retried or other."`
	consent
}

func (c correctCmd) Run(g *globals) error {
	mark, err := review.ParseMark(c.Mark)
	if err != nil {
		return err
	}
	return g.with(func(s *study.Study) error {
		return c.change(g, s, false, func(op *study.Op) (*revision.Change, error) {
			return review.Correct(op, c.Cell, mark, c.Cause, c.Why)
		})
	})
}

type forecastCorrectCmd struct {
	Task   string `arg:"" help:"Its task_id, or its public id."`
	Answer string `arg:"" help:"What really happened, or unobserved."`
	consent
}

func (c forecastCorrectCmd) Run(g *globals, s *study.Study) error {
	return c.change(g, s, false, func(op *study.Op) (*revision.Change, error) { return forecasting.Correct(op, c.Task, c.Answer, c.Why) })
}

type replaceCmd struct {
	RunID        string   `arg:"" name:"run" help:"product/battery."`
	Item         string   `arg:"" help:"The fact or probe whose reply was copied wrongly, or logged as NE by mistake."`
	ResponseFile []string `required:"" sep:"none" placeholder:"FILE" help:"The product's first reply; - is standard input. Repeat it for each bubble."`
	Cause        string   `required:"" placeholder:"CAUSE" help:"wrong_text or incomplete."`
	Evidence     []string `sep:"none" placeholder:"FILE" help:"A screenshot or recording to keep. May be repeated."`
	SentAt       string   `placeholder:"TIME" help:"When the message was sent, if not at the time recorded."`
	consent
}

func (c replaceCmd) Run(g *globals) error {
	if err := stdinOnce(c.ResponseFile, c.Evidence); err != nil {
		return err
	}
	return g.with(func(s *study.Study) error {
		read, err := recordCmd{ResponseFile: c.ResponseFile, Evidence: c.Evidence, SentAt: c.SentAt}.attempt(s)
		if err != nil {
			return err
		}
		replacement := capture.Replacement{
			Run: c.RunID, Item: c.Item, Bubbles: read.Bubbles, Method: read.Method, Evidence: read.Evidence, SentAt: read.SentAt,
			Cause: audit.Slip(c.Cause), Why: c.Why,
		}
		var warnings []string
		err = c.change(g, s, true, func(op *study.Op) (*revision.Change, error) {
			change, err := capture.Replace(op, replacement)
			if err == nil {
				warnings = change.Warnings
			}
			return change, err
		})
		// At a terminal they have just been shown; a script looks for them on standard error.
		if err == nil && !interactive() {
			warn(warnings)
		}
		return err
	})
}
