package rubric

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const assumedSD = 0.14

// entrant reads a text for each account and a character for each cell: E is NE, A is NA and a dash is pending.
func entrant(id string, accounts ...string) Entrant {
	e := Entrant{ID: id}
	for i, marks := range accounts {
		account := Account{Run: fmt.Sprint(id, "/p", i+1)}
		for _, mark := range marks {
			account.Cells = append(account.Cells, MemoryCell{Mark: Mark(markSpelling.Replace(string(mark)))})
		}
		e.Accounts = append(e.Accounts, account)
	}
	return e
}

var markSpelling = strings.NewReplacer("E", "NE", "A", "NA", "-", "")

func alike(id, marks string, accounts int) Entrant {
	return entrant(id, slices.Repeat([]string{marks}, accounts)...)
}

func stand(entrants ...Entrant) Standings { return Stand(entrants, assumedSD) }

func shows(t *testing.T, want, format string, values ...any) {
	t.Helper()
	if got := fmt.Sprintf(format, values...); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheMemoryScorePoolsValidCellsAndKeepsEachAccount(t *testing.T) {
	s := stand(entrant("a", "2222", "20E-", "EEEA")).Products[0]
	shows(t, "2 10 12 83.33", "%d %d %d %.2f", s.Accounts, s.Points, s.MaxPoints, *s.Percent)
	shows(t, "a/p2 50 <nil>", "%s %v %v", s.ByAccount[1].Run, *s.ByAccount[1].Percent, s.ByAccount[2].Percent)
	// ss = 8/81, φ = 0.20494, t(5) = 2.5706 and c = 0.67711.
	shows(t, "{42.6 97.1}", "%.1f", *s.Interval)
}

func TestAccountsThatAgreeStillLeaveDoubt(t *testing.T) {
	// With t(6) = 2.4469, c is 0.15647 at either end, and two thirds of that in the middle.
	for marks, want := range map[string]string{"22": "{86.5 100.0}", "00": "{0.0 13.5}", "20": "{34.6 65.4}"} {
		shows(t, want, "%.1f", *stand(alike("a", marks, 3)).Products[0].Interval)
	}
	shows(t, "{12.2 87.8}", "%.1f", *ScoreInterval([]Sum{{1, 2}, {1, 2}, {1, 2}}, 0.5))
}

func TestOneAccountHasNoIntervalAndLeadsNobody(t *testing.T) {
	s := stand(entrant("a", "22222222", "EEEEEEEE"), alike("b", "00000000", 2))
	shows(t, "<nil> [] []", "%v %v %v", s.Products[0].Interval, s.Products[0].AheadOf, s.Pairs)
}

func TestAPairUsesCellsValidForBoth(t *testing.T) {
	pair := stand(entrant("a", "220E", "2000", "EE22"), entrant("b", "00E2", "00--", "22EE")).Pairs[0]
	// ss = 1/8, se = 0.16787 and t(5) = 2.5706.
	shows(t, "2 75 {31.8 100.0} 0.0066", "%d %v %.1f %.4f", pair.Personas, pair.Difference, pair.Interval, pair.P)
}

func TestHolmStepsDownAndNeverReorders(t *testing.T) {
	shows(t, "[0.12 0.05 0.12 1.00 1.00]", "%.2f", Holm([]float64{0.035, 0.01, 0.03, 0.6, 0.7}))
}

func TestALeadMustOutlastTheAdjustment(t *testing.T) {
	a, b := alike("a", "2222222200", 3), alike("b", "2222200000", 3)
	shows(t, "[b]", "%v", stand(b, a).Products[1].AheadOf)
	s := stand(a, b, alike("c", "2222221000", 3))
	shows(t, "true not_separated []", "%v %s %v", s.Pairs[0].P < Significance, s.Pairs[0].Verdict, s.Products[0].AheadOf)
}

func TestMissingCellsBuyNoLead(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want Verdict
	}{
		{"22222", "00222", AAhead},
		{"00222", "22222", BAhead},
		{"22222222E", "00000022E", AAhead},
		{"222EE", "00222", MissingCells},
		{"222--", "00222", MissingCells},
		{"22200", "002EE", MissingCells},
		{"002EE", "22200", MissingCells},
		{"2EEEE", "02222", MissingCells}, // At worst the difference is clear too, but the other way.
		{"222AA", "00222", AAhead},
	} {
		s := stand(alike("a", c.a, 5), alike("b", c.b, 5))
		leads := len(s.Products[0].AheadOf) + len(s.Products[1].AheadOf)
		if pair := s.Pairs[0]; pair.Verdict != c.want || (leads == 0) != (c.want == MissingCells) || pair.PAdjusted >= Significance {
			t.Errorf("%s against %s: got %+v and %d leads", c.a, c.b, pair, leads)
		}
	}
}

func TestTheWorstCaseIsAdjustedToo(t *testing.T) {
	a, b := alike("a", "222222222E", 3), alike("b", "2222200002", 3)
	shows(t, "a_ahead", "%s", stand(a, b).Pairs[0].Verdict)
	shows(t, "missing_cells", "%s", stand(a, b, alike("c", "2222222002", 3)).Pairs[0].Verdict)
}

func TestCellsThatARivalLacksDoNotPutItAhead(t *testing.T) {
	s := stand(alike("full", "22000000", 8), alike("rival", "22AAAAAA", 8))
	shows(t, "100 [] 0", "%v %v %v", *s.Products[1].Percent, s.Products[1].AheadOf, s.Pairs[0].Difference)
}

func TestIncompleteIsUnderFourFifthsValid(t *testing.T) {
	for marks, want := range map[string]bool{"2222E": false, "222E": true, "222-": true, "222A": false, "": true} {
		shows(t, fmt.Sprint(marks, want), "%s%v", marks, stand(entrant("a", marks)).Products[0].Incomplete)
	}
}

func TestAControlIsScoredAndInNoPair(t *testing.T) {
	floor := entrant("floor", "0000", "0000", "2222")
	floor.Control = true
	s := stand(alike("a", "2222", 3), floor, alike("b", "2000", 3))
	shows(t, "1 true [b] 4 0", "%d %v %v %d %v",
		len(s.Pairs), s.Pairs[0].P == s.Pairs[0].PAdjusted, s.Products[0].AheadOf, s.Products[1].Points/2, *s.Spread.SD())
}

func TestRetentionComparesEachAccountsShares(t *testing.T) {
	matched := func(accounts ...string) *Retention {
		e := entrant("a", accounts...)
		for _, account := range e.Accounts {
			for i := range account.Cells {
				account.Cells[i].Day, account.Cells[i].Retention = []int{7, 7, 7, 30, 30}[i], i > 0
			}
		}
		return stand(e).Products[0].Retention
	}
	r := matched("02220", "02E00", "022EE")
	shows(t, "7 10/10 30 2/8", "%d %d/%d %d %d/%d",
		r.Days[0].Day, r.Days[0].Points, r.Days[0].MaxPoints, r.Days[1].Day, r.Days[1].Points, r.Days[1].MaxPoints)
	shows(t, "-75 {-100.0 -31.8}", "%v %.1f", *r.Change.Difference, *r.Change.Interval)
	one := matched("02220")
	shows(t, "-50 <nil> <nil>", "%v %v %v", *one.Change.Difference, one.Change.Interval, one.Days[0].Interval)
	shows(t, "<nil> <nil> <nil>", "%v %v %v", matched("022--").Change.Difference, matched("022"),
		stand(alike("a", "22", 2)).Products[0].Retention)
}

func TestSidesWithOtherPersonasAddTheirVariances(t *testing.T) {
	a, _ := Side([]Sum{{2, 2}, {1, 2}}, 0.25)
	b, _ := Side([]Sum{{1, 2}, {1, 2}, {1, 2}}, 0.25)
	_, ok := Side([]Sum{{1, 2}, {0, 0}}, 0.25)
	shows(t, "{0.2500 0.0514 5.0000} false", "%.4f %v", a.Less(b), ok)
}

func TestSpreadIsFarAboveOnlyWhenLargeAndBeyondChance(t *testing.T) {
	spread := func(low, high float64, pairs int) Spread {
		return SpreadOf(slices.Repeat([]Sum{{low, 100}, {high, 100}}, pairs))
	}
	shows(t, "0.566 true", "%.3f %v", *spread(0, 80, 1).SD(), spread(0, 80, 1).FarAbove(assumedSD))
	shows(t, "false false false", "%v %v %v",
		spread(30, 65, 1).FarAbove(assumedSD), spread(31, 69, 20).FarAbove(assumedSD), spread(0, 80, 1).FarAbove(0.5))
	shows(t, "<nil> 0.400", "%v %.3f", SpreadOf([]Sum{{1, 2}}).SD(), *spread(0, 80, 1).Plus(spread(50, 50, 1)).SD())
}

func TestStandingsMatchTheReference(t *testing.T) { compareStandings(t, "testdata/standings.json") }

func TestStandingsMatchTheWorkedCases(t *testing.T) {
	folder := os.Getenv("MEMAUDIT_TESTDATA")
	if folder == "" {
		t.Skip("set MEMAUDIT_TESTDATA to the folder that holds standings.json")
	}
	compareStandings(t, filepath.Join(folder, "standings.json"))
}

func compareStandings(t *testing.T, path string) {
	var file struct {
		Cases []struct {
			Case      string
			Marks     map[string][]string
			Standings Standings
		}
	}
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &file) != nil || len(file.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range file.Cases {
		var entrants []Entrant
		for _, product := range c.Standings.Products {
			entrants = append(entrants, entrant(product.ID, c.Marks[product.ID]...))
		}
		got, gotFigures := published(stand(entrants...))
		want, wantFigures := published(c.Standings)
		if got != want || !slices.EqualFunc(gotFigures, wantFigures, func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*math.Abs(b) }) {
			t.Errorf("%s:\ngot  %s %v\nwant %s %v", c.Case, got, gotFigures, want, wantFigures)
		}
	}
}

func published(s Standings) (exact string, figures []float64) {
	for _, p := range s.Products {
		exact += fmt.Sprintln(p.ID, p.Accounts, p.Points, p.MaxPoints, p.Incomplete, p.AheadOf)
		figures = append(figures, *p.Percent)
		if p.Interval != nil {
			figures = append(figures, p.Interval.Lo, p.Interval.Hi)
		}
	}
	for _, p := range s.Pairs {
		exact += fmt.Sprintln(p.A, p.B, p.Personas)
		figures = append(figures, p.Difference, p.Interval.Lo, p.Interval.Hi, p.P, p.PAdjusted)
	}
	return exact, figures
}

func TestHolmKeepsOrderAndTies(t *testing.T) {
	for _, c := range [][2][]float64{
		{{0.01, 0.04, 0.03, 0.005}, {0.03, 0.06, 0.06, 0.02}},
		{{0.6, 0.7}, {1, 1}},
		{nil, nil},
	} {
		if got := Holm(c[0]); !slices.EqualFunc(got, c[1], func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("Holm(%v) = %v, want %v", c[0], got, c[1])
		}
	}
}
