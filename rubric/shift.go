package rubric

import "slices"

// Trend is what two studies can say of one product's memory score.
type Trend string

// The trends. Only the first two claim a change, and none says that nothing changed.
const (
	Rose    Trend = "rose"
	Fell    Trend = "fell"
	Unclear Trend = "not_separated"
	// Undoable is a change that the NE and pending cells could undo.
	Undoable Trend = "missing_cells"
	// Untested is a difference that has no interval, or no difference at all.
	Untested Trend = "no_interval"
)

// Rerun is one product in two studies. If they are paired, both hold the same personas and probes in the same order.
type Rerun struct{ Old, New Entrant }

// Shift is the new memory score less the old, in percentage points.
type Shift struct {
	// Difference is nil where there is no valid cell to take it on, and Interval under two accounts.
	Difference *float64 `json:"difference"`
	Interval   *Range   `json:"interval"`
	Paired     bool     `json:"paired"`
	P          *float64 `json:"p"`
	PAdjusted  *float64 `json:"p_adjusted"`
	Trend      Trend    `json:"trend"`
}

// Shifts tests each product's change as Stand tests a lead: after Holm, and again with every missing cell against it.
func Shifts(reruns []Rerun, paired bool, sd float64) []Shift {
	shifts := make([]Shift, len(reruns))
	var tested []int
	var p []float64
	for i, rerun := range reruns {
		shifts[i] = Shift{Paired: paired, Trend: Untested}
		estimate, accounts := gain(rerun.New, rerun.Old, paired, sd)
		if accounts > 0 {
			shifts[i].Difference = new(100 * estimate.Share)
		}
		if accounts > 1 {
			shifts[i].Interval, shifts[i].P = new(estimate.Interval()), new(estimate.P())
			tested, p = append(tested, i), append(p, estimate.P())
		}
	}
	for at, adjusted := range Holm(p) {
		shift, rerun := &shifts[tested[at]], reruns[tested[at]]
		shift.PAdjusted = new(adjusted)
		higher, lower, trend := rerun.New, rerun.Old, Rose
		if *shift.Difference < 0 {
			higher, lower, trend = lower, higher, Fell
		}
		switch {
		case adjusted >= Significance:
			shift.Trend = Unclear
		case !holdsAtWorst(higher, lower, paired, sd, p, at):
			shift.Trend = Undoable
		default:
			shift.Trend = trend
		}
	}
	return shifts
}

// gain is a less b. accounts counts the personas paired, or the accounts of the smaller side.
func gain(a, b Entrant, paired bool, sd float64) (e Estimate, accounts int) {
	if paired {
		sumsA, sumsB := shared(a, b)
		e, _ = Paired(sumsA, sumsB, sd)
		return e, len(sumsA)
	}
	sumsA, sumsB := a.sums(everyCell), b.sums(everyCell)
	sideA, _ := Side(sumsA, sd)
	sideB, _ := Side(sumsB, sd)
	return sideA.Less(sideB), int(min(pool(sumsA).accounts, pool(sumsB).accounts))
}

// filled gives a copy whose NE and pending cells have a mark. A pending cell of a sample
// stays in it, and so speaks for the cells that were not drawn. An NE cell speaks for itself.
func (e Entrant) filled(with Mark) Entrant {
	e.Accounts, e.missing = slices.Clone(e.Accounts), with
	for i := range e.Accounts {
		cells := slices.Clone(e.Accounts[i].Cells)
		for j, cell := range cells {
			if cell.Mark == NE {
				cells[j].Mark, cells[j].Draw = with, NoDraw
			} else if cell.counted().Status() == Pending {
				cells[j].Mark = with
			}
		}
		e.Accounts[i].Cells = cells
	}
	return e
}

// FellBy reports whether the estimate fell by more than some points, whatever its interval.
func (s Shift) FellBy(points float64) bool {
	// A fall of exactly that many must not fail by rounding.
	const rounding = 1e-9
	return s.Difference != nil && -*s.Difference > points+rounding
}
