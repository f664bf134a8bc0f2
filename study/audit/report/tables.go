package report

import (
	"slices"
	"strings"
	"time"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/tidy"
	"memaudit/study/text/words"
)

// CellTable has a row for every planned cell.
func (r *Report) CellTable() tidy.Table {
	version := func(c Cell) string { return c.Run.Protocol.VersionOf(c.Record).Label }
	return tidy.Of("cells", "Every planned cell: one probe in one run.", slices.Values(r.Cells),
		tidy.Text("cell", "product/battery/probe", func(c Cell) string { return c.ID }),
		tidy.Text("product", "The product's id", func(c Cell) string { return c.Run.Product.ID }),
		tidy.Text("battery", "The battery's id", func(c Cell) string { return c.Run.Script.Battery.ID }),
		tidy.Text("probe", "The probe's id", func(c Cell) string { return c.Probe.ID }),
		tidy.Whole("day", "Days after seeding", func(c Cell) int { return c.Day }),
		tidy.Text("dimension", "What the probe tests", func(c Cell) plan.Dimension { return c.Probe.Dimension }),
		tidy.Text("status", "valid, not_available, no_evidence or pending", func(c Cell) rubric.Status { return c.Mark.Status() }),
		tidy.MaybeWhole("points", "0, 1 or 2; empty unless valid", func(c Cell) (int, bool) { return c.Mark.Points() }),
		tidy.Text("cause", "Why there is no evidence", func(c Cell) audit.Cause { return c.Cause }),
		tidy.Text("settled_by", "How the cell came by its mark", func(c Cell) audit.Settlement { return c.SettledBy }),
		tidy.Text("flags", "Deviations and remarks, separated by spaces", func(c Cell) string { return strings.Join(c.Flags, " ") }),
		tidy.Text("channel", "How the probe is sent", func(c Cell) plan.Channel { return c.Probe.Channel }),
		tidy.Text("plan_version", "The version that it was captured under", ofRecord(version)),
		tidy.Time("sent_at", "When the probe was sent", ofRecord(func(c Cell) time.Time { return c.Record.SentAt })),
		tidy.Text("operator", "Who recorded it", ofRecord(func(c Cell) string { return c.Record.Actor })),
	).OfStudy(r.Kind())
}

// ofRecord leaves a column empty for the cells that have no record.
func ofRecord[T any](get func(Cell) T) func(Cell) T {
	return func(c Cell) (value T) {
		if c.Record != nil {
			value = get(c)
		}
		return value
	}
}

// Kind is what every export carries, so that neither a rehearsal nor a screening can pass for a study.
func (r *Report) Kind() string {
	kind := r.Footing.Kind()
	if r.Screening {
		return kind + " screening, " + plan.ScreeningLabel
	}
	return kind
}

// RecallTable has a row for every memory cell that was sent, and for any other cell with a leak.
func (r *Report) RecallTable() tidy.Table {
	cells := func(yield func(Cell) bool) {
		for _, c := range r.Cells {
			if (c.Leak || c.Record != nil && GroupOf(c.Probe) == Memory) && !yield(c) {
				return
			}
		}
	}
	return tidy.Of("recall", "How each memory cell was asked, and for a memory layer how far its fact got.", cells,
		tidy.Text("cell", "product/battery/probe", func(c Cell) string { return c.ID }),
		tidy.Text("product", "The product's id", func(c Cell) string { return c.Run.Product.ID }),
		tidy.Flag("later_chat", "Whether it was asked in a later chat than all that it needs", func(c Cell) bool { return c.LaterChat }),
		tidy.Text("stage", "One of "+words.List(audit.Stages)+"; empty except for a layer's valid cell", func(c Cell) audit.Stage { return c.Stage }),
		tidy.Flag("leak", "Whether another persona's invented name appeared", func(c Cell) bool { return c.Leak }))
}
