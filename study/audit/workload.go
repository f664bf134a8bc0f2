package audit

// Workload counts a run's review, once, so that a large study's status need not visit every cell.
type Workload struct {
	// Marked is by seat; Owed is by seat and then round.
	Marked [Adjudicator + 1]int
	Owed   [Adjudicator + 1][Adjudication + 1]int
	// Captured counts the responses to review, and Settled those that are done.
	Captured, Settled int
	// Ungraded counts those with no machine mark, whether or not the plan has a grader.
	Ungraded int
}

func (w *Workload) count(step *Step, weight int) {
	if !step.captured() {
		return
	}
	w.Captured += weight
	if step.Settled() {
		w.Settled += weight
	}
	if step.Ungraded() {
		w.Ungraded += weight
	}
	for _, mark := range step.latest {
		if mark != nil {
			w.Marked[mark.Seat] += weight
		}
	}
	for seat := range Adjudicator + 1 {
		if step.WaitsFor(seat) {
			w.Owed[seat][step.Waiting] += weight
		}
	}
}

// Owed gives the earliest round in which cells wait for a seat, and how many do:
// seeing a cell again sooner would tell a reviewer how the other marks.
func Owed(runs []*Run, seat Seat) (round Round, cells int) {
	for round := FirstRound; round <= Adjudication; round++ {
		for _, run := range runs {
			cells += run.Workload.Owed[seat][round]
		}
		if cells > 0 {
			return round, cells
		}
	}
	return 0, 0
}
