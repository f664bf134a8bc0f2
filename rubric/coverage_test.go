package rubric

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

const usualCells, machineWrong = 27, 0.1

// population is a simulated product. Its accounts' chances of a right answer follow a beta distribution.
type population struct {
	mean, sd float64
	// wiped is the share of accounts that lose everything, and missing that of cells that are NE.
	wiped, missing float64
	// cells is usualCells if 0. sample is how many of them people mark, and 0 in a full review.
	cells, sample int
	// harsh makes all the machine's errors take points away. Otherwise all of them add points.
	harsh bool
}

func (p population) truth() float64 { return 100 * p.mean * (1 - p.wiped) }

func (p population) draw(random *rand.Rand, accounts int) Entrant {
	size := p.mean*(1-p.mean)/(p.sd*p.sd) - 1
	e := Entrant{Sampled: p.sample > 0, Accounts: make([]Account, accounts)}
	for i := range e.Accounts {
		chance := distuv.Beta{Alpha: p.mean * size, Beta: (1 - p.mean) * size, Src: random}.Rand()
		if random.Float64() < p.wiped {
			chance = 0
		}
		cells := make([]MemoryCell, cmp.Or(p.cells, usualCells))
		for j := range cells {
			switch {
			case random.Float64() < p.missing:
				cells[j].Mark = NE
			case random.Float64() < chance:
				cells[j].Mark = Correct
			default:
				cells[j].Mark = Failed
			}
		}
		if p.sample > 0 && p.harsh {
			drawSample(random, cells, p.sample, 0, machineWrong/p.mean)
		} else if p.sample > 0 {
			drawSample(random, cells, p.sample, machineWrong/(1-p.mean), 0)
		}
		e.Accounts[i].Cells = cells
	}
	return e
}

// drawSample keeps the true marks of n cells. The machine passes a wrong answer with the chance up, and fails a right one with down.
func drawSample(random *rand.Rand, cells []MemoryCell, n int, up, down float64) {
	for _, i := range random.Perm(len(cells)) {
		cell := &cells[i]
		if !cell.Mark.IsNumber() {
			continue
		}
		cell.Machine, cell.Draw = cell.Mark, Drawn
		if luck := random.Float64(); cell.Mark == Failed && luck < up {
			cell.Machine = Correct
		} else if cell.Mark == Correct && luck < down {
			cell.Machine = Failed
		}
		if n--; n < 0 {
			cell.Mark, cell.Draw = "", NotDrawn
		}
	}
}

// simulate gives the percentage of studies in which each finding holds.
func simulate(studies int, products []population, accounts int, findings ...func(Standings) bool) []float64 {
	random := rand.New(rand.NewPCG(11, uint64(accounts)))
	percents, entrants := make([]float64, len(findings)), make([]Entrant, len(products))
	for range studies {
		for i, product := range products {
			entrants[i] = product.draw(random, accounts)
		}
		s := stand(entrants...)
		for i, holds := range findings {
			if holds(s) {
				percents[i]++
			}
		}
	}
	for i := range percents {
		percents[i] *= 100 / float64(studies)
	}
	return percents
}

// coverage gives how often the intervals hold the first's score, and its lead over a product 20 points lower.
func coverage(studies int, first population, accounts int) (score, difference float64) {
	second := first
	second.mean, second.harsh = first.mean-0.2, true
	within := func(r Range, truth float64) bool { return r.Lo <= truth && truth <= r.Hi }
	covered := simulate(studies, []population{first, second}, accounts,
		func(s Standings) bool { return within(*s.Products[0].Interval, first.truth()) },
		func(s Standings) bool { return within(s.Pairs[0].Interval, first.truth()-second.truth()) })
	return covered[0], covered[1]
}

func anyLead(s Standings) bool {
	return slices.ContainsFunc(s.Products, func(p Standing) bool { return len(p.AheadOf) > 0 })
}

var (
	usual      = population{mean: 0.7, sd: 0.1}
	fewCells   = population{mean: 0.7, sd: 0.1, cells: 3}
	failing    = population{mean: 0.9, sd: 0.1, wiped: 0.1}
	bySample   = population{mean: 0.7, sd: 0.1, sample: 8}
	sixEquals  = slices.Repeat([]population{{mean: 0.6, sd: 0.1}}, 6)
	leanedUpon = []population{{mean: 0.6, sd: 0.1, sample: 8}, {mean: 0.6, sd: 0.1, sample: 8, harsh: true}}
)

func TestIntervalsHoldTheTruth(t *testing.T) {
	for _, c := range []struct {
		product  population
		accounts int
		least    float64
	}{{usual, 5, 94}, {fewCells, 5, 93}, {failing, 5, 90}, {bySample, 3, 93}, {bySample, 8, 93}} {
		if score, difference := coverage(1000, c.product, c.accounts); min(score, difference) < c.least {
			t.Errorf("%+v: only %.1f%% of scores and %.1f%% of differences are covered", c, score, difference)
		}
	}
}

func TestEqualProductsRarelyGetALeader(t *testing.T) {
	if found := simulate(400, sixEquals, 5, anyLead)[0]; found > 100*Significance {
		t.Errorf("a false lead in %.1f%% of studies", found)
	}
}

func TestAGraderThatLeansBuysNoLeadInASampledReview(t *testing.T) {
	found := simulate(1000, leanedUpon, 8, anyLead, func(s Standings) bool {
		return *s.Products[0].Sample.Machine.Percent > *s.Products[1].Sample.Machine.Percent+10
	})
	if found[0] > 100*Significance || found[1] < 90 {
		t.Errorf("a false lead in %.1f%% of studies, and a machine gap of over 10 points in %.1f%%", found[0], found[1])
	}
}

// BenchmarkSimulatedTables measures the manual's tables, and fails where a row differs.
func BenchmarkSimulatedTables(b *testing.B) {
	const studies = 4000
	page, err := os.ReadFile("../docs/reference/standings.md")
	if err != nil {
		b.Fatal(err)
	}
	documented := func(label string, percents []float64) {
		row := "| " + label + " |"
		for _, percent := range percents {
			row += fmt.Sprintf(" %.0f%% |", percent)
		}
		if !strings.Contains(string(page), row) {
			b.Errorf("the manual lacks the row\n%s", row)
		}
	}
	for b.Loop() {
		for label, first := range map[string]population{
			"SD 10 points":                       usual,
			"SD 15":                              {mean: 0.7, sd: 0.15},
			"SD 20":                              {mean: 0.7, sd: 0.2},
			"3 cells an account":                 fewCells,
			"90%, but a tenth of accounts get 0": failing,
			"97% with SD 2, and the same":        {mean: 0.97, sd: 0.02, wiped: 0.1},
			"A sample of 8":                      bySample,
			"A sample of 3":                      {mean: 0.7, sd: 0.1, sample: 3},
		} {
			var scores, differences []float64
			for _, accounts := range []int{2, 3, 5, 10, 20} {
				score, difference := coverage(studies, first, accounts)
				scores, differences = append(scores, score), append(differences, difference)
			}
			documented(label, slices.Concat(scores, differences))
		}
		apart := func(high, low population) []population {
			high.mean, high.sd, low.mean, low.sd = 0.75, 0.1, 0.45, 0.1
			return []population{high, low}
		}
		for label, products := range map[string][]population{
			"75% and 45%":                                         apart(population{}, population{}),
			"The same, 5% of cells NE":                            apart(population{missing: 0.05}, population{missing: 0.05}),
			"The same, 3 cells an account":                        apart(population{cells: 3}, population{cells: 3}),
			"The same, a sample of 8":                             apart(population{sample: 8}, population{sample: 8, harsh: true}),
			"False: six at 60%":                                   sixEquals,
			"False: two at 60%, a sample of 8":                    leanedUpon,
			"False: 81%, and 90% with a tenth of accounts at 0":   {{mean: 0.81, sd: 0.1}, failing},
			"False: 66.5%, and 95% (SD 5) with three tenths at 0": {{mean: 0.665, sd: 0.1}, {mean: 0.95, sd: 0.05, wiped: 0.3}},
		} {
			var found []float64
			for _, accounts := range []int{3, 5, 8, 20} {
				found = append(found, simulate(studies, products, accounts, anyLead)...)
			}
			documented(label, found)
		}
	}
}
