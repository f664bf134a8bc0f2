package rubric

import (
	"math"
	"testing"
)

// spelt makes an account of many cells from each word; x is NE.
func spelt(accounts ...string) (e Entrant) {
	for _, marks := range accounts {
		var account Account
		for _, mark := range many(marks) {
			cell := MemoryCell{Mark: Mark(mark)}
			if mark == 'x' {
				cell.Mark = NE
			}
			account.Cells = append(account.Cells, cell)
		}
		e.Accounts = append(e.Accounts, account)
	}
	return e
}

func TestAShiftClaimsNoMoreThanItShows(t *testing.T) {
	full, none, half := spelt("2222", "2222"), spelt("0000", "0000"), spelt("2200", "2200")
	for name, c := range map[string]struct {
		reruns []Rerun
		want   Trend
	}{
		"fall":          {[]Rerun{{full, half}}, Fell},
		"rise":          {[]Rerun{{none, full}}, Rose},
		"small":         {[]Rerun{{full, spelt("2221", "2222")}}, Unclear},
		"Holm":          {[]Rerun{{full, half}, {full, full}, {full, full}, {full, full}, {full, full}, {full, full}}, Unclear},
		"missing cells": {[]Rerun{{half, spelt("22xx", "22xx")}}, Unclear},
		"undoable":      {[]Rerun{{none, spelt("2xxx", "2xxx")}}, Undoable},
		"one account":   {[]Rerun{{spelt("22"), spelt("00")}}, Untested},
	} {
		if got := Shifts(c.reruns, true, 0.14)[0]; got.Trend != c.want || (got.Interval == nil) != (c.want == Untested) {
			t.Errorf("%s: got %+v, want %s", name, got, c.want)
		}
	}
	// Each side's variance is 4·0.14²/df/k, at df 5 and 6; t(0.975, 5) is 2.570582.
	got := Shifts([]Rerun{{full, spelt("20", "20", "20")}}, false, 0.14)[0]
	want := -50 + 257.0582*math.Sqrt(0.0784/10+0.0784/18)
	if math.Abs(got.Interval.Hi-want) > 1e-3 || got.FellBy(50) || !got.FellBy(49.9) {
		t.Errorf("unpaired: got %+v, want an upper end of %v", got.Interval, want)
	}
}
