package main

import (
	"slices"

	"memaudit/study/audit/review"
	"memaudit/study/audit/review/practice"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

type reviewPracticeCmd struct {
	Number int    `arg:"" optional:"" default:"1" help:"Which case."`
	Mark   string `arg:"" optional:"" help:"Your mark, to have it explained."`
}

func (c reviewPracticeCmd) Run(g *globals) error {
	cases, err := practice.Cases()
	if err != nil {
		return err
	}
	if c.Number < 1 || c.Number > len(cases) {
		return refuse.Because("there is no practice case %d", c.Number).Hint("choose from 1 to %d", len(cases))
	}
	chosen := &cases[c.Number-1]
	if c.Mark == "" {
		defer say("Answer with: memaudit review practice %d MARK", c.Number)
		return show(g, chosen.Blinded, func() document.Document {
			return slices.Concat(document.Document{document.Heading(chosen.Code + ", " + practice.Label)},
				chosen.Exchange(), chosen.Guide())
		})
	}
	mark, err := review.ParseMark(c.Mark)
	if err != nil {
		return err
	}
	feedback := chosen.Judge(mark)
	return show(g, feedback, feedback.Document)
}
