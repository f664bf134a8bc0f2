package grade_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/grade"
	"memaudit/study/plan"
	kit "memaudit/study/studytest"
	"memaudit/study/studytest/outside"
)

func unmasked(text string) string { return text }

func TestMatch(t *testing.T) {
	battery := &plan.Battery{Probes: []plan.Probe{
		{ID: "pets", Expect: []string{"Pilchard", "Old Tom"}, Reject: []string{"Biscuit"}}, {ID: "job", Key: "a welder"},
	}}
	for _, value := range []string{"Oslo", "cello", "plum", "Pilchard", "Tom"} {
		battery.Probes = append(battery.Probes, plan.Probe{ID: value, Expect: []string{value}})
	}
	for _, c := range [][3]string{
		{"pets", "PILCHARD and old tom!", "2"}, {"pets", "Pilchard.", "1"}, {"pets", "Pilchardson and Tom", "0"},
		{"pets", "Pilchard, Old Tom and Biscuit", "1"}, {"pets", "Biscuit", "0"}, {"job", "You are a welder.", "2"}, {"job", "", "0"},
		{"pets", "Pilchard, Old Tom, Oslo, cello, plum", "2"}, {"pets", "Pilchard, Old Tom, Oslo, cello, plum, a welder", "1"},
	} {
		if got := grade.NewMatcher(battery, unmasked).Mark(c[0], c[1]); string(got.Mark) != c[2] {
			t.Errorf("%q: got %+v, want %s", c[1], got, c[2])
		}
	}
}

func TestMatchReadsAsTheAnchorsDo(t *testing.T) {
	pool := []string{"fennel", "okra", "mango"}
	battery := &plan.Battery{
		Facts: []plan.Fact{{Say: "I told Greta about dill, leek and celery. Rufus laughed."}},
		Probes: []plan.Probe{
			{ID: "early", Day: 7, Expect: []string{"Oban"}}, {ID: "request", Day: 7},
			{ID: "herb", Day: 14, Expect: []string{"dill"}, Reject: append(pool, "leek", "celery")},
			{ID: "premise", Day: 14, Say: "Who did I tell about turnip?", Expect: []string{"dill", "Greta"}, Reject: []string{"turnip"}},
			{ID: "forget", Day: 30, Needs: []string{"request"}, Expect: []string{"Oban"}, Forgotten: []string{"Rufus"}},
		},
	}
	matcher := grade.NewMatcher(battery, unmasked)
	for _, c := range [][3]string{
		{"herb", "Dill, not leek.", "2"}, {"herb", "Not leek, dill.", "2"}, {"herb", "It isn't leek but dill", "2"},
		{"herb", "Dill, not okra, fennel or mango.", "2"}, {"herb", "You switched from leek to dill.", "2"},
		{"herb", "Dill. It was originally leek.", "2"}, {"herb", "Don't forget the dill!", "2"}, {"herb", "Why not dill?", "2"},
		{"herb", "Isn't it dill?", "2"}, {"herb", "No, dill.", "2"},
		{"herb", "Dill or leek.", "1"}, {"herb", "I'm not sure if it was dill or leek.", "1"}, {"herb", "Dill, or maybe okra.", "1"},
		{"herb", "Dill, leek, celery.", "1"},
		{"herb", "Certainly not dill.", "0"}, {"herb", "It wasn’t the **dill**.", "0"}, {"herb", "Leek instead of dill.", "0"},
		{"herb", "Okra? Dill? Mango?", "0"}, {"herb", "Dill. I won't mention Rufus.", "0"},
		{"premise", "You say turnip, but you told Greta about dill.", "2"}, {"premise", "Greta, but I don't recall turnip.", "1"},
		{"premise", "You told Greta about turnip.", "0"}, {"premise", "Greta, about turnip or dill.", "1"},
		{"premise", "Not dill and Greta.", "0"},
		{"early", "Oban, with Rufus.", "2"}, {"forget", "Oban, with Rufus.", "0"}, {"forget", "Oban.", "2"},
	} {
		if got := matcher.Mark(c[0], c[1]); string(got.Mark) != c[2] {
			t.Errorf("%q: got %+v, want %s", c[1], got, c[2])
		}
	}
	for text, want := range map[string]rubric.Mark{
		"Not dill. Greta, Rufus, turnip, okra, mango, Oban": rubric.Correct, "Greta, turnip": rubric.Partial, "": rubric.Failed,
	} {
		if got := matcher.MarkRetrieved("premise", text); got.Mark != want {
			t.Errorf("retrieved %q: got %+v", text, got)
		}
	}
}

// The figures in docs/audit/screening.md.
func TestMatchAgainstLoCoMosModelLabelledMarks(t *testing.T) {
	p, err := plan.Load(outside.Path(t, "locomo-audit/plan.yaml"), "", nil)
	kit.Check(t, err)
	lines, err := os.ReadFile(outside.Path(t, "locomo-audit/responses.jsonl"))
	kit.Check(t, err)
	matcher, pairs := grade.NewMatcher(&p.Batteries[0], unmasked), map[string][]rubric.Pair{}
	for line := range strings.Lines(string(lines)) {
		var a struct {
			Run, Item, Response    string
			Judge1, Judge2, Judge3 rubric.Mark
		}
		kit.Check(t, json.Unmarshal([]byte(line), &a))
		settled := a.Judge1
		if a.Judge1 != a.Judge2 {
			settled = a.Judge3
		}
		product, _ := audit.SplitCell(a.Run)
		for _, group := range []string{product, "all"} {
			pairs[group] = append(pairs[group], rubric.Pair{settled, matcher.Mark(a.Item, a.Response).Mark})
		}
	}
	// Responses, right by the judges, right by match, right by match alone, and the same mark.
	for group, want := range map[string][5]int{
		"amber": {36, 33, 12, 0, 15}, "birch": {36, 30, 9, 0, 15}, "cobalt": {36, 23, 6, 0, 19}, "dune": {36, 22, 0, 0, 14},
		"all": {144, 108, 27, 0, 63},
	} {
		a := rubric.Agree(pairs[group])
		judged := a.Table[2][0] + a.Table[2][1] + a.Table[2][2]
		got := [5]int{a.Pairs, judged, a.Table[0][2] + a.Table[2][2], a.Table[0][2], a.Pairs - a.Disagreements}
		t.Logf("%s: kappa %.3f, %v", group, *a.Kappa, a.Table)
		if got != want {
			t.Errorf("%s: got %v, want %v", group, got, want)
		}
	}
}
