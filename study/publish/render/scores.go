package render

import (
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/text/tidy"
)

func maybeWhole[T any](name, description string, get func(T) *int) tidy.Column[T] {
	return tidy.MaybeWhole(name, description, func(row T) (int, bool) {
		if value := get(row); value != nil {
			return *value, true
		}
		return 0, false
	})
}

func rangeColumns[T any](name, what string, get func(T) *rubric.Range) []tidy.Column[T] {
	ends := func(row T) (lo, hi *float64) {
		if r := get(row); r != nil {
			return &r.Lo, &r.Hi
		}
		return nil, nil
	}
	return []tidy.Column[T]{
		tidy.Real(name+"_lo", "The low end of "+what, func(row T) *float64 { lo, _ := ends(row); return lo }),
		tidy.Real(name+"_hi", "The high end of "+what, func(row T) *float64 { _, hi := ends(row); return hi }),
	}
}

type scoreRow struct {
	product, name, scope string
	day                  *int
	dimension            plan.Dimension
	rubric.Score
}

func scoreTable(r *report.Report) tidy.Table {
	type row = scoreRow
	var rows []row
	for _, p := range r.Products {
		rows = append(rows, row{product: p.ID, name: p.Name, scope: "whole", Score: p.Score})
		for _, part := range p.Checkpoints {
			rows = append(rows, row{product: p.ID, name: p.Name, scope: "checkpoint", day: &part.Day, Score: part.Score})
		}
		for _, part := range p.Dimensions {
			rows = append(rows, row{product: p.ID, name: p.Name, scope: "dimension", dimension: part.Dimension, Score: part.Score})
		}
	}
	return tidy.Of("scores", "Each product's score: whole, by checkpoint and by dimension. Filter on scope before adding rows up."+r.Uncorrected(),
		slices.Values(rows), slices.Concat(
			[]tidy.Column[row]{
				tidy.Text("product", "The product's id", func(s row) string { return s.product }),
				tidy.Text("name", "The product's name", func(s row) string { return s.name }),
				tidy.Text("scope", "whole, checkpoint or dimension", func(s row) string { return s.scope }),
				maybeWhole("day", "The checkpoint, in days after seeding", func(s row) *int { return s.day }),
				tidy.Text("dimension", "The dimension, over all days", func(s row) plan.Dimension { return s.dimension }),
				tidy.Whole("planned", "Planned cells", func(s row) int { return s.Planned }),
				tidy.Whole("valid", "Cells marked 0, 1 or 2", func(s row) int { return s.Valid }),
				tidy.Whole("na", "Cells that are not available", func(s row) int { return s.NA }),
				tidy.Whole("ne", "Cells with no evidence", func(s row) int { return s.NE }),
				tidy.Whole("pending", "Cells not yet settled", func(s row) int { return s.Pending }),
				tidy.Whole("points", "Points on the valid cells", func(s row) int { return s.Points }),
				tidy.Whole("max_points", "Two for each valid cell", func(s row) int { return s.MaxPoints }),
				tidy.Real("percent", "100 * points / max_points; empty with no valid cell", func(s row) *float64 { return s.Percent }),
			},
			rangeColumns("bounds", "the percentage, had every NE and pending cell been 0, or 2",
				func(s row) *rubric.Range { return s.Bounds }),
		)...)
}

func agreementTable(r *report.Report) tidy.Table {
	type row = report.Agreement
	return tidy.Of("agreement", "How far the two reviewers' first marks agree.", slices.Values([]row{r.Agreement}),
		tidy.Whole("pairs", "Cells that both marked", func(a row) int { return a.Pairs }),
		tidy.Real("exact", "The share of equal marks, from 0 to 1", func(a row) *float64 { return a.Exact }),
		tidy.Whole("numeric_pairs", "Pairs in which both marks are 0, 1 or 2", func(a row) int { return a.NumericPairs }),
		tidy.Real("kappa", "Cohen's kappa", func(a row) *float64 { return a.Kappa }),
		tidy.Real("kappa_linear", "Kappa with linear weights", func(a row) *float64 { return a.KappaLinear }),
		tidy.Real("kappa_quadratic", "Kappa with quadratic weights", func(a row) *float64 { return a.KappaSquared }),
		tidy.Real("alpha_ordinal", "Krippendorff's ordinal alpha", func(a row) *float64 { return a.AlphaOrdinal }),
		tidy.Whole("disagreements", "Pairs of unequal marks", func(a row) int { return a.Disagreements }),
		tidy.Whole("revisions", "Marks that their reviewer changed", func(a row) int { return a.Revisions }),
		tidy.Text("undefined", "Why a statistic is empty", func(a row) string { return a.Undefined }),
	)
}
