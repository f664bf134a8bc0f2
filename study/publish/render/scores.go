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

func intervalColumns[T any](get func(T) *rubric.Interval) []tidy.Column[T] {
	return append(rangeColumns("interval", "the 95% bootstrap interval, which describes only the accounts tested",
		func(row T) *rubric.Range {
			if interval := get(row); interval != nil {
				return &interval.Range
			}
			return nil
		}), tidy.Text("interval_over", "What was resampled", func(row T) rubric.Unit {
		if interval := get(row); interval != nil {
			return interval.Over
		}
		return ""
	}))
}

type scoreRow struct {
	product, name, scope string
	day, rank            *int
	dimension            plan.Dimension
	rubric.Score
}

func scoreTable(r *report.Report) tidy.Table {
	type row = scoreRow
	var rows []row
	for _, p := range r.Products {
		rows = append(rows, row{product: p.ID, name: p.Name, scope: "whole", rank: p.Rank, Score: p.Score})
		for _, part := range p.Checkpoints {
			rows = append(rows, row{product: p.ID, name: p.Name, scope: "checkpoint", day: &part.Day, Score: part.Score})
		}
		for _, part := range p.Dimensions {
			rows = append(rows, row{product: p.ID, name: p.Name, scope: "dimension", dimension: part.Dimension, Score: part.Score})
		}
	}
	return tidy.Of("scores", "Each product's score: whole, by checkpoint and by dimension. Filter on scope before adding rows up.",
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
			intervalColumns(func(s row) *rubric.Interval { return s.Interval }),
			rangeColumns("bounds", "the percentage, had every NE and pending cell been 0, or 2",
				func(s row) *rubric.Range { return s.Bounds }),
			[]tidy.Column[row]{
				maybeWhole("rank", "The order of these accounts' totals, which shows no lead; empty with too few valid cells",
					func(s row) *int { return s.rank }),
			},
		)...)
}

func comparisonTable(r *report.Report) tidy.Table {
	type row = report.Comparison
	return tidy.Of("comparisons",
		"Product a less product b, on all cells valid for both, in the accounts tested. For who is ahead, see pairs.",
		slices.Values(r.Comparisons), slices.Concat(
			[]tidy.Column[row]{
				tidy.Text("a", "The first product's id", func(c row) string { return c.A }),
				tidy.Text("b", "The second product's id", func(c row) string { return c.B }),
				tidy.Whole("cells", "Cells valid for both", func(c row) int { return c.Cells }),
				tidy.Whole("points_a", "The first's points on those cells", func(c row) int { return c.PointsA }),
				tidy.Whole("points_b", "The second's points on those cells", func(c row) int { return c.PointsB }),
				tidy.Whole("max_points", "Two for each of those cells", func(c row) int { return c.MaxPoints }),
				tidy.Real("difference", "In percentage points", func(c row) *float64 { return c.Percent }),
			},
			intervalColumns(func(c row) *rubric.Interval { return c.Interval }))...)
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
