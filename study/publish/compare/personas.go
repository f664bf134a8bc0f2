package compare

import (
	"slices"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/plan"
)

// match is one persona's place among each study's batteries.
type match struct{ old, new int }

// sharedPersonas matches batteries by content, in the new study's order. An id only decides between identical ones.
func sharedPersonas(before, after *plan.Plan) (shared []match) {
	taken := map[int]bool{}
	for i := range after.Batteries {
		is, found := &after.Batteries[i], -1
		for j := range before.Batteries {
			was := &before.Batteries[j]
			if !taken[j] && (found < 0 || was.ID == is.ID) && samePersona(was, is) {
				found = j
			}
		}
		if found >= 0 {
			taken[found] = true
			shared = append(shared, match{found, i})
		}
	}
	return shared
}

// samePersona goes by what a product is sent and which of it counts, so that mending a key unpairs nothing.
func samePersona(a, b *plan.Battery) bool {
	sameFact := func(x, y plan.Fact) bool { return x.Say == y.Say }
	sameProbe := func(x, y *plan.Probe) bool {
		return x.Say == y.Say && x.Day == y.Day && x.Channel == y.Channel && x.TestsMemory() == y.TestsMemory()
	}
	return slices.EqualFunc(a.Facts, b.Facts, sameFact) && slices.EqualFunc(a.ProbesInOrder(), b.ProbesInOrder(), sameProbe)
}

// inOrderOf puts the old study's accounts into the new one's order.
func inOrderOf(shared []match, old rubric.Entrant) rubric.Entrant {
	accounts := make([]rubric.Account, len(shared))
	for _, persona := range shared {
		accounts[persona.new] = old.Accounts[persona.old]
	}
	old.Accounts = accounts
	return old
}

// Cell is a probe that was marked 2 in the old study and 0 in the new. Its replies are cut short.
type Cell struct {
	Cell        string `json:"cell"`
	OldCell     string `json:"old_cell"`
	Prompt      string `json:"prompt"`
	Key         string `json:"key"`
	OldResponse string `json:"old_response"`
	NewResponse string `json:"new_response"`
}

// listTurns takes two runs of one persona.
func (c *Comparison) listTurns(before, after *side, oldRun, newRun *audit.Run) {
	oldCells, newCells := oldRun.Cells(), newRun.Cells()
	for i := range newCells {
		was, is := &oldCells[i], &newCells[i]
		switch {
		case was.Mark == rubric.Failed && is.Mark == rubric.Correct:
			c.WrongToRight++
		case was.Mark == rubric.Correct && is.Mark == rubric.Failed:
			c.RightToWrong = append(c.RightToWrong, Cell{
				Cell: newRun.CellID(is), OldCell: oldRun.CellID(was), Prompt: is.Say, Key: is.Probe.Key,
				OldResponse: before.replies[exchange{Run: oldRun.ID, Item: was.ID}],
				NewResponse: after.replies[exchange{Run: newRun.ID, Item: is.ID}],
			})
		}
	}
}
