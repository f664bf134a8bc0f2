package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Nothing stands where there is no figure. It is never a zero.
const Nothing = "–"

// Fraction is a score with its denominator, as in "66/72 91.7%".
func Fraction(t rubric.Tally) string { return earnedText(t.Earned()) }

func earnedText(e rubric.Earned) string {
	if e.Percent == nil {
		return Nothing
	}
	if e.Estimated {
		return fmt.Sprintf("about %.1f%%", tenths(*e.Percent))
	}
	return share(e.Points, e.MaxPoints, *e.Percent)
}

func share(part, whole int, percent float64) string {
	return fmt.Sprintf("%d/%d %.1f%%", part, whole, tenths(percent))
}

// tenths rounds a half up, as a spreadsheet does; fmt would show 1/16 as 6.2.
func tenths(percent float64) float64 { return math.Round(10*percent) / 10 }

// Denominator spells a tally out, as in "33 planned = 28 valid + 3 NA + 2 NE + 0 pending".
func Denominator(t rubric.Tally) string {
	return fmt.Sprintf("%d planned = %d valid + %d NA + %d NE + %d pending", t.Planned, t.Valid, t.NA, t.NE, t.Pending)
}

// Signed gives a difference in points, with its sign.
func Signed(points *float64) string {
	if points == nil {
		return Nothing
	}
	if tenths(*points) == 0 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", tenths(*points))
}

// pText rounds down, so that a p-value under the level never reads as equal to it.
func pText(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fmt.Sprintf("%.3f", math.Floor(1000*p)/1000)
}

// RangeText gives a range's ends.
func RangeText(r *rubric.Range) string {
	if r == nil {
		return Nothing
	}
	return fmt.Sprintf("%.1f to %.1f", tenths(r.Lo), tenths(r.Hi))
}

// Standing is a cell's mark, or why it has none.
func Standing(o audit.Outcome) string {
	switch {
	case !o.Settled():
		return "pending"
	case o.Cause != "":
		return fmt.Sprintf("NE (%s)", words.Spaced(o.Cause))
	}
	return string(o.Mark)
}

var settlementTexts = map[audit.Settlement]string{
	audit.ByPlan:        "the plan lacks the channel",
	audit.BySchedule:    "by the schedule's rules",
	audit.ByOperator:    "logged by the operator",
	audit.ByAgreement:   "both reviewers agreed",
	audit.ByRevision:    "agreed after a revision",
	audit.ByOnePointGap: "one point apart, so the lower mark",
	audit.ByRoundTwo:    "settled in round 2",
	audit.ByAdjudicator: "settled by the adjudicator",
	audit.ByLowerMark:   "no adjudicator, so the lower mark",
	audit.ByMachine:     plan.ScreeningLabel,
	audit.ByCorrection:  "corrected",
}

// SettlementText says how a cell came by its mark.
func SettlementText(by audit.Settlement) string { return cmp.Or(settlementTexts[by], "still open") }

func statistic(value *float64) string {
	if value == nil {
		return "undefined"
	}
	return fmt.Sprintf("%.3f", *value)
}

// TallyCells gives a tally as points, planned, valid, NA, NE and pending.
func TallyCells(t rubric.Tally) []string {
	return []string{
		Fraction(t), strconv.Itoa(t.Planned), strconv.Itoa(t.Valid), strconv.Itoa(t.NA), strconv.Itoa(t.NE), strconv.Itoa(t.Pending),
	}
}

// NewTallyTable starts a table whose rows end in TallyCells.
func NewTallyTable(labels ...string) *document.Table {
	return document.NewTable(append(labels, ">Points", ">Planned", ">Valid", ">NA", ">NE", ">Pending")...)
}
