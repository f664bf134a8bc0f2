package rubric

import (
	"slices"
	"strings"
	"testing"
)

// sampledEntrant reads marks as entrant does, with a dot for a cell that was not drawn. With no machine marks it is a full review.
func sampledEntrant(id string, marks, machine []string) Entrant {
	e := entrant(id, marks...)
	e.Sampled = machine != nil
	for i, account := range entrant(id, machine...).Accounts {
		for j, byMachine := range account.Cells {
			cell := &e.Accounts[i].Cells[j]
			cell.Machine = byMachine.Mark
			if marks[i][j] == '.' {
				cell.Draw = NotDrawn
			} else if cell.Mark != NE && cell.Mark != NA {
				cell.Draw = Drawn
			}
		}
	}
	return e
}

func sampledAlike(id, marks, machine string, accounts int) Entrant {
	return sampledEntrant(id, slices.Repeat([]string{marks}, accounts), slices.Repeat([]string{machine}, accounts))
}

func TestASampleCorrectsTheMachineAndSaysHowItDid(t *testing.T) {
	// The first account has 11 machine points, the missing mark as 1, less 7·2/3. The second has no settled cell.
	s := stand(sampledEntrant("a", []string{"022....E", "-......A"}, []string{"22222.02", "22222222"})).Products[0]
	shows(t, "1 6/14 45.24 6.33", "%d %d/%d %.2f %.2f", s.Accounts, s.Points, s.MaxPoints, *s.Percent, s.Sample.CorrectedPoints)
	shows(t, "45.24 <nil>", "%.2f %v", *s.ByAccount[0].Percent, s.ByAccount[1].Percent)
	shows(t, "3 of 4, 1 of 3, 24/26", "%d of %d, %d of %d, %d/%d",
		s.Sample.Settled, s.Sample.Drawn, s.Sample.MachineWrong, s.Sample.Compared, s.Sample.Machine.Points, s.Sample.Machine.MaxPoints)
	shows(t, "7 7 6", "%d %d %d", s.Cells.Valid, s.Cells.Pending, s.Cells.Points)
	shows(t, "<nil>", "%v", stand(alike("a", "22", 2)).Products[0].Sample)
}

func TestACorrectionOutsideTheSampleChangesOnlyItsCell(t *testing.T) {
	e := sampledAlike("a", "2...", "2222", 1)
	e.Accounts[0].Cells[1].Mark = Failed
	shows(t, "75", "%v", *stand(e).Products[0].Percent)
}

func TestCorrectedFiguresStayPossible(t *testing.T) {
	over, under := sampledAlike("a", "2...", "0222", 3), sampledAlike("b", "0...", "2000", 3)
	s := stand(over, under)
	shows(t, "100 100 0 0 100", "%v %v %v %v %v", *s.Products[0].Percent, *s.Products[0].ByAccount[0].Percent,
		*s.Products[1].Percent, s.Products[1].Points, s.Pairs[0].Difference)
	shows(t, "-100", "%v", *Shifts([]Rerun{{over, under}}, false, assumedSD)[0].Difference)
}

func TestIncompleteIsUnderFourFifthsOfTheSampleSettled(t *testing.T) {
	for sample, want := range map[string]bool{"2222-": false, "222-.": true, ".....": true} {
		if got := stand(sampledAlike("a", sample+many("."), "22222"+many("2"), 2)).Products[0]; got.Incomplete != want {
			t.Errorf("%s: incomplete is %v", sample, got.Incomplete)
		}
	}
}

func TestMissingCellsCountInsideOrOutsideTheSample(t *testing.T) {
	rest := strings.Repeat(".", 35)
	rival := sampledAlike("b", "22200"+rest, strings.Repeat("22200", 8), 10)
	leader := func(sample string) Entrant { return sampledAlike("a", sample+rest, strings.Repeat("2", 40), 10) }
	lostByReviewers, uncaptured, unchecked := leader("222EE"), leader("222--"), leader("22222")
	for i := range 10 {
		for _, j := range []int{3, 4} {
			lostByReviewers.Accounts[i].Cells[j].Draw = Drawn
			uncaptured.Accounts[i].Cells[j].Draw = NoDraw
		}
	}
	copy(unchecked.Accounts, leader(".....").Accounts[:3])
	for name, c := range map[string]struct {
		leader Entrant
		want   Verdict
	}{
		"an NE cell costs only itself":                   {leader("222EE"), AAhead},
		"so does one that reviewers marked NE":           {lostByReviewers, AAhead},
		"so does one that is not captured yet":           {uncaptured, AAhead},
		"a pending cell speaks for those not drawn":      {leader("222--"), MissingCells},
		"an account with no sample counts, and scores 0": {unchecked, MissingCells},
	} {
		if pair := stand(c.leader, rival).Pairs[0]; pair.Verdict != c.want {
			t.Errorf("%s: got %+v", name, pair)
		}
	}
}

func TestASampleWidensAShiftPairedOrNot(t *testing.T) {
	full, bySample := alike("a", many("2"), 4), sampledAlike("a", "22222"+strings.Repeat(".", 20), many("2"), 4)
	for _, paired := range []bool{true, false} {
		// v = (25·20/5)·(4/21)/50², and the variance is (8·0.14²/7 + v)/4. t(7) = 2.3646.
		shows(t, "20.48", "%.2f", Shifts([]Rerun{{full, bySample}}, paired, assumedSD)[0].Interval.Hi)
	}
}

func TestTheLuckOfASampleIsNotTakenForSpread(t *testing.T) {
	// The one drawn cell of each account takes its score to 0 or 100.
	e := sampledEntrant("a", slices.Repeat([]string{"2.........", ".0........"}, 3), slices.Repeat([]string{"2222222222"}, 6))
	spread := stand(e).Products[0].Spread
	shows(t, "0 false", "%v %v", *spread.SD(), spread.FarAbove(assumedSD))
}
