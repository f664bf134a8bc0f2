package rubric

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestStandingsMatchTheReference(t *testing.T) { compareStandings(t, "testdata/standings.json") }

func TestStandingsMatchTheWorkedCases(t *testing.T) {
	folder := os.Getenv("MEMAUDIT_TESTDATA")
	if folder == "" {
		t.Skip("set MEMAUDIT_TESTDATA to the folder that holds standings-2.json")
	}
	compareStandings(t, filepath.Join(folder, "standings-2.json"))
}

// workedScore has its points unrounded.
type workedScore struct {
	ID         string
	Accounts   int
	Points     float64
	MaxPoints  int `json:"max_points"`
	Interval   *Range
	Incomplete bool
	AheadOf    []string `json:"ahead_of"`
}

type workedStandings struct {
	Case           string
	Marks, Machine map[string][]string
	Standings      struct {
		Products []workedScore
		Pairs    []Pairing
	}
}

type workedRetention struct {
	Case         string
	First, Last  []string
	FirstMachine []string `json:"first_machine"`
	LastMachine  []string `json:"last_machine"`
	Retention    struct {
		Days   []workedScore
		Change Change
	}
}

func compareStandings(t *testing.T, path string) {
	var file struct {
		Cases, Sampled []workedStandings
		Retention      []workedRetention
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil || min(len(file.Cases), len(file.Sampled), len(file.Retention)) == 0 {
		t.Fatalf("cases are missing: %v", err)
	}
	for _, c := range slices.Concat(file.Cases, file.Sampled) {
		t.Run(c.Case, c.compare)
	}
	for _, c := range file.Retention {
		t.Run(c.Case, c.compare)
	}
}

func (c workedStandings) compare(t *testing.T) {
	var entrants []Entrant
	for _, product := range c.Standings.Products {
		entrants = append(entrants, sampledEntrant(product.ID, c.Marks[product.ID], c.Machine[product.ID]))
	}
	s := stand(entrants...)
	for i, want := range c.Standings.Products {
		got := s.Products[i]
		shows(t, fmt.Sprint(want.ID, want.Accounts, want.Incomplete, want.AheadOf), "%s", fmt.Sprint(got.ID, got.Accounts, got.Incomplete, got.AheadOf))
		want.compare(t, got.Earned, got.Interval)
		if c.Machine != nil {
			sameFigures(t, []float64{got.Sample.CorrectedPoints}, []float64{want.Points})
		}
	}
	if len(s.Pairs) != len(c.Standings.Pairs) {
		t.Fatalf("got the pairs %+v, want %+v", s.Pairs, c.Standings.Pairs)
	}
	figures := func(p Pairing) []float64 {
		return []float64{float64(p.Personas), p.Difference, p.Interval.Lo, p.Interval.Hi, p.P, p.PAdjusted}
	}
	for i, want := range c.Standings.Pairs {
		shows(t, want.A+" "+want.B, "%s %s", s.Pairs[i].A, s.Pairs[i].B)
		sameFigures(t, figures(s.Pairs[i]), figures(want))
	}
}

func (c workedRetention) compare(t *testing.T) {
	e, last := sampledEntrant("a", c.First, c.FirstMachine), sampledEntrant("a", c.Last, c.LastMachine)
	for i, account := range e.Accounts {
		cells := slices.Concat(account.Cells, last.Accounts[i].Cells)
		for j := range cells {
			cells[j].Retention = true
			if j >= len(account.Cells) {
				cells[j].Day = 30
			}
		}
		e.Accounts[i].Cells = cells
	}
	got, want := stand(e).Products[0].Retention, c.Retention
	for i, day := range got.Days {
		want.Days[i].compare(t, day.Earned, day.Interval)
	}
	sameFigures(t, append(ends(got.Change.Interval), *got.Change.Difference), append(ends(want.Change.Interval), *want.Change.Difference))
}

func (w workedScore) compare(t *testing.T, got Earned, interval *Range) {
	t.Helper()
	sameFigures(t, append(ends(interval), float64(got.Points), float64(got.MaxPoints), *got.Percent),
		append(ends(w.Interval), math.Round(w.Points), float64(w.MaxPoints), 100*w.Points/float64(w.MaxPoints)))
}

func ends(r *Range) []float64 {
	if r == nil {
		return nil
	}
	return []float64{r.Lo, r.Hi}
}

func sameFigures(t *testing.T, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*math.Abs(b)+1e-14 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
