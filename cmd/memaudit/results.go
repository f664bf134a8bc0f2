package main

import (
	"os"

	"memaudit/study"
	"memaudit/study/bundle"
	"memaudit/study/document"
	"memaudit/study/refuse"
)

type reportCmd struct {
	Format string `enum:"text,json,markdown,md,csv" default:"text" help:"text, json, markdown, or csv for one row a cell."`
}

func (c reportCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		results, err := s.Report()
		if err != nil {
			return err
		}
		switch c.Format {
		case "markdown", "md":
			return results.Document().WriteMarkdown(os.Stdout)
		case "csv":
			return printTable(results.CellTable())
		case "json":
			g.JSON = true
		}
		return show(g, results, results.Document)
	})
}

type showCmd struct {
	Cell string `arg:"" help:"product/battery/probe, or a fact named the same way."`
	Raw  bool   `help:"Print only the response; into a file or pipe, byte for byte."`
}

func (c showCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		detail, err := s.Detail(c.Cell)
		switch {
		case err != nil:
			return err
		case !c.Raw:
			return show(g, detail, func() document.Document {
				return append(document.Document{document.Heading(detail.Cell)}, detail.Document()...)
			})
		case detail.Response == nil:
			return refuse.Because("%s has no response", detail.Cell).Hint("leave out --raw to see why")
		}
		return printText(*detail.Response)
	})
}

type exportCmd struct {
	Dir string `arg:"" help:"A folder that does not exist yet."`
}

func (c exportCmd) Run(g *globals) error {
	return g.with(func(s *study.Study) error {
		if err := bundle.Export(s, c.Dir); err != nil {
			return err
		}
		return done(g, saved{true, c.Dir}, "Exported to %s.", c.Dir)
	})
}
