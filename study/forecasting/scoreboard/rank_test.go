package scoreboard

import (
	"testing"

	"memaudit/rubric/forecast"
)

func TestAnIncompleteSystemRanksBelowEveryCompleteOne(t *testing.T) {
	systems := []forecast.SystemResult{{Rank: new(1), Verdict: forecast.Incomplete}, {Rank: new(2)}, {Rank: new(2)}, {Rank: new(4)}, {}}
	rankIncompleteLast(systems)
	for i, want := range []int{4, 1, 1, 3} {
		if *systems[i].Rank != want || systems[4].Rank != nil {
			t.Errorf("system %d has rank %d, want %d", i, *systems[i].Rank, want)
		}
	}
}
