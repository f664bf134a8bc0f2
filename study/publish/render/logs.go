package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/report"
	"memaudit/study/text/tidy"
)

const markValues = "0, 1, 2, not_available or no_evidence"

// markText spells NA and NE out, since R and pandas read NA as missing.
func markText(mark rubric.Mark) string {
	if _, valid := mark.Points(); valid {
		return string(mark)
	}
	return string(mark.Status())
}

func neTable(r *report.Report) tidy.Table {
	type row = report.Failure
	return tidy.Of("ne_log", "Every cell with no evidence, and every fact that was not delivered.", slices.Values(r.NELog),
		tidy.Text("item", "The cell or the fact", func(f row) string { return f.Item }),
		tidy.Text("kind", "fact or probe", func(f row) audit.Kind { return f.Kind }),
		tidy.Text("product", "The product's id", func(f row) string { return f.Product }),
		tidy.Text("cause", "Why there is no evidence", func(f row) audit.Cause { return f.Cause }),
		tidy.Text("note", "What was noted", func(f row) string { return f.Note }),
		tidy.Text("operator", "Who recorded it", func(f row) string { return f.Operator }),
		tidy.Time("at", "When", func(f row) time.Time { return f.At }),
		tidy.Text("given_by", "Who gave the NE later, in review or by a correction; the note is then theirs", func(f row) string {
			return f.GivenBy
		}))
}

func deviationTable(r *report.Report) tidy.Table {
	type row = report.Deviation
	withdrawal := func(d row) *report.Withdrawal { return cmp.Or(d.Withdrawn, &report.Withdrawal{}) }
	return tidy.Of("deviations", "Every logged departure from the plan.", slices.Values(r.Deviations),
		tidy.Text("run", "product/battery; empty for the whole study", func(d row) string { return d.Run }),
		tidy.Text("item", "The fact or probe, if it concerns one", func(d row) string { return d.Item }),
		tidy.Text("kind", "The kind of departure", func(d row) audit.DeviationKind { return d.Kind }),
		tidy.Text("note", "What happened", func(d row) string { return d.Note }),
		tidy.Text("by", "Who logged it", func(d row) string { return d.By }),
		tidy.Time("at", "When", func(d row) time.Time { return d.At }),
		tidy.Text("withdrawn_by", "Who withdrew it as a false flag; empty while it stands", func(d row) string { return withdrawal(d).By }),
		tidy.Time("withdrawn_at", "When it was withdrawn", func(d row) time.Time { return withdrawal(d).At }),
		tidy.Text("withdrawn_why", "Why it is false", func(d row) string { return withdrawal(d).Why }),
	)
}

func amendmentTable(r *report.Report) tidy.Table {
	type row = report.Amendment
	return tidy.Of("amendments", "Every plan version after the lock.", slices.Values(r.Amendments),
		tidy.Text("version", "The new version", func(a row) string { return a.Version }),
		tidy.Time("at", "When", func(a row) time.Time { return a.At }),
		tidy.Text("by", "Who amended the plan", func(a row) string { return a.By }),
		tidy.Text("why", "The reason given", func(a row) string { return a.Why }),
		tidy.Flag("post_hoc", "Whether any mark or outcome existed by then", func(a row) bool { return a.PostHoc }),
		tidy.Text("plan_hash", "The SHA-256 of the amended plan", func(a row) string { return a.Hash }),
		tidy.Text("cells", "The affected cells, separated by spaces", func(a row) string { return strings.Join(a.Cells, " ") }),
	)
}

func correctionTable(r *report.Report) tidy.Table {
	type row = report.Correction
	return tidy.Of("corrections", "Every change to a settled mark.", slices.Values(r.Corrections),
		tidy.Text("cell", "product/battery/probe", func(c row) string { return c.Cell }),
		tidy.Text("from", "The mark before: "+markValues, func(c row) string { return markText(c.From) }),
		tidy.Text("to", "The mark after: "+markValues, func(c row) string { return markText(c.To) }),
		tidy.Text("by", "Who corrected it", func(c row) string { return c.By }),
		tidy.Time("at", "When", func(c row) time.Time { return c.At }),
		tidy.Text("why", "The reason given", func(c row) string { return c.Why }),
	)
}
