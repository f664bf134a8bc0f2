package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Phase is the part of a product's responses that came under one set-up.
type Phase struct {
	plan.Setup
	// From is when the first of its messages was sent.
	From  time.Time
	tally rubric.Tally
}

// findPhases goes by what each response was recorded under, so it sees a change by capture and by amendment alike.
func (r *Report) findPhases(source Source) {
	for i := range r.Products {
		product := &r.Products[i]
		cells := map[plan.Setup][]rubric.Mark{}
		for _, run := range source.Runs {
			if run.Product.ID == product.ID {
				product.addPhases(run, source.Replies[run.ID], cells)
			}
		}
		for j := range product.Phases {
			product.Phases[j].tally = rubric.Count(cells[product.Phases[j].Setup])
		}
		slices.SortStableFunc(product.Phases, func(a, b Phase) int { return a.From.Compare(b.From) })
	}
}

func (p *Product) addPhases(run *audit.Run, replies runReplies, cells map[plan.Setup][]rubric.Mark) {
	for i := range run.Steps {
		step := &run.Steps[i]
		reply := replies.at(i)
		if !reply.recorded() || step.Record == nil {
			continue
		}
		setup := reply.setup.Value()
		at := slices.IndexFunc(p.Phases, func(phase Phase) bool { return phase.Setup == setup })
		if at < 0 {
			at = len(p.Phases)
			p.Phases = append(p.Phases, Phase{Setup: setup, From: step.Record.SentAt})
		}
		phase := &p.Phases[at]
		if step.Record.SentAt.Before(phase.From) {
			phase.From = step.Record.SentAt
		}
		if step.Probe != nil {
			cells[setup] = append(cells[setup], step.Mark)
		}
	}
}

// SetupChanged reports whether any response came under another set-up than the plan now names.
func (p *Product) SetupChanged() bool {
	return slices.ContainsFunc(p.Phases, func(phase Phase) bool { return phase.Setup != p.Setup })
}

// SetupOf gives a product's subscription, model and memory settings and, where they changed, the score on each side.
func (r *Report) SetupOf(p *Product) document.Document {
	if !p.SetupChanged() {
		return document.Document{document.Fields{
			{Label: "Subscription", Value: p.Plan}, {Label: "Model", Value: p.Model}, {Label: "Memory", Value: p.Memory},
		}}
	}
	var d document.Document
	if len(p.Phases) == 1 {
		d.Say(document.Warning, "The plan names %s, but every response of %s came under another set-up.", setupText(p.Setup), p.Name)
	} else {
		d.Say(document.Warning, "The set-up of %s changed during the study, and its score mixes the parts below. "+
			"They hold different questions, so a gap between them does not measure the change.", p.Name)
	}
	table := document.NewTable("Set-up", "First used", ">Cells answered", ">Valid", ">Points")
	for _, phase := range p.Phases {
		tally := phase.tally
		table.Row(setupText(phase.Setup), r.time(phase.From), strconv.Itoa(tally.Planned), strconv.Itoa(tally.Valid), Fraction(tally))
	}
	d.Add(table)
	return d
}

func setupText(s plan.Setup) string {
	const unknown = "not stated"
	return fmt.Sprintf("model %s, subscription %s, memory %s", cmp.Or(s.Model, unknown), cmp.Or(s.Plan, unknown), cmp.Or(s.Memory, unknown))
}

// SetupChanges has a section for each product whose set-up changed.
func (r *Report) SetupChanges() (d document.Document) {
	for i := range r.Products {
		if p := &r.Products[i]; p.SetupChanged() {
			d.Add(document.Subheading(p.Name))
			d.Add(r.SetupOf(p)...)
		}
	}
	return d
}

// deviationTable gives a changed set-up one row for its product, though it is logged with every message that follows.
func (r *Report) deviationTable() *document.Table {
	type change struct{ product, note string }
	changeOf := func(d Deviation) change {
		product, _, _ := strings.Cut(d.Run, "/")
		return change{product, d.Note}
	}
	messages := map[change]int{}
	for _, deviation := range r.Deviations {
		if deviation.Kind == audit.SetupChanged {
			messages[changeOf(deviation)]++
		}
	}
	table := document.NewTable("Where", "When, by whom", "What")
	for _, deviation := range r.Deviations {
		place, note := cmp.Or(strings.TrimSuffix(deviation.Run+"/"+deviation.Item, "/"), "whole study"), deviation.Note
		if deviation.Kind == audit.SetupChanged {
			count := messages[changeOf(deviation)]
			delete(messages, changeOf(deviation))
			if count == 0 {
				continue
			}
			if count > 1 {
				note += fmt.Sprintf(" (the first of %d such messages to this product)", count)
			}
		}
		if deviation.message != "" {
			const longest = 60
			note = "“" + words.Shortened(deviation.message, longest) + "”: " + note
		}
		if w := deviation.Withdrawn; w != nil {
			note = fmt.Sprintf("Withdrawn as false by %s, %s: “%s”. The flag was: %s", w.By, r.time(w.At), w.Why, note)
		}
		table.Row(place, r.time(deviation.At)+", "+deviation.By, note)
	}
	return table
}
