package rubric

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

const simulatedStudies, simulatedCells = 2000, 27

// population is a simulated product. Its accounts' chances of a right answer follow a beta distribution.
type population struct {
	mean, sd float64
	// wiped is the share of accounts that lose everything, and missing that of cells that are NE.
	wiped, missing float64
}

func (p population) truth() float64 { return 100 * p.mean * (1 - p.wiped) }

func (p population) draw(random *rand.Rand, accounts int) Entrant {
	size := p.mean*(1-p.mean)/(p.sd*p.sd) - 1
	e := Entrant{Accounts: make([]Account, accounts)}
	for i := range e.Accounts {
		chance := distuv.Beta{Alpha: p.mean * size, Beta: (1 - p.mean) * size, Src: random}.Rand()
		if random.Float64() < p.wiped {
			chance = 0
		}
		cells := make([]MemoryCell, simulatedCells)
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
		e.Accounts[i].Cells = cells
	}
	return e
}

// simulate gives the percentage of studies in which each finding holds.
func simulate(products []population, accounts int, findings ...func(Standings) bool) []float64 {
	random := rand.New(rand.NewPCG(11, uint64(accounts)))
	percents, entrants := make([]float64, len(findings)), make([]Entrant, len(products))
	for range simulatedStudies {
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
		percents[i] *= 100.0 / simulatedStudies
	}
	return percents
}

// documented holds the manual to the simulation.
func documented(t *testing.T, label string, percents []float64) {
	t.Helper()
	row := "| " + label + " |"
	for _, percent := range percents {
		row += fmt.Sprintf(" %.0f%% |", percent)
	}
	page, err := os.ReadFile("../docs/reference/standings.md")
	if err != nil || !strings.Contains(string(page), row) {
		t.Errorf("the manual lacks the row\n%s", row)
	}
}

func TestSimulatedCoverage(t *testing.T) {
	for label, first := range map[string]population{
		"SD 10 points":                   {mean: 0.7, sd: 0.1},
		"SD 15":                          {mean: 0.7, sd: 0.15},
		"SD 20":                          {mean: 0.7, sd: 0.2},
		"SD 10, and 15% lose everything": {mean: 0.9, sd: 0.1, wiped: 0.15},
	} {
		t.Run(label, func(t *testing.T) {
			t.Parallel()
			second := first
			second.mean -= 0.2
			within := func(r Range, truth float64) bool { return r.Lo <= truth && truth <= r.Hi }
			var scores, differences []float64
			for _, accounts := range []int{2, 3, 5, 10} {
				covered := simulate([]population{first, second}, accounts,
					func(s Standings) bool { return within(*s.Products[0].Interval, first.truth()) },
					func(s Standings) bool { return within(s.Pairs[0].Interval, first.truth()-second.truth()) })
				scores, differences = append(scores, covered[0]), append(differences, covered[1])
			}
			documented(t, label, slices.Concat(scores, differences))
			if lowest := min(slices.Min(scores), slices.Min(differences)); first.sd == 0.1 && first.wiped == 0 && lowest < 94.5 {
				t.Errorf("at the assumed spread, only %.1f%% of intervals cover the truth", lowest)
			}
		})
	}
}

func TestSimulatedSeparation(t *testing.T) {
	t.Parallel()
	for label, missing := range map[string]float64{"No cell missing": 0, "5% of cells NE": 0.05} {
		products := []population{{mean: 0.75, sd: 0.1, missing: missing}, {mean: 0.45, sd: 0.1, missing: missing}}
		var found []float64
		for _, accounts := range []int{3, 5, 8} {
			found = append(found, simulate(products, accounts, func(s Standings) bool { return s.Pairs[0].Verdict == AAhead })...)
		}
		documented(t, label, found)
	}
}

func TestSimulatedIdenticalProductsRarelyGetALeader(t *testing.T) {
	t.Parallel()
	var found []float64
	for _, accounts := range []int{3, 5, 8} {
		found = append(found, simulate(slices.Repeat([]population{{mean: 0.6, sd: 0.1}}, 6), accounts, func(s Standings) bool {
			return slices.ContainsFunc(s.Products, func(p Standing) bool { return len(p.AheadOf) > 0 })
		})...)
	}
	documented(t, "Six identical products: any lead at all", found)
	if slices.Max(found) > 100*Significance {
		t.Errorf("a false lead in %v percent of studies", found)
	}
}
