package rubric

import "testing"

// verdicts gives the pair's verdict and whom each is ahead of, with a first in the plan and then second.
func verdicts(t *testing.T, a, b Entrant, want, wantSwapped string) {
	t.Helper()
	s, swapped := stand(a, b), stand(b, a)
	shows(t, want, "%s %v %v", s.Pairs[0].Verdict, s.Products[0].AheadOf, s.Products[1].AheadOf)
	shows(t, wantSwapped, "%s %v %v", swapped.Pairs[0].Verdict, swapped.Products[1].AheadOf, swapped.Products[0].AheadOf)
}

func asked(in Condition, id, marks string) Entrant {
	e := alike(id, many(marks), 5)
	e.Condition = in
	return e
}

func TestRereadingIsNeverAheadOfRemembering(t *testing.T) {
	for _, marks := range []string{"00", "21", "22"} {
		verdicts(t, asked(SameChat, "a", "22"), asked(NewChats, "b", marks), "unlike_conditions [] []", "unlike_conditions [] []")
	}
	shows(t, "same_chat", "%s", stand(asked(SameChat, "a", "2")).Products[0].Condition)
}

func TestRememberingMayBeAheadOfRereading(t *testing.T) {
	verdicts(t, asked(NewChats, "a", "22"), asked(SameChat, "b", "00"), "a_ahead [b] []", "b_ahead [b] []")
	verdicts(t, asked(NewChats, "a", "2222"), asked(SameChat, "b", "2221"), "not_separated [] []", "not_separated [] []")
}

func TestProductsAskedAlikeMayLead(t *testing.T) {
	for _, in := range []Condition{SameChat, NewChats} {
		verdicts(t, asked(in, "a", "22"), asked(in, "b", "00"), "a_ahead [b] []", "b_ahead [b] []")
	}
}

func TestMachineMarksAlonePutNobodyAhead(t *testing.T) {
	for _, byMachine := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		a, b := asked(NewChats, "a", "22"), asked(NewChats, "b", "00")
		a.MachineMarked, b.MachineMarked = byMachine[0], byMachine[1]
		verdicts(t, a, b, "machine_marked [] []", "machine_marked [] []")
		shows(t, "100", "%v", stand(a, b).Pairs[0].Difference)
	}
}

func TestNewChatsTakesNineValidCellsInTen(t *testing.T) {
	shows(t, "new_chats new_chats same_chat same_chat", "%s %s %s %s",
		ConditionOf(1, 1), ConditionOf(100, 90), ConditionOf(100, 89), ConditionOf(0, 0))
}
