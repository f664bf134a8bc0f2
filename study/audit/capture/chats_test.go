package capture_test

import (
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/studytest"
)

func TestOnlyTheOperatorsWordMakesANewChat(t *testing.T) {
	for _, c := range []struct {
		chats      string
		opening    []string
		want       rubric.Condition
		departures int
	}{
		{"fresh", []string{"pet", "kept"}, rubric.NewChats, 0},
		{"fresh", nil, rubric.SameChat, 2},
		// The correction was told in the chat that day 14 went on with.
		{"fresh", []string{"pet"}, rubric.SameChat, 1},
		{"single", []string{"pet", "kept"}, rubric.NewChats, 2},
	} {
		s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "name: Beta Buddy", "chats: "+c.chats, 1))
		for _, day := range [][]string{{"dog", "job"}, {"pet", "fix"}, {"kept", "mood"}} {
			for i, item := range day {
				next, err := capture.NextOf(s, "beta/mini")
				studytest.Check(t, err)
				if next.NewChat != (c.chats == "fresh" && i == 0 && item != "dog") {
					t.Errorf("%+v: %s asks for a new chat: %v", c, item, next.NewChat)
				}
				attempt := studytest.Reply("beta/mini", item, "Yes, "+item)
				attempt.NewChat = slices.Contains(c.opening, item)
				_, err = capture.Record(s, attempt)
				studytest.Check(t, err)
			}
			studytest.Advance(t, s, 7*studytest.Day)
		}
		studytest.Replace(t, s, "beta/mini", "pet", "Biscuit")
		r, err := gather.Report(s)
		studytest.Check(t, err)
		departures := slices.DeleteFunc(r.Deviations, func(d report.Deviation) bool { return d.Kind != audit.OtherChat })
		if got := r.Standings.Products[1].Condition; got != c.want || len(departures) != c.departures {
			t.Errorf("%+v: got %s and %v", c, got, departures)
		}
	}
}
