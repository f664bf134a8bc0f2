// Package webpage writes a report as one self-contained page, which needs no
// script and no network: the findings for a lay reader, and then as an appendix
// the same document as the console shows.
package webpage

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/study/text/safetext"
)

//go:embed *.html page.css
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"text": func(text any) string { return safetext.Visible(fmt.Sprint(text)) },
	"kind": func(block document.Block) string {
		return strings.TrimLeft(strings.Replace(fmt.Sprintf("%T", block), "document.", "", 1), "*")
	},
	"tone":   toneClass,
	"prose":  prose,
	"record": record,
	"whiskered": func(bars document.Bars) bool {
		return !bars.Intervals && slices.ContainsFunc(bars.Rows, func(bar document.Bar) bool { return bar.Lo < bar.Hi })
	},
	"percent": func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	"strip":   func(bars document.Bars, bar document.Bar) template.HTML { return template.HTML(strip(bars, bar)) }, // It holds only numbers.
	"whole":   func(percent float64) string { return wholePercent(&percent) },
	"file":    chartFile,
	"flip":    func(share float64) float64 { return 1 - share },
}).ParseFS(files, "*.html", "page.css"))

type page struct {
	Title   string
	Results *publish.Results
	Brief   report.Brief
	Dataset dataset

	Memory, Sample, Stages, Retention, Invented *figure
	RetentionFindings, Method                   report.Sentences
	HeatMap                                     *heatMap
	Example                                     *question
	Personas                                    []persona

	Foresight, Appendix outline
	Downloads           []string
}

// Write writes the page. downloads are the other files of the bundle, to link; a page that stands alone has none.
func Write(w io.Writer, v *study.View, all *publish.Results, downloads []string) error {
	runs, err := v.Runs()
	if err := cmp.Or(err, v.KeepPages()); err != nil {
		return err
	}
	p := page{
		Title: all.Title, Results: all, Brief: all.Brief(), Dataset: datasetOf(all, downloads), Downloads: downloads,
		Stages: stageFigure(all.Report), Sample: sampleFigure(all.Report),
		Memory: memoryFigure(all.Report), Retention: retentionFigure(all.Report), Invented: inventedFigure(all.Report),
		RetentionFindings: retentionFindings(all.Report), HeatMap: heatMapOf(all.Report), Personas: personasOf(runs),
		Foresight: outlineOf("f", all.Foresight()),
		Appendix:  outlineOf("s", slices.Concat(all.Opening(), all.Recall(), all.Log(), all.Edition.Document())),
	}
	if all.Rehearsal {
		p.Title += " (" + all.Kind() + ")"
		p.Dataset.Name = safetext.Line(p.Title)
	}
	if len(all.Products) > 0 {
		p.Method = all.MethodInBrief()
	}
	annex, err := capture.ReadAnnex(v)
	if err != nil {
		return err
	}
	p.Example, err = example(annex, p.Personas, all.Edition)
	if err != nil {
		return err
	}
	if err := templates.ExecuteTemplate(w, "top", p); err != nil {
		return err
	}
	for _, persona := range p.Personas {
		if err := persona.writeAnswers(w, annex, all.Edition); err != nil {
			return err
		}
	}
	return templates.ExecuteTemplate(w, "bottom", p)
}
