// Package revision amends a locked plan, and shows the before and after of every published change, in either half.
package revision

import (
	"reflect"
	"slices"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Change is the before-and-after view of an amendment, a correction or a replacement.
type Change struct {
	// Version is set only for an amendment.
	Version     string        `json:"version,omitempty"`
	PostHoc     bool          `json:"post_hoc"`
	Differences []string      `json:"differences"`
	Edits       []plan.Edit   `json:"edits,omitempty"`
	Warnings    []string      `json:"warnings"`
	Cells       []CellChange  `json:"cells"`
	Totals      []TotalChange `json:"totals"`
	// Text is set only for a replacement.
	Text *TextChange `json:"text,omitempty"`
	// Outcome is set only for the correction of a forecasting task.
	Outcome *OutcomeChange `json:"outcome,omitempty"`
}

// Propose is for any operation that gives a Change.
func Propose(s *study.Study, work func(*study.Op) (*Change, error)) study.Proposal[*Change] {
	return study.Propose(s, work, func(c *Change) (string, document.Document) {
		return "Make this change? It is published with its reason.", c.Document()
	})
}

// OutcomeChange is a task's answer before and after its correction; either may be "unobserved".
type OutcomeChange struct {
	TaskID        string `json:"task_id"`
	PublicID      string `json:"public_id"`
	ParticipantID string `json:"participant_id"`
	Subject       string `json:"subject"`
	Question      string `json:"question"`
	Before        string `json:"before"`
	After         string `json:"after"`
	// Forecasts counts those that were sealed for the task.
	Forecasts int `json:"forecasts"`
}

func (o *OutcomeChange) document(warnings []string) (d document.Document) {
	d.Say(document.Strong, "Task %s of %s: from %s to %s.", o.TaskID, o.ParticipantID, o.Before, o.After)
	d.Add(document.Fields{{Label: "About", Value: o.Subject}, {Label: "Asked", Value: o.Question}})
	for _, warning := range warnings {
		d.Say(document.Warning, "Note: %s.", warning)
	}
	d.Say(document.Plain, "This bears on %s. Frozen baselines stay.", words.Count(o.Forecasts, "sealed forecast"))
	d.Say(document.Warning, "The report lists it as post hoc, made after the fact, under the id %s.", o.PublicID)
	return d
}

// TextChange is a reply before and after its replacement. Before is nil for an NE that kept none.
type TextChange struct {
	Before  *string `json:"before"`
	After   string  `json:"after"`
	Vouched string  `json:"vouched"`
}

func (t *TextChange) document(warnings []string) (d document.Document) {
	d.Say(document.Strong, "You vouch: %s", t.Vouched)
	for _, warning := range warnings {
		d.Say(document.Warning, "Note: %s.", warning)
	}
	if t.Before != nil {
		d.Add(document.Subheading("Before"), document.Quote(*t.Before))
	}
	d.Add(document.Subheading("After"), document.Quote(t.After))
	return d
}

// CellChange is one affected cell.
type CellChange struct {
	Cell   string `json:"cell"`
	What   string `json:"what"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// TotalChange is a product whose score or denominators move.
type TotalChange struct {
	Product string       `json:"product"`
	Before  rubric.Tally `json:"before"`
	After   rubric.Tally `json:"after"`
}

// Add lists an affected cell. A nil step is one that is not planned.
func (c *Change) Add(cell, what string, before, after *audit.Step) {
	standing := func(step *audit.Step) string {
		if step == nil {
			return "not planned"
		}
		if step.Probe == nil && step.Record != nil && !step.Settled() {
			return "delivered"
		}
		return report.Standing(step.Outcome)
	}
	c.Cells = append(c.Cells, CellChange{cell, what, standing(before), standing(after)})
}

// Total lists the products whose tallies differ between two states of the runs.
func (c *Change) Total(before, after []*audit.Run) {
	var products []string
	tally := func(runs []*audit.Run) map[string][]rubric.Mark {
		cells := map[string][]rubric.Mark{}
		for _, run := range runs {
			if !slices.Contains(products, run.Product.ID) {
				products = append(products, run.Product.ID)
			}
			for _, cell := range run.Cells() {
				cells[run.Product.ID] = append(cells[run.Product.ID], cell.Mark)
			}
		}
		return cells
	}
	was, is := tally(before), tally(after)
	c.Totals = []TotalChange{}
	for _, product := range products {
		if total := (TotalChange{
			product, rubric.Count(was[product]), rubric.Count(is[product]),
		}); !reflect.DeepEqual(total.Before, total.After) {
			c.Totals = append(c.Totals, total)
		}
	}
}

// TotalIn is Total for what an operation has added to the runs.
func (c *Change) TotalIn(op *study.Op) error {
	before, err := op.Runs()
	after := make([]*audit.Run, len(before))
	for i, run := range before {
		after[i] = op.Current(run)
	}
	c.Total(before, after)
	return err
}

// Document lays the change out, totals first.
func (c *Change) Document() (d document.Document) {
	if c.Outcome != nil {
		return c.Outcome.document(c.Warnings)
	}
	if c.Version != "" {
		d.Say(document.Strong, "This changes the plan's %s, as version %s.", words.List(c.Differences), c.Version)
	}
	if c.PostHoc {
		d.Say(document.Warning, "Marks or outcomes exist already, so it is labelled post hoc: made after the fact.")
	}
	if c.Text != nil {
		d.Add(c.Text.document(c.Warnings)...)
	}
	d.Add(report.EditList(c.Edits)...)
	totals := report.NewTallyTable("Product", "")
	for _, total := range c.Totals {
		totals.Row(append([]string{total.Product, "before"}, report.TallyCells(total.Before)...)...)
		totals.Row(append([]string{"", "after"}, report.TallyCells(total.After)...)...)
	}
	if len(c.Totals) > 0 {
		d.Add(totals)
	} else {
		d.Say(document.Faint, "No total changes.")
	}
	// One change often reaches many cells, and is spelt out once.
	tables := map[string]*document.Table{}
	for _, cell := range c.Cells {
		if tables[cell.What] == nil {
			tables[cell.What] = document.NewTable("Cell", "Before", "After")
			d.Add(document.Subheading("Cells affected: "+cell.What), tables[cell.What])
		}
		tables[cell.What].Row(cell.Cell, cell.Before, cell.After)
	}
	if len(c.Warnings) > 0 && c.Text == nil {
		d.Add(document.Subheading("Warnings, which stand among the limitations"), document.List(c.Warnings))
	}
	return d
}
