package main

import (
	"os"
	"runtime/debug"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/publish"
	"memaudit/study/publish/bundle"
	"memaudit/study/publish/compare"
	"memaudit/study/refuse"
	"memaudit/study/text/document"
)

type reportCmd struct {
	Format string `enum:"text,json,markdown,md,csv" default:"text" help:"text, json, markdown, or csv for one row a cell."`
	Recall bool   `help:"Only the audit; in a large study, scoring the forecasts takes longer."`
}

func (c reportCmd) compute(s *study.Study, progress study.Progress) (*publish.Results, error) {
	if !c.Recall && c.Format != "csv" {
		return publish.Of(s, progress)
	}
	audit, err := gather.Report(s)
	return &publish.Results{Report: audit}, err
}

func (c reportCmd) Run(g *globals, s *study.Study) error {
	progress, finish := progressBar("Computing")
	all, err := c.compute(s, progress)
	finish()
	if err != nil {
		return err
	}
	switch c.Format {
	case "markdown", "md":
		return all.Document().WriteMarkdown(os.Stdout)
	case "csv":
		var text strings.Builder
		if err := all.CellTable().WriteCSV(&text); err != nil {
			return err
		}
		return printText(text.String())
	case "json":
		g.JSON = true
	}
	return show(g, all, all.Document)
}

type showCmd struct {
	Cell string `arg:"" help:"product/battery/probe, or a fact named the same way."`
	Raw  bool   `help:"Print only the response; into a file or pipe, byte for byte."`
}

func (c showCmd) Run(g *globals, s *study.Study) error {
	detail, err := capture.DetailOf(s, c.Cell)
	switch {
	case err != nil:
		return err
	case !c.Raw:
		return show(g, detail, func() document.Document {
			return append(document.Document{document.Heading(s.Footing().Titled(detail.Cell))}, detail.Document()...)
		})
	case detail.Response == nil:
		return refuse.Because("%s has no response", detail.Cell).Hint("leave out --raw to see why")
	}
	return printText(*detail.Response)
}

type exportCmd struct {
	Dir        string   `arg:"" help:"A folder that does not exist yet."`
	Pseudonyms bool     `help:"Name reviewers and operators by role and number."`
	Withhold   []string `sep:"none" placeholder:"WHAT" help:"Evidence to leave out: all, a run, a cell, a file's name or its hash; or notes, for those that look private. May be repeated."`
	Why        string   `placeholder:"TEXT" help:"Why it is withheld."`
	Publish    []string `sep:"none" placeholder:"WHAT" help:"Private text and evidence to put in. Named as for --withhold; or names, for login names."`
	Yes        bool     `short:"y" help:"Go ahead although text that would be public looks private."`
	Creator    string   `placeholder:"NAME" help:"Who publishes the results."`
	Licence    string   `aliases:"license" placeholder:"NAME" help:"Their licence, by name or address."`
	URL        string   `name:"url" placeholder:"ADDRESS" help:"Where the folder will stand on the web."`
	Summary    string   `placeholder:"TEXT" help:"Your own summary, shown on the page and marked as yours."`
}

// bundleHeap has memory collected sooner when a large study is exported or checked. One that needs more still takes it.
const bundleHeap = 376 << 20

func (c exportCmd) Run(g *globals) error {
	debug.SetMemoryLimit(bundleHeap)
	options := bundle.Options{
		Publication: publish.Publication{Creator: c.Creator, Licence: c.Licence, URL: c.URL, Summary: c.Summary},
		Pseudonyms:  c.Pseudonyms, Withhold: c.Withhold, Why: c.Why, Publish: c.Publish,
	}
	err := g.with(func(s *study.Study) error {
		progress, finish := progressBar("Exporting")
		proposal := bundle.Propose(s, c.Dir, options)
		proposal.Watch(progress)
		exported, err := carryOut(g, proposal, asking{yes: c.Yes})
		finish()
		return conclude(g, exported, err, exported.Warnings...)
	})
	// A study too damaged to open fails the export's check as well.
	if refusal, ok := refuse.As(err); ok && refusal.Kind == refuse.Damaged {
		return refusal.Of(refuse.Unverified)
	}
	return err
}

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
	return exitError(exitDropped)
}
