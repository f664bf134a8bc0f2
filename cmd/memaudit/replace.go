package main

import (
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/revision"
)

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
