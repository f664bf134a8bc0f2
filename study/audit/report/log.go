package report

import (
	"cmp"
	"fmt"
	"strings"

	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Log holds what a reader needs to weigh the figures.
func (r *Report) Log() document.Document {
	var d document.Document
	section := func(heading string, table *document.Table, after ...document.Block) {
		d.Add(document.Heading(heading))
		if len(table.Rows) == 0 {
			d.Say(document.Faint, "None.")
			return
		}
		d.Add(table)
		d.Add(after...)
	}
	if len(r.Products) > 0 {
		section("NE log", r.failureTable(), document.Fields{
			{Label: "Cells by product", Value: CountsText(r.NEByProduct)},
			{Label: "Cells by operator", Value: CountsText(r.NEByOperator)},
		})
	}
	section("Deviations", r.deviationTable())
	if len(r.KeyFlags) > 0 {
		section("Keys that reviewers doubted", r.keyFlagTable())
	}
	exclusions := document.NewTable("Product", "Why it was left out")
	for _, exclusion := range r.Exclusions {
		exclusions.Row(exclusion.Name, exclusion.Why)
	}
	section("Exclusions", exclusions)
	d.Add(document.Heading("Amendments"))
	if len(r.Amendments) == 0 {
		d.Say(document.Faint, "None.")
	}
	d.Add(r.AmendmentList()...)
	corrections := document.NewTable("Cell", "Change", "When, by whom", "Why")
	for _, c := range r.Corrections {
		change := fmt.Sprintf("%s → %s", c.From, c.To)
		if c.Superseded {
			change += ", since superseded by an amendment or a replacement"
		}
		corrections.Row(c.Cell, change, r.time(c.At)+", "+c.By, c.Why)
	}
	section("Corrections to marks", corrections)
	if len(r.Replacements) > 0 {
		section("Replaced responses", r.replacementTable())
	}
	d.Add(document.Heading("Limitations"), document.List(r.Limitations))
	return d
}

func (r *Report) failureTable() *document.Table {
	table := document.NewTable("Item", "Cause", "Operator", "Note")
	for _, failure := range r.NELog {
		note := failure.Note
		if failure.GivenBy != "" {
			note = "Marked NE by " + failure.GivenBy + ": " + note
		}
		table.Row(fmt.Sprintf("%s (%s)", failure.Item, failure.Kind), words.Spaced(failure.Cause), cmp.Or(failure.Operator, Nothing), note)
	}
	return table
}

func (r *Report) keyFlagTable() *document.Table {
	table := document.NewTable("Probe", "When, by whom", "Note", "The key")
	for _, flag := range r.KeyFlags {
		answer := "stands"
		if flag.AmendedIn != "" {
			answer = "amended in " + flag.AmendedIn
		}
		table.Row(flag.Probe, r.time(flag.At)+", "+flag.By, flag.Note, answer)
	}
	return table
}

// AmendmentList gives the plan versions after the lock.
func (r *Report) AmendmentList() (d document.Document) {
	for _, amendment := range r.Amendments {
		version := amendment.Version
		if amendment.PostHoc {
			version += " (post hoc: made once marks or outcomes existed)"
		}
		d.Add(document.Fields{
			{Label: "Version", Value: version, Tone: document.Strong},
			{Label: "When, by whom", Value: r.time(amendment.At) + ", " + amendment.By},
			{Label: "Why", Value: amendment.Why},
			{Label: "Cells", Value: cmp.Or(words.List(amendment.Cells), "none")},
		})
		d.Add(EditList(amendment.Edits)...)
	}
	return d
}

// EditList shows what an amendment changed in the plan.
func EditList(edits []plan.Edit) (d document.Document) {
	const most = 30
	var sentences document.List
	for _, edit := range edits[:min(len(edits), most)] {
		sentences = append(sentences, edit.Sentence)
	}
	if len(edits) > 0 {
		d.Add(sentences)
	}
	if len(edits) > most {
		d.Say(document.Faint, "And %s.", words.Count(len(edits)-most, "more change"))
	}
	return d
}

// CountsText reads as in "alpha (2), beta (1)".
func CountsText(list []Count) string {
	parts := make([]string, len(list))
	for i, count := range list {
		parts[i] = fmt.Sprintf("%s (%d)", count.Name, count.Count)
	}
	return strings.Join(parts, ", ")
}

func (r *Report) replacementTable() *document.Table {
	table := document.NewTable("Item", "Cause", "When, by whom", "Why")
	for _, replacement := range r.Replacements {
		cause := words.Spaced(replacement.Cause)
		if replacement.AfterMarks {
			cause += ", after marks"
		}
		table.Row(replacement.Run+"/"+replacement.Item, cause, r.time(replacement.At)+", "+replacement.By, replacement.Why)
	}
	return table
}
