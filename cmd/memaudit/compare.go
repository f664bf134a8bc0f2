package main

import (
	"memaudit/study/publish/compare"
)

type compareCmd struct {
	Old     string   `arg:"" predictor:"file" help:"The earlier study or bundle."`
	New     string   `arg:"" predictor:"file" help:"The later one."`
	MaxDrop *float64 `placeholder:"POINTS" help:"Exit 5 if a memory score fell by more than this, or a product of OLD is absent or incomplete in NEW."`
	HTML    string   `name:"html" placeholder:"FILE" help:"Also write the comparison as a page."`
}

func (c compareCmd) Run(g *globals) error {
	if c.MaxDrop != nil && !compare.ValidDrop(*c.MaxDrop) {
		return usageError("--max-drop takes percentage points from 0 to 100, such as 10")
	}
	progress, finish := progressBar("Comparing")
	result, err := compare.Of(c.Old, c.New, progress)
	finish()
	if err != nil {
		return err
	}
	if c.MaxDrop != nil {
		result.CheckDrop(*c.MaxDrop)
	}
	if c.HTML != "" {
		if err := result.SavePage(c.HTML); err != nil {
			return err
		}
		say("Wrote %s.", c.HTML)
	}
	if err := show(g, result, result.Document); err != nil || result.Check == nil || result.Check.Passed {
		return err
	}
	for _, failure := range result.Check.Failures {
		tell("error", failure)
	}
	return errDropped
}
