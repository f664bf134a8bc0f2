// Package webpage writes a report as one self-contained page, which needs no
// script and no network. It renders the same document as the console does.
package webpage

import (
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

//go:embed page.html page.css
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"text": func(text any) string { return safetext.Visible(fmt.Sprint(text)) },
	"kind": func(block document.Block) string {
		return strings.TrimLeft(strings.Replace(fmt.Sprintf("%T", block), "document.", "", 1), "*")
	},
	"tone": func(tone document.Tone) string {
		return [...]string{"plain", "faint", "strong", "accent", "good", "warning", "bad"}[tone]
	},
	"whiskered": func(bars document.Bars) bool {
		return !bars.Intervals && slices.ContainsFunc(bars.Rows, func(bar document.Bar) bool { return bar.Lo < bar.Hi })
	},
	"percent": func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	"flip":    func(share float64) float64 { return 1 - share },
	"value":   func(value *float64) float64 { return *value },
}).ParseFS(files, "page.html", "page.css"))

type head struct {
	Title     string
	Opening   document.Document
	Sections  []section
	Dataset   dataset
	Downloads []string
	HasCells  bool
}

type cell struct {
	Name, Standing string
	Blocks         document.Document
	Evidence       []evidence
}

type evidence struct{ Name, SHA256, Withheld string }

// Write writes the page. downloads are the other files of the bundle, to link.
func Write(w io.Writer, v *study.View, all *publish.Results, downloads []string) error {
	top := head{Title: all.Title, Dataset: datasetOf(all, downloads), Downloads: downloads, HasCells: len(all.Cells) > 0}
	if all.Rehearsal {
		top.Title += " (" + all.Kind() + ")"
		top.Dataset.Name = safetext.Line(top.Title)
	}
	for _, block := range all.Document() {
		if heading, ok := block.(document.Heading); ok {
			top.Sections = append(top.Sections, section{ID: fmt.Sprint("s", len(top.Sections)+1), Heading: string(heading)})
		} else if len(top.Sections) == 0 {
			top.Opening.Add(block)
		} else {
			top.Sections[len(top.Sections)-1].Blocks.Add(block)
		}
	}
	if err := templates.ExecuteTemplate(w, "top", top); err != nil {
		return err
	}
	if err := writeCells(w, v, all.Edition); err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, "bottom", top)
}

// writeCells writes a run at a time, so that no more than one is in memory.
func writeCells(w io.Writer, v *study.View, edition *publish.Edition) error {
	runs, err := v.Runs()
	if err != nil {
		return err
	}
	for _, run := range runs {
		cells := make([]cell, len(run.Steps))
		for i := range run.Steps {
			step := &run.Steps[i]
			detail, err := capture.DetailIn(v, run, step)
			if err != nil {
				return err
			}
			cells[i] = cell{Name: step.ID, Standing: "fact", Evidence: evidenceOf(detail, edition)}
			if step.Probe != nil {
				cells[i].Name, cells[i].Standing = fmt.Sprintf("Day %d: %s", step.Day, step.ID), report.Standing(step.Outcome)
			}
			detail.Evidence = nil
			cells[i].Blocks = detail.Document()
		}
		facts := len(run.Script.Battery.Facts)
		err := templates.ExecuteTemplate(w, "run", struct {
			Name         string
			Cells, Facts []cell
		}{run.Product.Name + " (" + run.ID + ")", cells[facts:], cells[:facts]})
		if err != nil {
			return err
		}
	}
	return nil
}

func evidenceOf(detail *capture.Detail, edition *publish.Edition) (files []evidence) {
	for _, file := range detail.Evidence {
		shown := evidence{Name: file.Name, SHA256: file.SHA256}
		if edition != nil {
			if at := slices.IndexFunc(edition.Withheld, func(w publish.Withheld) bool { return w.SHA256 == file.SHA256 }); at >= 0 {
				shown.Withheld = edition.Withheld[at].Why
			}
		}
		files = append(files, shown)
	}
	return files
}
