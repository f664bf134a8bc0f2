package main

import (
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/review"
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

func (c amendCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		amended, err := s.LoadPlan(c.Plan, g.Encoding)
		if err != nil {
			return err
		}
		return c.change(g, s, true, func(op *study.Op) (*revision.Change, error) { return revision.Amend(op, amended, c.Why) })
	})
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
			return review.CorrectWithCause(op, c.Cell, mark, c.Cause, c.Why)
		})
	})
}
