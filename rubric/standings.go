package rubric

import (
	"maps"
	"math"
	"slices"
)

// Entrant is a product's memory cells. All entrants hold the same personas and probes in the same order.
type Entrant struct {
	ID string
	// Control marks a reference line, which is in no pair.
	Control   bool
	Condition Condition
	// MachineMarked is set where no person marked any of its cells.
	MachineMarked bool
	// Sampled is set where people mark only a sample of its cells, which then have a Draw and a Machine mark.
	Sampled  bool
	Accounts []Account
	// missing is set in the test for missing cells, for the accounts that have no sample.
	missing Mark
}

// Condition says what a product had to go on when it was asked.
type Condition string

const (
	// SameChat could reread what it was told.
	SameChat Condition = "same_chat"
	// NewChats had to carry it from one chat to another.
	NewChats Condition = "new_chats"
)

// ConditionOf takes a product's valid memory cells, and how many were asked in a later chat than all that they need.
func ConditionOf(valid, inLaterChat int) Condition {
	if valid > 0 && 10*inLaterChat >= 9*valid {
		return NewChats
	}
	return SameChat
}

// Account is the memory cells of one run.
type Account struct {
	Run   string
	Cells []MemoryCell
}

// MemoryCell is a cell on the text channel whose probe needs memory.
type MemoryCell struct {
	// Mark is the settled mark, and empty while there is none.
	Mark Mark
	Day  int
	// Retention says that the probe is one of a matched set, dealt to its day at random.
	Retention bool
	// Draw and Machine are for a sampled review alone.
	Draw    Draw
	Machine Mark
}

// Standings is what a study can say of its products' memory.
type Standings struct {
	Products []Standing `json:"products"`
	Pairs    []Pairing  `json:"pairs"`
	// Spread is pooled over the products that are no controls.
	Spread Spread `json:"-"`
}

// Earned is points out of the most possible. Percent is nil with no valid cell.
// In a sampled review both are corrected by the sample, and Points alone is rounded.
type Earned struct {
	Points    int      `json:"points"`
	MaxPoints int      `json:"max_points"`
	Percent   *float64 `json:"percent"`
	// Estimated is set where a sample stands for other cells, so that Points is no count.
	Estimated bool `json:"-"`
}

// Earned leaves out a tally's counts of cells.
func (t Tally) Earned() Earned {
	return Earned{Points: t.Points, MaxPoints: t.MaxPoints, Percent: t.Percent}
}

func (s Sum) earned() Earned {
	if s.MaxPoints == 0 {
		return Earned{}
	}
	points := s.possiblePoints()
	return Earned{int(math.Round(points)), int(s.MaxPoints), new(100 * points / s.MaxPoints), s.sample.cells > s.sample.settled}
}

// Standing is one product's memory score.
type Standing struct {
	ID        string    `json:"id"`
	Condition Condition `json:"condition"`
	// Accounts counts those with a valid memory cell.
	Accounts int `json:"accounts"`
	Earned
	Interval   *Range         `json:"interval"`
	ByAccount  []AccountScore `json:"by_account"`
	Incomplete bool           `json:"incomplete"`
	AheadOf    []string       `json:"ahead_of"`
	// Retention is nil without a matched set of probes.
	Retention *Retention `json:"retention"`
	// Sample is nil in a full review.
	Sample *Sample `json:"sample,omitempty"`

	Cells  Tally  `json:"-"`
	Spread Spread `json:"-"`
}

// AccountScore is one account's own memory score.
type AccountScore struct {
	Run string `json:"run"`
	Earned
}

// Retention is the memory score on a matched set of probes, day by day.
type Retention struct {
	Days   []RetentionDay `json:"days"`
	Change Change         `json:"change"`
}

// RetentionDay is the score on one day's part of the matched set.
type RetentionDay struct {
	Day int `json:"day"`
	Earned
	Interval *Range `json:"interval"`
}

// Change is the last day less the first, over the accounts that have a valid
// cell on both. Difference needs one such account, and Interval two.
type Change struct {
	Difference *float64 `json:"difference"`
	Interval   *Range   `json:"interval"`
	Accounts   int      `json:"-"`
}

// Stand computes the standings. sd is the assumed spread between accounts, as a share.
func Stand(entrants []Entrant, sd float64) Standings {
	s := Standings{Products: make([]Standing, len(entrants))}
	for i, entrant := range entrants {
		s.Products[i] = standingOf(entrant, sd)
		if !entrant.Control {
			s.Spread = s.Spread.Plus(s.Products[i].Spread)
		}
	}
	s.pair(entrants, sd)
	return s
}

func standingOf(entrant Entrant, sd float64) Standing {
	sums := entrant.sums(everyCell)
	whole := total(sums)
	s := Standing{
		ID:        entrant.ID,
		Condition: entrant.Condition,
		Accounts:  int(pool(sums).accounts),
		Earned:    whole.earned(),
		Interval:  ScoreInterval(sums, sd),
		ByAccount: make([]AccountScore, len(sums)),
		AheadOf:   []string{},
		Retention: retentionOf(entrant, sd),
		Sample:    sampleOf(entrant, whole),
		Cells:     entrant.tally(sums),
		Spread:    SpreadOf(sums),
	}
	s.Incomplete = !s.Cells.Rankable() || s.Sample.Unfinished()
	for i, sum := range sums {
		s.ByAccount[i] = AccountScore{entrant.Accounts[i].Run, sum.earned()}
	}
	return s
}

func everyCell(MemoryCell) bool { return true }

// sums adds up some of the cells, for every account.
func (e Entrant) sums(counts func(MemoryCell) bool) []Sum {
	sums := make([]Sum, len(e.Accounts))
	for i, account := range e.Accounts {
		sums[i] = sumOf(account.Cells, func(cell int) bool { return counts(account.Cells[cell]) }, e.missing)
	}
	return sums
}

// tally counts the cells as the score does: those of an account that waits for its sample are pending.
func (e Entrant) tally(sums []Sum) Tally {
	var marks []Mark
	for i, account := range e.Accounts {
		for _, cell := range account.Cells {
			mark := cell.counted()
			if mark.IsNumber() && sums[i].MaxPoints == 0 {
				mark = ""
			}
			marks = append(marks, mark)
		}
	}
	t, earned := Count(marks), total(sums).earned()
	t.Points, t.Percent = earned.Points, earned.Percent
	return t
}

func retentionOf(entrant Entrant, sd float64) *Retention {
	days := map[int]bool{}
	for _, account := range entrant.Accounts {
		for _, cell := range account.Cells {
			if cell.Retention {
				days[cell.Day] = true
			}
		}
	}
	if len(days) < 2 {
		return nil
	}
	var retention Retention
	var byDay [][]Sum
	for _, day := range slices.Sorted(maps.Keys(days)) {
		sums := entrant.sums(func(cell MemoryCell) bool { return cell.Retention && cell.Day == day })
		byDay = append(byDay, sums)
		retention.Days = append(retention.Days, RetentionDay{day, total(sums).earned(), ScoreInterval(sums, sd)})
	}
	retention.Change = changeOf(byDay[0], byDay[len(byDay)-1], sd)
	return &retention
}

// changeOf works on shares, since the two days need not have as many cells.
func changeOf(first, last []Sum, sd float64) Change {
	var changes, before, after []Sum
	for i := range first {
		if first[i].MaxPoints > 0 && last[i].MaxPoints > 0 {
			changes = append(changes, Sum{Points: last[i].Points/last[i].MaxPoints - first[i].Points/first[i].MaxPoints, MaxPoints: 1})
			before, after = append(before, first[i]), append(after, last[i])
		}
	}
	p, firstDay, lastDay := pool(changes), pool(before), pool(after)
	// Each day's luck goes by one over its cells, so their mean is the harmonic one.
	p.cells = 2 / (1/firstDay.cells + 1/lastDay.cells)
	p.sampling = firstDay.sampling + lastDay.sampling
	change := Change{Accounts: len(changes)}
	estimate, ok := p.difference(sd)
	if len(changes) > 0 {
		change.Difference = new(100 * estimate.Share)
	}
	if ok {
		change.Interval = new(estimate.Interval())
	}
	return change
}
