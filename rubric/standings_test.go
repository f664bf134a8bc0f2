package rubric

import (
	"fmt"
	"math"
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

var markSpelling = strings.NewReplacer("E", "NE", "A", "NA", "-", "", "P", "", ".", "")

// sum is an account of 100 cells, too many for the assumed spread to be raised.
func sum(percent float64) Sum { return Sum{Points: 2 * percent, MaxPoints: 200} }

func alike(id, marks string, accounts int) Entrant {
	return entrant(id, slices.Repeat([]string{marks}, accounts)...)
}

// many repeats marks until the assumed spread is the plan's.
func many(marks string) string { return strings.Repeat(marks, 25) }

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
	// Three cells an account raise σ² to 0.09. ss = 8/81, φ = 0.43022, t(5) = 2.5706 and c = 1.42143.
	shows(t, "{19.4 98.4}", "%.1f", *s.Interval)
}

func TestAccountsThatAgreeStillLeaveDoubt(t *testing.T) {
	// With t(6) = 2.4469, c is 0.15647 at either end, and two thirds of that in the middle. Each lower end is three quarters of Wilson's.
	for marks, want := range map[string]string{"22": "{64.9 100.0}", "00": "{0.0 13.5}", "20": "{26.0 65.4}"} {
		shows(t, want, "%.1f", *stand(alike("a", strings.Repeat(marks, 15), 3)).Products[0].Interval)
	}
	shows(t, "{9.2 87.8}", "%.1f", *ScoreInterval([]Sum{sum(50), sum(50), sum(50)}, 0.5))
}

func TestFewCellsLeaveMoreDoubt(t *testing.T) {
	// One cell raises σ² to 0.25, so c is 1.9958. From 25 cells on, the plan's σ is the larger.
	for cells, want := range map[int]string{1: "25.0", 24: "64.7", 25: "64.9", 31: "64.9"} {
		shows(t, want, "%.1f", stand(alike("a", strings.Repeat("2", cells), 3)).Products[0].Interval.Lo)
	}
	shows(t, "not_separated", "%s", stand(alike("a", "22", 3), alike("b", "20", 3)).Pairs[0].Verdict)
	shows(t, "a_ahead", "%s", stand(alike("a", many("22"), 3), alike("b", many("20"), 3)).Pairs[0].Verdict)
}

func TestOneAccountHasNoIntervalAndLeadsNobody(t *testing.T) {
	s := stand(entrant("a", "22222222", "EEEEEEEE"), alike("b", "00000000", 2))
	shows(t, "<nil> [] []", "%v %v %v", s.Products[0].Interval, s.Products[0].AheadOf, s.Pairs)
}

func TestAPairUsesCellsValidForBoth(t *testing.T) {
	pair := stand(entrant("a", "220E", "2000", "EE22"), entrant("b", "00E2", "00--", "22EE")).Pairs[0]
	// σ² = 0.13, ss = 1/8, se = 0.34132 and t(5) = 2.5706.
	shows(t, "2 75 {-12.7 100.0} 0.0794", "%d %v %.1f %.4f", pair.Personas, pair.Difference, pair.Interval, pair.P)
}

func TestHolmStepsDownAndNeverReorders(t *testing.T) {
	shows(t, "[0.12 0.05 0.12 1.00 1.00]", "%.2f", Holm([]float64{0.035, 0.01, 0.03, 0.6, 0.7}))
}

func TestALeadMustOutlastTheAdjustment(t *testing.T) {
	a, b := alike("a", many("2222222200"), 3), alike("b", many("2222200000"), 3)
	shows(t, "[b]", "%v", stand(b, a).Products[1].AheadOf)
	s := stand(a, b, alike("c", many("2222221000"), 3))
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
		s := stand(alike("a", many(c.a), 5), alike("b", many(c.b), 5))
		leads := len(s.Products[0].AheadOf) + len(s.Products[1].AheadOf)
		if pair := s.Pairs[0]; pair.Verdict != c.want || (leads == 0) != (c.want == MissingCells) || pair.PAdjusted >= Significance {
			t.Errorf("%s against %s: got %+v and %d leads", c.a, c.b, pair, leads)
		}
	}
}

func TestTheWorstCaseIsAdjustedToo(t *testing.T) {
	a, b := alike("a", many("222222222E"), 3), alike("b", many("2222200002"), 3)
	shows(t, "a_ahead", "%s", stand(a, b).Pairs[0].Verdict)
	shows(t, "missing_cells", "%s", stand(a, b, alike("c", many("2222222002"), 3)).Pairs[0].Verdict)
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
	// The days have 1.5 and 2 cells in the accounts that have both, so σ² = 0.15 and se = 0.36401.
	shows(t, "-75 {-100.0 18.6}", "%v %.1f", *r.Change.Difference, *r.Change.Interval)
	one := matched("02220")
	shows(t, "-50 <nil> <nil>", "%v %v %v", *one.Change.Difference, one.Change.Interval, one.Days[0].Interval)
	shows(t, "<nil> <nil> <nil>", "%v %v %v", matched("022--").Change.Difference, matched("022"),
		stand(alike("a", "22", 2)).Products[0].Retention)
}

func TestSidesWithOtherPersonasAddTheirVariances(t *testing.T) {
	a, _ := Side([]Sum{sum(100), sum(50)}, 0.25)
	b, _ := Side([]Sum{sum(50), sum(50), sum(50)}, 0.25)
	_, ok := Side([]Sum{sum(50), {}}, 0.25)
	shows(t, "{0.2500 0.0514 5.0000} false", "%.4f %v", a.Less(b), ok)
}

func TestSpreadIsFarAboveOnlyWhenLargeAndBeyondChance(t *testing.T) {
	spread := func(low, high float64, pairs int) Spread {
		return SpreadOf(slices.Repeat([]Sum{sum(low), sum(high)}, pairs))
	}
	shows(t, "0.566 true", "%.3f %v", *spread(0, 80, 1).SD(), spread(0, 80, 1).FarAbove(assumedSD))
	shows(t, "false false false", "%v %v %v",
		spread(30, 65, 1).FarAbove(assumedSD), spread(31, 69, 20).FarAbove(assumedSD), spread(0, 80, 1).FarAbove(0.5))
	shows(t, "<nil> 0.400", "%v %.3f", SpreadOf([]Sum{sum(50)}).SD(), *spread(0, 80, 1).Plus(spread(50, 50, 1)).SD())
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
