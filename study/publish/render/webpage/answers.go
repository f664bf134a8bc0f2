package webpage

import (
	"io"
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// persona is one battery, and each product's run of it.
type persona struct {
	*plan.Battery
	runs []*audit.Run
}

func personasOf(runs []*audit.Run) (personas []persona) {
	for _, run := range runs {
		at := slices.IndexFunc(personas, func(p persona) bool { return p.ID == run.Script.Battery.ID })
		if at < 0 {
			at, personas = len(personas), append(personas, persona{Battery: run.Script.Battery})
		}
		personas[at].runs = append(personas[at].runs, run)
	}
	return personas
}

// question is one message with every product's answer.
type question struct {
	Persona, ID, Day, Prompt, Key string
	Told                          []string
	Answers                       []answer
}

type answer struct {
	Product, Mark, Text string
	Tone                document.Tone
	// Prompt is set where this product was sent another wording.
	Prompt   string
	Replied  bool
	Record   document.Document
	Evidence []evidence
}

type evidence struct{ Name, SHA256, Withheld string }

// question reads the item at a position in the persona's script.
func (p persona) question(annex *capture.Annex, at int, edition *publish.Edition) (*question, error) {
	item := p.runs[0].Steps[at].Item
	q := &question{
		Persona: p.Persona.Name, ID: item.ID, Day: audit.DayName(item.Day), Prompt: item.Say, Told: p.runs[0].Script.Behind(item),
	}
	if item.Probe != nil {
		q.Key = item.Probe.Key
	}
	for _, run := range p.runs {
		step := &run.Steps[at]
		detail, err := annex.Detail(run, step)
		if err != nil {
			return nil, err
		}
		product := report.Product{Name: run.Product.Name, Control: run.Product.Control}
		a := answer{Product: product.Label(), Text: detail.Text(), Replied: detail.Response != nil, Evidence: evidenceOf(detail, edition)}
		a.Mark, a.Tone = markOf(step)
		if run.Protocol.Sampled() && step.MachineAlone() {
			a.Mark += ", by the machine alone"
		}
		if detail.Prompt != q.Prompt {
			a.Prompt = detail.Prompt
		}
		detail.Evidence = nil
		a.Record = detail.Document()
		q.Answers = append(q.Answers, a)
	}
	return q, nil
}

func markOf(step *audit.Step) (string, document.Tone) {
	switch {
	case step.Mark == rubric.NE:
		return "No evidence: " + words.Spaced(step.Cause), document.Faint
	case step.Mark == rubric.NA:
		return "Not available", document.Faint
	case step.Probe == nil:
		return "Not scored", document.Faint
	case step.Mark == rubric.Correct:
		return "Right: 2 points", document.Good
	case step.Mark == rubric.Partial:
		return "Partly right: 1 point", document.Warning
	case step.Mark == rubric.Failed:
		return "Wrong: 0 points", document.Bad
	}
	return "No mark yet", document.Faint
}

// example is the first memory question with the greatest variety of marks. A rule picks it, so nobody can flatter a product.
func example(annex *capture.Annex, personas []persona, edition *publish.Edition) (*question, error) {
	var chosen persona
	position, most := 0, 0
	for _, p := range personas {
		for at := range p.runs[0].Steps {
			if probe := p.runs[0].Steps[at].Probe; probe == nil || report.GroupOf(probe) != report.Memory {
				continue
			}
			given := map[int]bool{}
			for _, run := range p.runs {
				if points, valid := run.Steps[at].Mark.Points(); valid {
					given[points] = true
				}
			}
			if len(given) > most {
				chosen, position, most = p, at, len(given)
			}
		}
	}
	if most == 0 {
		return nil, nil
	}
	return chosen.question(annex, position, edition)
}

// writeAnswers writes a question at a time, so that no more than one is in memory.
func (p persona) writeAnswers(w io.Writer, annex *capture.Annex, edition *publish.Edition) error {
	for _, part := range []struct {
		Name     string
		from, to int
	}{
		{p.Persona.Name + " (" + p.ID + "): the questions", len(p.Facts), len(p.runs[0].Steps)},
		{p.Persona.Name + " (" + p.ID + "): what the products were told", 0, len(p.Facts)},
	} {
		if err := templates.ExecuteTemplate(w, "part", part.Name); err != nil {
			return err
		}
		for at := part.from; at < part.to; at++ {
			q, err := p.question(annex, at, edition)
			if err != nil {
				return err
			}
			if err := templates.ExecuteTemplate(w, "entry", q); err != nil {
				return err
			}
		}
		if _, err := io.WriteString(w, "</details>\n"); err != nil {
			return err
		}
	}
	return nil
}

func evidenceOf(detail *capture.Detail, edition *publish.Edition) (files []evidence) {
	for _, file := range detail.Evidence {
		files = append(files, evidence{file.Name, file.SHA256, edition.WhyWithheld(file.SHA256, file.Private)})
	}
	return files
}
