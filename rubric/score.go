package rubric

// CompleteShare is the share of a product's non-NA cells that must be valid.
// Below it the product is incomplete: the missing cells could decide too much.
const CompleteShare = 0.8

// Cell is the settled mark of one probe in one run; an empty Mark is pending.
type Cell struct {
	Run  int
	Mark Mark
}

// Tally holds a score with its denominators. Planned is always
// Valid + NA + NE + Pending, and only valid cells carry points.
type Tally struct {
	Planned   int      `json:"planned"`
	Valid     int      `json:"valid"`
	NA        int      `json:"na"`
	NE        int      `json:"ne"`
	Pending   int      `json:"pending"`
	Points    int      `json:"points"`
	MaxPoints int      `json:"max_points"`
	Percent   *float64 `json:"percent"`
}

// Range is a span of percentages.
type Range struct {
	Lo float64 `json:"lo"`
	Hi float64 `json:"hi"`
}

// Score is a tally with what is known of its uncertainty.
type Score struct {
	Tally
	// Interval is the 95% bootstrap interval, nil under two valid cells.
	Interval *Interval `json:"interval"`
	// Bounds is the percentage had every NE and pending cell been 0, or 2.
	Bounds *Range `json:"bounds"`
}

// Count tallies cells.
func Count(cells []Cell) Tally {
	t := Tally{Planned: len(cells)}
	for _, cell := range cells {
		switch cell.Mark.Status() {
		case Valid:
			points, _ := cell.Mark.Points()
			t.Valid++
			t.Points += points
		case NotAvailable:
			t.NA++
		case NoEvidence:
			t.NE++
		case Pending:
			t.Pending++
		}
	}
	t.MaxPoints = MaxPoints * t.Valid
	if t.Valid > 0 {
		t.Percent = new(percent(t.Points, t.Valid))
	}
	return t
}

// Rankable reports whether enough cells are valid to rank the score.
func (t Tally) Rankable() bool {
	return t.Valid > 0 && float64(t.Valid)/float64(t.Planned-t.NA) >= CompleteShare
}

// ScoreOf tallies cells and adds the interval and bounds.
func ScoreOf(cells []Cell) Score {
	score := Score{Tally: Count(cells)}
	var points sample
	for _, cell := range cells {
		if value, ok := cell.Mark.Points(); ok {
			points.add(cell.Run, value)
		}
	}
	score.Interval = points.interval()
	score.Bounds = score.Extremes()
	return score
}

// Extremes is the percentage had every NE and pending cell been 0, or 2. It is nil when every cell is NA.
func (t Tally) Extremes() *Range {
	testable := t.Planned - t.NA
	if testable == 0 {
		return nil
	}
	return &Range{percent(t.Points, testable), percent(t.Points+MaxPoints*(t.NE+t.Pending), testable)}
}

// Difference sets one product against another on the cells valid for both.
type Difference struct {
	Cells     int `json:"cells"`
	PointsA   int `json:"points_a"`
	PointsB   int `json:"points_b"`
	MaxPoints int `json:"max_points"`
	// Percent is A less B, in percentage points; nil with no shared cell.
	Percent  *float64  `json:"difference"`
	Interval *Interval `json:"interval"`
}

// Compare takes two products' cells, the same probes in the same order.
func Compare(a, b []Cell) Difference {
	var d Difference
	var gaps sample
	for i := range a {
		pointsA, okA := a[i].Mark.Points()
		pointsB, okB := b[i].Mark.Points()
		if okA && okB {
			d.Cells++
			d.PointsA += pointsA
			d.PointsB += pointsB
			gaps.add(a[i].Run, pointsA-pointsB)
		}
	}
	d.MaxPoints = MaxPoints * d.Cells
	if d.Cells > 0 {
		d.Percent = new(percent(d.PointsA-d.PointsB, d.Cells))
	}
	d.Interval = gaps.interval()
	return d
}

// Ranks gives each rankable tally its place, 1 for the best and equal places
// for ties, and 0 to the others.
func Ranks(tallies []Tally) []int {
	ranks := make([]int, len(tallies))
	for i, t := range tallies {
		if !t.Rankable() {
			continue
		}
		ranks[i] = 1
		for _, other := range tallies {
			if other.Rankable() && other.Points*t.Valid > t.Points*other.Valid {
				ranks[i]++
			}
		}
	}
	return ranks
}

func percent(points, cells int) float64 {
	return 100 * float64(points) / float64(MaxPoints*cells)
}
