package rubric

// CompleteShare is the share of a product's non-NA cells that must be valid.
// Below it the product is incomplete: the missing cells could decide too much.
const CompleteShare = 0.8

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
	// Bounds is the percentage had every NE and pending cell been 0, or 2.
	Bounds *Range `json:"bounds"`
}

// Count tallies the settled marks of cells; an empty mark is pending.
func Count(marks []Mark) Tally {
	t := Tally{Planned: len(marks)}
	for _, mark := range marks {
		switch mark.Status() {
		case Valid:
			points, _ := mark.Points()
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

// ScoreOf tallies marks and adds the bounds.
func ScoreOf(marks []Mark) Score {
	tally := Count(marks)
	return Score{tally, tally.Extremes()}
}

// Extremes is the percentage had every NE and pending cell been 0, or 2. It is nil when every cell is NA.
func (t Tally) Extremes() *Range {
	testable := t.Planned - t.NA
	if testable == 0 {
		return nil
	}
	return &Range{percent(t.Points, testable), percent(t.Points+MaxPoints*(t.NE+t.Pending), testable)}
}

func percent(points, cells int) float64 {
	return 100 * float64(points) / float64(MaxPoints*cells)
}
