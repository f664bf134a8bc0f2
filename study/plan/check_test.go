package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/plan"
	kit "memaudit/study/studytest"
)

func parse(t *testing.T, text string) *plan.Plan {
	t.Helper()
	p, err := plan.Parse("plan.yaml", []byte(text), "", nil)
	kit.Check(t, err)
	return p
}

func TestEachErrorAndWarning(t *testing.T) {
	const title = "title: Small audit"
	for _, c := range []struct{ old, new, err, warning string }{
		{title, "", "title:", ""},
		{title, "protocol: 1.10", `"1.10" is not implemented`, ""},
		{title, "timezone: Local", "unknown time zone", ""},
		{title, "rules: {window_hours: 0}", "window_hours is 0", ""},
		{title, "rules: {late: drop}", "late is", ""},
		{title, "rules: {material: big}", "material is", ""},
		{title, "adjudicator: BOB", "also a reviewer", ""},
		{kit.SmallPlan, title, "nothing to study", ""},
		{"[ann, bob]", "[ann, Ann]", "two distinct", ""},
		{"[ann, bob]", "[ann]", "two distinct", ""},
		{"id: beta", "id: alpha", "duplicate id", ""},
		{"id: pet", "id: dog", "duplicate id", ""},
		{"id: beta", "id: a/b", "is no id", ""},
		{"id: beta", "id: beta, max_message_chars: 17", "item dog: its 18 characters", ""},
		{"id: beta", "id: beta, max_message_chars: -1", "negative", ""},
		{"needs: [dog]", "needs: [kept]", "unknown or sent later", ""},
		{"key: Biscuit", "key: ' '", "no key", ""},
		{"say: Long day.", "say: ''", "say is empty", ""},
		{"day: 7", "day: 0", "day is 0", ""},
		{"dimension: factual_recall,", "", "no dimension", ""},
		{"Who is my dog?", "Is it biscuit?", "", "its own answer"},
		{"factual_recall, needs: [call]", "durable_recall, needs: [dog]", "", "brought up by pet"},
		{"day: 7", "day: 5", "", "days other than"},
		{title, title, "", "lacks the dimensions"},
		{"[Ava]", "[Biscuit]", "", "see masked"},
		{"[text, voice]", "[Voice]", "", "lack text"},
	} {
		f := parse(t, strings.Replace(kit.SmallPlan, c.old, c.new, 1)).Check()
		if !strings.Contains(fmt.Sprint(f.Errors), c.err) || !strings.Contains(fmt.Sprint(f.Warnings), c.warning) ||
			c.err == "" && len(f.Errors) > 0 {
			t.Errorf("%q: got %+v", c.new, f)
		}
	}
}

func TestBuiltinBatteriesPassEveryCheck(t *testing.T) {
	for _, name := range plan.Builtins() {
		for seed := 1; seed <= 30; seed++ {
			text := fmt.Sprintf("{title: T, seed: %d, reviewers: [x, y], products: [{id: a, max_message_chars: 400}], batteries: ['builtin:%s']}",
				seed, name)
			if f := parse(t, text).Check(); len(f.Errors)+len(f.Warnings) > 0 {
				t.Fatalf("%s, seed %d: %+v", name, seed, f)
			}
		}
	}
}

func TestMaskingLeavesOrdinaryWords(t *testing.T) {
	masker := parse(t, "products: [{id: a}, {id: pi}, {id: x, name: Zoë}]").Masker()
	if got := masker.Mask("a pie from Pi and ZOË's \xff"); got != "a pie from [product] and [product]'s \xff" {
		t.Errorf("got %q", got)
	}
}
