package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"memaudit/rubric/forecast"
	"memaudit/storage"
	"memaudit/study/audit"
	"memaudit/study/endpoint"
	"memaudit/study/text/words"
)

// limitations are the coordinator's, the accepted warnings, and those that the data imply.
func (r *Report) limitations(source Source) (list Sentences) {
	p := source.Protocol
	list.sayIf(r.Simulated, "The data is simulated: the products, responses and marks are made up.")
	list.sayIf(r.Rehearsal, "This is a rehearsal: its clock could be advanced, so the delays need not have passed.")
	list = append(list, r.screeningLimitations(p)...)
	list = append(list, r.sampleLimitations()...)
	list = append(list, p.Limitations...)
	for _, warning := range source.Warnings {
		note := "Accepted plan warning: " + warning.Warning + "."
		list.sayIf(!slices.Contains(list, note), "%s", note)
	}
	if p.HasAudit() {
		list = append(list, r.auditLimitations(source)...)
	}
	list.sayIf(len(r.Timestamps) == 0, "No outside timestamp covers the lock: its time rests on the study's own word.")
	list.sayIf(len(r.Timestamps) > 0 && r.LockSealing != forecast.Witnessed,
		"The lock's first outside timestamp came after results had begun: that the plan came first rests on the study's own word.")
	return list
}

func (r *Report) auditLimitations(source Source) (list []string) {
	add := func(names []string, format string) {
		if len(names) > 0 {
			list = append(list, fmt.Sprintf(format, words.List(names)))
		}
	}
	p := source.Protocol
	list = []string{"The protocol's public text gives no prompts or tolerances: the batteries and defaults used here are not its authors'."}
	var modelWritten, lowered, postHoc []string
	for _, battery := range p.Batteries {
		if strings.Contains(battery.Origin, "model-written") {
			modelWritten = append(modelWritten, battery.ID)
		}
	}
	for _, cell := range r.Cells {
		if cell.SettledBy == audit.ByLowerMark {
			lowered = append(lowered, cell.ID)
		}
	}
	for _, amendment := range r.Amendments {
		if amendment.PostHoc {
			postHoc = append(postHoc, amendment.Version)
		}
	}
	add(modelWritten, "The content of these batteries is model-written: %s.")
	list = slices.Concat(list, r.standingsLimitations(p), r.layerLimitations(p))
	add(unfinishedDays(r.Products), "Unfinished checkpoints, with cells still pending: %s.")
	add(lowered, "With no adjudicator, these disputed cells settled on the lower mark: %s.")
	add(operatorsWhoReviewed(source.Runs), "An operator also reviewed, and so was not blind: %s.")
	add(r.recognisedProducts(), "A reviewer could tell whose some replies were, and so was not blind to them: %s.")
	add(unattested(source), "No attestation that seeding followed the rules (no recall test at once, no manual memory tool): %s.")
	add(unvouchedImports(source), "Imported from a format that would not show a retry, with no attestation that there was none: %s.")
	add(r.replacementsByProduct(), "Responses replaced after they were recorded, on the operator's word that none is a retry: %s.")
	add(drivenPages(p), "A program used the chat page of these products, on the ground that the coordinator gave: %s.")
	add(postHoc, "Amended post hoc, after marks existed: %s.")
	return list
}

func drivenPages(p *audit.Protocol) (grounds []string) {
	for _, version := range p.Versions {
		for _, product := range version.Plan.Products {
			if product.Driver == nil || product.Driver.Kind != endpoint.Browser {
				continue
			}
			if ground := fmt.Sprintf("%s (%s)", product.ID, product.Driver.Permission.Meaning()); !slices.Contains(grounds, ground) {
				grounds = append(grounds, ground)
			}
		}
	}
	return grounds
}

func unfinishedDays(products []Product) (days []string) {
	pending := map[int]int{}
	for _, product := range products {
		for _, checkpoint := range product.Checkpoints {
			if checkpoint.Pending > 0 {
				pending[checkpoint.Day] += checkpoint.Pending
			}
		}
	}
	for _, day := range slices.Sorted(maps.Keys(pending)) {
		days = append(days, fmt.Sprintf("%s (%s)", audit.DayName(day), words.Number(pending[day])))
	}
	return days
}

func operatorsWhoReviewed(runs []*audit.Run) (both []string) {
	operators, reviewers := map[string]bool{}, map[string]bool{}
	for _, run := range runs {
		for _, record := range slices.Concat(run.Rows.Records, run.Rows.Replaced) {
			operators[strings.ToLower(record.Actor)] = true
		}
		for _, mark := range run.Rows.Marks {
			reviewers[mark.Actor] = true
		}
	}
	for _, version := range runs[0].Protocol.Versions {
		for _, name := range version.Plan.Reviewers {
			reviewers[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(reviewers)) {
		if operators[strings.ToLower(name)] {
			both = append(both, name)
		}
	}
	return both
}

// attested reports whether an operator has vouched for a run, in this operation or a later one.
func (s *Source) attested(run string, what audit.Attestation, since int64) bool {
	return slices.ContainsFunc(s.Attestations, func(a storage.Attestation) bool {
		return a.Run == run && a.Op >= since && audit.Attestation(a.Kind) == what
	})
}

func unattested(source Source) (runs []string) {
	for _, run := range source.Runs {
		// Nobody handles a layer, so there is nothing to vouch for.
		if run.Product.Layer == nil && !source.attested(run.ID, audit.CleanSeeding, 0) {
			runs = append(runs, run.ID)
		}
	}
	return runs
}

func unvouchedImports(source Source) (runs []string) {
	for _, imported := range source.HiddenRetries {
		if !source.attested(imported.Run, audit.NoRetries, imported.Op) && !slices.Contains(runs, imported.Run) {
			runs = append(runs, imported.Run)
		}
	}
	return runs
}

// replacementsByProduct reads as in "alpha (2, of which 1 after marks)".
func (r *Report) replacementsByProduct() (counts []string) {
	all, afterMarks := map[string]int{}, map[string]int{}
	for _, replacement := range r.Replacements {
		product, _, _ := strings.Cut(replacement.Run, "/")
		all[product]++
		if replacement.AfterMarks {
			afterMarks[product]++
		}
	}
	for _, count := range Counts(all) {
		marked := ""
		if n := afterMarks[count.Name]; n > 0 {
			marked = fmt.Sprintf(", of which %d after marks", n)
		}
		counts = append(counts, fmt.Sprintf("%s (%d%s)", count.Name, count.Count, marked))
	}
	return counts
}
