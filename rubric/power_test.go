package rubric

import (
	"cmp"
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
				right := math.Round(d.Cells * (truth + AssumedSD(d.SD, d.Cells)*random.NormFloat64()))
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
				if d.Sample > 0 {
					drawSample(random, cells, d.Sample, d.MachineWrong, d.MachineWrong)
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
		{Products: 2, Accounts: 10, SD: 0.14, Cells: 8},
		{Products: 2, Accounts: 8, SD: 0.14, Sample: 8, MachineWrong: 0.1},
	} {
		d.Cells = cmp.Or(d.Cells, 27)
		gap := *d.SmallestGap()
		found := foundShare(d, gap/100, 1000)
		t.Logf("%+v: a gap of %.1f is found in %.1f%%", d, gap, 100*found)
		if math.Abs(found-Power) > 0.045 {
			t.Errorf("%+v: a gap of %.1f is found in %.1f%% of studies", d, gap, 100*found)
		}
	}
}

func TestFewCellsAndSmallSamplesWidenTheGap(t *testing.T) {
	design := Design{Products: 2, Accounts: 8, Cells: 27, SD: 0.14, MachineWrong: 0.1}
	more, few, raised, sample, whole := design, design, design, design, design
	more.Cells, few.Cells, raised.SD, sample.Sample, whole.Sample = 90, 3, 0.3, 8, 40
	gap := func(d Design) float64 { return math.Round(1000 * *d.SmallestGap()) }
	if gap(more) != gap(design) || gap(whole) != gap(design) || gap(few) != gap(raised) || gap(sample) <= gap(design) {
		t.Error("gaps:", gap(design), gap(more), gap(whole), gap(few), gap(raised), gap(sample))
	}
	shows(t, "27 8 27", "%v %v %v", design.Reviewed(), sample.Reviewed(), whole.Reviewed())
}

func TestADesignsWidthIsThatOfItsStudies(t *testing.T) {
	for _, sample := range []int{0, 4, 12} {
		product, width := population{mean: 0.5, sd: 0.1, sample: sample}, 0.0
		const studies = 300
		simulate(studies, []population{product}, 8, func(s Standings) bool {
			width += (s.Products[0].Interval.Hi - s.Products[0].Interval.Lo) / studies
			return true
		})
		d := Design{Accounts: 8, Cells: usualCells, SD: assumedSD, Sample: sample, MachineWrong: machineWrong}
		if *d.Width() < width-0.5 || *d.Width() > 1.08*width {
			t.Errorf("a sample of %d: a width of %.1f, where studies have %.1f", sample, *d.Width(), width)
		}
	}
	shows(t, "<nil>", "%v", Design{Accounts: 1, Cells: usualCells, SD: assumedSD}.Width())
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
