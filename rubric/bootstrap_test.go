package rubric

import (
	"math/rand/v2"
	"testing"
)

// bruteForce works out the chance of every resampled sum, one draw at a time.
func bruteForce(values []int) Range {
	n := len(values)
	shares := map[int]float64{}
	for _, value := range values {
		shares[value] += 1 / float64(n)
	}
	chances := []float64{1}
	for range n {
		next := make([]float64, len(chances)+2*MaxPoints)
		for value, share := range shares {
			for sum, chance := range chances {
				next[sum+value+MaxPoints] += chance * share
			}
		}
		chances = next
	}
	end := func(sum, step int) float64 {
		for passed := chances[sum]; passed < 0.025-1e-9; passed += chances[sum] {
			sum += step
		}
		return percent(sum-MaxPoints*n, n)
	}
	return Range{end(0, 1), end(len(chances)-1, -1)}
}

func TestCellBootstrapIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Just under 29 and 114 cells the transform's window is at its tightest.
	for _, n := range []int{2, 3, 7, 28, 113, 400} {
		for _, pool := range [][]int{{2}, {0, 1, 2}, {0, 2, 2, 2}, {-2, 2}, {-2, -2, -2, 2, 2, 1}, {-2, -1, 0, 1, 2}} {
			for range 20 {
				var s sample
				values := make([]int, n)
				for i := range values {
					values[i] = pool[random.IntN(len(pool))]
					s.add(0, values[i])
				}
				if got, want := *s.interval(), (Interval{bruteForce(values), OverCells}); got != want {
					t.Fatalf("%v: got %v, want %v", s.counts, got, want)
				}
			}
		}
	}
}

func TestWholeRunsAreResampledFromFiveUp(t *testing.T) {
	if got := ScoreOf(cells("0 2", "0 2", "0 2", "0 2", "NE NA")).Interval; got.Over != OverCells || got.Lo >= 50 {
		t.Errorf("four runs with a number: got %v", got)
	}
	if got := ScoreOf(cells("0 2", "0 2", "0 2", "0 2", "0 2")).Interval; *got != (Interval{Range{50, 50}, OverRuns}) {
		t.Errorf("five equal runs: got %v", got)
	}
	// Drawing the one good run three times or more has chance 5.8%, four times 0.7%.
	if got := ScoreOf(cells("2", "0", "0", "0", "0")).Interval; got.Range != (Range{0, 60}) {
		t.Errorf("one good run: got %v", got)
	}
}
