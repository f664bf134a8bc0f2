package rubric

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// foundShare runs studies through Stand. The first product leads the second by gap, and the rest lie midway.
func foundShare(d Design, gap float64, studies int) float64 {
	random, found := rand.New(rand.NewPCG(3, uint64(d.Accounts))), 0
	for range studies {
		entrants := make([]Entrant, d.Products)
		for i := range entrants {
			entrants[i].ID = strconv.Itoa(i)
			truth := 0.5
			if i < 2 {
				truth += gap * (0.5 - float64(i))
			}
			for range d.Accounts {
				right := math.Round(d.Cells * (truth + d.SD*random.NormFloat64()))
				cells := make([]MemoryCell, int(d.Cells))
				for j := range cells {
					switch {
					case random.Float64() < d.Missing:
						cells[j].Mark = NE
					case float64(j) < right:
						cells[j].Mark = Correct
					default:
						cells[j].Mark = Failed
					}
				}
				entrants[i].Accounts = append(entrants[i].Accounts, Account{Cells: cells})
			}
		}
		if slices.Contains(Stand(entrants, d.SD).Products[0].AheadOf, "1") {
			found++
		}
	}
	return float64(found) / float64(studies)
}

func TestTheSmallestGapIsFoundInFourStudiesOfFive(t *testing.T) {
	for _, d := range []Design{
		{Products: 2, Accounts: 2, SD: 0.14},
		{Products: 2, Accounts: 5, SD: 0.14, Missing: 0.05},
		{Products: 2, Accounts: 12, SD: 0.2},
		{Products: 5, Accounts: 8, SD: 0.14},
		{Products: 5, Accounts: 8, SD: 0.14, Missing: 0.05},
	} {
		d.Cells = 27
		gap := *d.SmallestGap()
		found := foundShare(d, gap/100, 1000)
		t.Logf("%+v: a gap of %.1f is found in %.1f%%", d, gap, 100*found)
		if math.Abs(found-Power) > 0.045 {
			t.Errorf("%+v: a gap of %.1f is found in %.1f%% of studies", d, gap, 100*found)
		}
	}
}

func TestSomeDesignsShowNoGap(t *testing.T) {
	for _, d := range []Design{
		{Products: 5, Accounts: 1, Cells: 27, SD: 0.14},
		{Products: 1, Accounts: 8, Cells: 27, SD: 0.14},
		{Products: 2, Accounts: 8, SD: 0.14},
		{Products: 5, Accounts: 2, Cells: 27, SD: 0.5},
	} {
		if gap := d.SmallestGap(); gap != nil {
			t.Errorf("%+v shows a gap of %v", d, *gap)
		}
	}
}
