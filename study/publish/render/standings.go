package render

import (
	"slices"
	"strings"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/text/tidy"
)

func earnedColumns[T any](get func(T) rubric.Earned) []tidy.Column[T] {
	return []tidy.Column[T]{
		tidy.Whole("points", "Points on the valid memory cells; in a sampled review, corrected and then rounded", func(row T) int { return get(row).Points }),
		tidy.Whole("max_points", "Two for each valid memory cell", func(row T) int { return get(row).MaxPoints }),
		tidy.Real("percent", "100 * points / max_points, before rounding; empty with no valid cell", func(row T) *float64 { return get(row).Percent }),
	}
}

const accountInterval = "the 95% interval; empty under two accounts"

func standingTable(r *report.Report) tidy.Table {
	type row struct {
		rubric.Standing
		product *report.Product
	}
	var rows []row
	for i, s := range r.Standings.Products {
		rows = append(rows, row{s, &r.Products[i]})
	}
	return tidy.Of("standings", "Each product's memory score: its text probes that are meant to need memory.",
		slices.Values(rows), slices.Concat(
			[]tidy.Column[row]{
				tidy.Text("product", "The product's id", func(s row) string { return s.ID }),
				tidy.Text("name", "The product's name", func(s row) string { return s.product.Name }),
				tidy.Text("control", "floor or ceiling, for a reference line", func(s row) plan.Control { return s.product.Control }),
				tidy.Whole("accounts", "Accounts with a valid memory cell", func(s row) int { return s.Accounts }),
				tidy.Whole("planned", "Planned memory cells", func(s row) int { return s.Cells.Planned }),
				tidy.Whole("valid", "Those marked 0, 1 or 2", func(s row) int { return s.Cells.Valid }),
				tidy.Whole("na", "Those that are not available", func(s row) int { return s.Cells.NA }),
				tidy.Whole("ne", "Those with no evidence", func(s row) int { return s.Cells.NE }),
				tidy.Whole("pending", "Those not yet settled", func(s row) int { return s.Cells.Pending }),
			},
			earnedColumns(func(s row) rubric.Earned { return s.Earned }),
			rangeColumns("interval", accountInterval, func(s row) *rubric.Range { return s.Interval }),
			[]tidy.Column[row]{
				tidy.Flag("incomplete", "Whether under 80% of its non-NA memory cells are valid, or of its sample settled",
					func(s row) bool { return s.Incomplete }),
				tidy.Text("ahead_of", "The products that it is ahead of, separated by spaces",
					func(s row) string { return strings.Join(s.AheadOf, " ") }),
				tidy.Real("observed_sd", "The standard deviation of its accounts' scores, from 0 to 1",
					func(s row) *float64 { return s.Spread.SD() }),
				tidy.Text("condition", "new_chats, or same_chat where it could reread what it was told", func(s row) rubric.Condition { return s.Condition }),
				maybeWhole("leaks", "Exchanges in which another persona's invented name appeared; empty if untested", func(s row) *int { return s.product.Leaks }),
			},
		)...)
}

func layerTable(r *report.Report) tidy.Table {
	type row = report.Product
	columns := []tidy.Column[row]{
		tidy.Text("product", "The product's id", func(p row) string { return p.ID }),
		tidy.Flag("retrieval_score", "Whether what was retrieved was marked, with no reader", func(p row) bool { return p.RetrievalScore }),
	}
	for _, stage := range audit.Stages {
		columns = append(columns, tidy.Whole(string(stage), "Valid memory cells where "+stage.Meaning(), func(p row) int { return p.Stages[stage] }))
	}
	timing := func(call string, of func(row) *report.Timing) []tidy.Column[row] {
		figures := func(p row) (median, p95 *float64) {
			if t := of(p); t != nil {
				return &t.Median, &t.P95
			}
			return nil, nil
		}
		return []tidy.Column[row]{
			tidy.Real(call+"_ms_median", "The median time of one "+call, func(p row) *float64 { median, _ := figures(p); return median }),
			tidy.Real(call+"_ms_p95", "Its 95th percentile", func(p row) *float64 { _, p95 := figures(p); return p95 }),
		}
	}
	layers := slices.DeleteFunc(slices.Clone(r.Products), func(p row) bool { return p.Stages == nil })
	return tidy.Of("layers", "Where each memory layer lost its facts, how fast it was, and whether it forgot.", slices.Values(layers), slices.Concat(
		columns,
		timing("add", func(p row) *report.Timing { return p.Latency.Add }),
		timing("search", func(p row) *report.Timing { return p.Latency.Search }),
		[]tidy.Column[row]{
			maybeWhole("kept_after_forgetting", "Accounts whose store still holds what it was asked to forget", func(p row) *int { return p.KeptAfterForgetting }),
			tidy.Whole("kept_after_forgetting_of", "Accounts whose store holds the value that had to stay", func(p row) int { return p.KeptAfterForgettingOf }),
		},
	)...)
}

func accountTable(r *report.Report) tidy.Table {
	type row struct {
		rubric.AccountScore
		product string
	}
	var rows []row
	for _, s := range r.Standings.Products {
		for _, account := range s.ByAccount {
			rows = append(rows, row{account, s.ID})
		}
	}
	return tidy.Of("accounts", "Each account's own memory score.", slices.Values(rows), append([]tidy.Column[row]{
		tidy.Text("run", "product/battery", func(a row) string { return a.Run }),
		tidy.Text("product", "The product's id", func(a row) string { return a.product }),
		tidy.Text("battery", "The battery's id", func(a row) string { return strings.TrimPrefix(a.Run, a.product+"/") }),
	}, earnedColumns(func(a row) rubric.Earned { return a.Earned })...)...)
}

func pairTable(r *report.Report) tidy.Table {
	type row = rubric.Pairing
	return tidy.Of("pairs", "Product a less product b, on the memory cells that are valid for both.",
		slices.Values(r.Standings.Pairs), slices.Concat(
			[]tidy.Column[row]{
				tidy.Text("a", "The first product's id", func(p row) string { return p.A }),
				tidy.Text("b", "The second product's id", func(p row) string { return p.B }),
				tidy.Whole("personas", "Personas with such a cell", func(p row) int { return p.Personas }),
				tidy.Real("difference", "In percentage points", func(p row) *float64 { return &p.Difference }),
			},
			rangeColumns("interval", "the 95% interval, which is not adjusted", func(p row) *rubric.Range { return &p.Interval }),
			[]tidy.Column[row]{
				tidy.Real("p", "The two-sided p-value", func(p row) *float64 { return &p.P }),
				tidy.Real("p_adjusted", "Adjusted over all pairs by Holm's method", func(p row) *float64 { return &p.PAdjusted }),
				tidy.Text("verdict",
					"a_ahead, b_ahead, not_separated, unlike_conditions, machine_marked, or missing_cells where NE and pending cells could undo the gap",
					func(p row) rubric.Verdict { return p.Verdict }),
			},
		)...)
}

func retentionTable(r *report.Report) tidy.Table {
	type row struct {
		rubric.RetentionDay
		product string
		change  rubric.Change
	}
	var rows []row
	for _, s := range r.Standings.Products {
		if s.Retention == nil {
			continue
		}
		for _, day := range s.Retention.Days {
			rows = append(rows, row{RetentionDay: day, product: s.ID})
		}
		rows[len(rows)-1].change = s.Retention.Change
	}
	return tidy.Of("retention",
		"Each product's memory score on a matched set of probes, by day. Empty where the batteries have no such set.",
		slices.Values(rows), slices.Concat(
			[]tidy.Column[row]{
				tidy.Text("product", "The product's id", func(d row) string { return d.product }),
				tidy.Whole("day", "Days after seeding", func(d row) int { return d.Day }),
			},
			earnedColumns(func(d row) rubric.Earned { return d.Earned }),
			rangeColumns("interval", accountInterval, func(d row) *rubric.Range { return d.Interval }),
			[]tidy.Column[row]{
				tidy.Real("change", "On the last day's row: that day less the first, in percentage points",
					func(d row) *float64 { return d.change.Difference }),
			},
			rangeColumns("change", "the change's 95% interval", func(d row) *rubric.Range { return d.change.Interval }),
		)...)
}
