package main

import (
	"runtime/debug"

	"memaudit/study/publish/board"
)

type boardCmd struct {
	Dirs []string `arg:"" name:"dir" predictor:"file" help:"The teams' bundles."`
	HTML string   `name:"html" placeholder:"FILE" help:"Also write the board as a page."`
}

func (c boardCmd) Run(g *globals) error {
	debug.SetMemoryLimit(bundleHeap)
	progress, finish := progressBar("Verifying")
	result, err := board.Of(c.Dirs, progress)
	finish()
	if err != nil {
		return err
	}
	if c.HTML != "" {
		if err := result.SavePage(c.HTML); err != nil {
			return err
		}
		say("Wrote %s.", c.HTML)
	}
	if err := show(g, result, result.Document); err != nil {
		return err
	}
	for _, omitted := range result.LeftOff {
		warnNow("left off " + omitted.Sentence())
	}
	if result.AllVerified() {
		return nil
	}
	tell("hint", "`memaudit verify DIR` gives every finding; ask that team for the original")
	return exitError(exitUnverified)
}
