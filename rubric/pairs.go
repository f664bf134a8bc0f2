package rubric

import "slices"

// Verdict is what a study can say of two products.
type Verdict string

// The verdicts. Only the first two call a product ahead, and none says that the two are alike.
const (
	AAhead       Verdict = "a_ahead"
	BAhead       Verdict = "b_ahead"
	NotSeparated Verdict = "not_separated"
	// MissingCells is a difference that the NE and pending cells could undo.
	MissingCells Verdict = "missing_cells"
	// UnlikeConditions is a product that could reread its chat, scoring no lower than one that could not.
	UnlikeConditions Verdict = "unlike_conditions"
	// MachineMarked is a gap that rests on a grader alone, which may lean towards one product.
	MachineMarked Verdict = "machine_marked"
)

// Pairing is product A less product B, on the memory cells valid for both, in percentage points.
type Pairing struct {
	A          string  `json:"a"`
	B          string  `json:"b"`
	Personas   int     `json:"personas"`
	Difference float64 `json:"difference"`
	Interval   Range   `json:"interval"`
	P          float64 `json:"p"`
	PAdjusted  float64 `json:"p_adjusted"`
	Verdict    Verdict `json:"verdict"`
}

// pair tests every two products that are no controls, and notes who is ahead.
func (s *Standings) pair(entrants []Entrant, sd float64) {
	s.Pairs = []Pairing{}
	var sides [][2]int
	var p []float64
	for i, a := range entrants {
		for j := i + 1; j < len(entrants); j++ {
			b := entrants[j]
			if a.Control || b.Control {
				continue
			}
			estimate, personas := gain(a, b, true, sd)
			if personas < 2 {
				continue
			}
			pairing := Pairing{
				A: a.ID, B: b.ID, Personas: personas, Difference: 100 * estimate.Share, Interval: estimate.Interval(), P: estimate.P(),
			}
			s.Pairs, sides, p = append(s.Pairs, pairing), append(sides, [2]int{i, j}), append(p, pairing.P)
		}
	}
	for i, adjusted := range Holm(p) {
		pairing := &s.Pairs[i]
		pairing.PAdjusted = adjusted
		leader, other, lead := sides[i][0], sides[i][1], AAhead
		if pairing.Difference < 0 {
			leader, other, lead = other, leader, BAhead
		}
		unlike := (entrants[leader].Condition == NewChats) != (entrants[other].Condition == NewChats)
		switch {
		case unlike && (entrants[other].Condition == NewChats || pairing.Difference == 0):
			pairing.Verdict = UnlikeConditions
		case entrants[leader].MachineMarked || entrants[other].MachineMarked:
			pairing.Verdict = MachineMarked
		case adjusted >= Significance:
			pairing.Verdict = NotSeparated
		case !holdsAtWorst(entrants[leader], entrants[other], true, sd, p, i):
			pairing.Verdict = MissingCells
		default:
			pairing.Verdict = lead
			s.Products[leader].AheadOf = append(s.Products[leader].AheadOf, entrants[other].ID)
		}
	}
}

// holdsAtWorst tests a lead again with every missing cell against the leader, so that losing its bad
// replies cannot put a product ahead. The worst case's p-value takes the place at in Holm's list.
func holdsAtWorst(leader, other Entrant, paired bool, sd float64, p []float64, at int) bool {
	worst, _ := gain(leader.filled(Failed), other.filled(Correct), paired, sd)
	p = slices.Clone(p)
	p[at] = worst.P()
	return worst.Share > 0 && Holm(p)[at] < Significance
}

// shared adds up each side on the cells valid for both, for each persona where both then have a score.
func shared(a, b Entrant) (sumsA, sumsB []Sum) {
	for i := range a.Accounts {
		cellsA, cellsB := a.Accounts[i].Cells, b.Accounts[i].Cells
		both := func(cell int) bool { return cellsA[cell].counted().IsNumber() && cellsB[cell].counted().IsNumber() }
		sumA, sumB := sumOf(cellsA, both, a.missing), sumOf(cellsB, both, b.missing)
		if sumA.MaxPoints > 0 && sumB.MaxPoints > 0 {
			sumsA, sumsB = append(sumsA, sumA), append(sumsB, sumB)
		}
	}
	return sumsA, sumsB
}
