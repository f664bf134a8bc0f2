package rubric

// Draw is a cell's part in a sampled review, where a machine marks every response and people mark a few drawn at random.
type Draw int8

const (
	// NoDraw is every cell of a full review, and any other that has no response to draw. Its Mark counts as it stands.
	NoDraw Draw = iota
	// Drawn is pending until people settle its Mark.
	Drawn
	// NotDrawn is valid on the machine's word. A Mark corrects that word, and says nothing of other cells.
	NotDrawn
)

// machineMark stands halfway where the machine gave no number. The sample corrects that like any other error.
func (c MemoryCell) machineMark() Mark {
	if c.Machine.IsNumber() {
		return c.Machine
	}
	return Partial
}

// counted is the mark that decides a cell's status.
func (c MemoryCell) counted() Mark {
	if c.Draw == NotDrawn && c.Mark.Status() == Pending {
		return c.machineMark()
	}
	return c.Mark
}

// sampled is the part of an account that rests on a sample. It is zero in a full review.
type sampled struct {
	// cells counts the valid ones, drawn or not, and settled those that people marked.
	cells, settled float64
	// errors adds up people's marks less the machine's, and squares their squares.
	errors, squares float64
}

// unchecked reports whether there are machine marks, and nothing to correct them by.
func (s sampled) unchecked() bool { return s.cells > 0 && s.settled == 0 }

// sumOf adds up the valid cells that count, and corrects the machine's marks by their mean error in the sample.
// An account with machine marks alone is dropped, unless missing is a mark: then its cells take that.
func sumOf(cells []MemoryCell, counts func(cell int) bool, missing Mark) (sum Sum) {
	for i, cell := range cells {
		points, valid := cell.counted().Points()
		if !valid || !counts(i) {
			continue
		}
		sum.MaxPoints += MaxPoints
		if cell.Draw != NoDraw {
			sum.sample.cells++
		}
		if cell.Draw != Drawn {
			sum.Points += float64(points)
			continue
		}
		machine, _ := cell.machineMark().Points()
		off := float64(points - machine)
		sum.Points += float64(machine)
		sum.sample.settled++
		sum.sample.errors += off
		sum.sample.squares += off * off
	}
	if sum.sample.unchecked() {
		points, ok := missing.Points()
		if !ok {
			return Sum{}
		}
		return Sum{Points: float64(points) * sum.MaxPoints / MaxPoints, MaxPoints: sum.MaxPoints}
	}
	if sum.sample.settled > 0 {
		sum.Points += sum.sample.cells * sum.sample.errors / sum.sample.settled
	}
	return sum
}

// samplingVariance is what sampling adds to the variance of one account's share. The errors are pooled over
// the accounts, with one more of full size, so that a small sample which met no error still leaves doubt.
func samplingVariance(sums []Sum, accounts, typicalMax float64) float64 {
	reach, squares, settled := 0.0, float64(MaxPoints*MaxPoints), 1.0
	for _, sum := range sums {
		if s := sum.sample; s.settled > 0 {
			reach += s.cells * (s.cells - s.settled) / s.settled
			squares += s.squares
			settled += s.settled
		}
	}
	return reach / accounts * squares / settled / (typicalMax * typicalMax)
}

// Sample is what lies behind the score of a sampled review.
type Sample struct {
	Drawn   int `json:"drawn"`
	Settled int `json:"settled"`
	// Compared counts the drawn cells that have a number from both people and the machine, and MachineWrong those where they differ.
	Compared     int `json:"compared"`
	MachineWrong int `json:"machine_wrong"`
	// Machine is the machine's own score, uncorrected, on the cells that it gave a number.
	Machine Earned `json:"machine"`
	// CorrectedPoints is the standing's points before they are rounded.
	CorrectedPoints float64 `json:"corrected_points"`
}

func sampleOf(entrant Entrant, whole Sum) *Sample {
	if !entrant.Sampled {
		return nil
	}
	s := Sample{CorrectedPoints: whole.possiblePoints()}
	var machine []Mark
	for _, account := range entrant.Accounts {
		for _, cell := range account.Cells {
			if cell.Mark != NE && cell.Mark != NA {
				machine = append(machine, cell.Machine)
			}
			if cell.Draw == Drawn {
				s.add(cell)
			}
		}
	}
	s.Machine = Count(machine).Earned()
	return &s
}

func (s *Sample) add(drawn MemoryCell) {
	s.Drawn++
	if drawn.Mark.Status() != Pending {
		s.Settled++
	}
	if drawn.Mark.IsNumber() && drawn.Machine.IsNumber() {
		s.Compared++
		if drawn.Mark != drawn.Machine {
			s.MachineWrong++
		}
	}
}

// Unfinished reports whether too little of a sample is settled: reviewers may have left the hard cells for last.
func (s *Sample) Unfinished() bool {
	return s != nil && s.Drawn > 0 && float64(s.Settled)/float64(s.Drawn) < CompleteShare
}
