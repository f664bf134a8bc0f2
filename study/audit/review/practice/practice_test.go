package practice_test

import (
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/review/practice"
)

func TestEveryMarkIsPractisedAndExplained(t *testing.T) {
	cases, err := practice.Cases()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[rubric.Mark]bool{}
	for _, c := range cases {
		seen[c.Mark] = true
		if c.Prompt == "" || c.Response == "" || c.Key == "" || len(c.Facts) == 0 || c.Why == "" {
			t.Errorf("case %s is incomplete: %+v", c.Code, c)
		}
	}
	for _, mark := range rubric.Marks {
		if !seen[mark] {
			t.Errorf("no case is marked %s", mark)
		}
	}
}
