package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"memaudit/study/plan"
	"memaudit/study/refuse"
	kit "memaudit/study/studytest"
)

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 25 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"title: a\ntitel: b":          `line 2: unknown key "titel"`,
		"title: a\ntitle: b":          "line 2: title",
		"title: a\nreviewers: ann":    "line 2: reviewers",
		"title: [a]":                  "line 1: title",
		"rules:\n  window_hours: 1.5": "line 2: window_hours",
		"seed: 010":                   "line 1: seed",
		"title: a\nsponsor: b: c":     "line 2",
	} {
		_, err := plan.Parse("plan.yaml", []byte(text), "", nil)
		kit.Refused(t, err, refuse.BadInput, want)
	}
	for text, kind := range map[string]refuse.Kind{
		"":                              refuse.BadInput,
		"title: a\n---\ntitle: b":       refuse.BadInput,
		"batteries: ['builtin:nobody']": refuse.Missing,
		"limitations: &a [*a]":          refuse.TooLarge,
		bomb:                            refuse.TooLarge,
	} {
		_, err := plan.Parse("plan.yaml", []byte(text), "", nil)
		kit.Refused(t, err, kind)
	}
}

func hash(t *testing.T, text string) string {
	canonical, err := parse(t, text).Canonical()
	kit.Check(t, err)
	return plan.Hash(canonical)
}

func TestHashFollowsContentAndNotFormatting(t *testing.T) {
	want := hash(t, kit.SmallPlan)
	for _, text := range []string{
		"\ufeff# note" + strings.ReplaceAll(kit.SmallPlan, "\n", "\r\n"),
		kit.SmallPlan + "protocol: 1.1\ntimezone: UTC\nlimitations: []\nrules: {late: exclude, window_hours: '48'}",
		strings.Replace(kit.SmallPlan, "{id: beta, name: Beta Buddy}", "{name: 'Beta Buddy', channels: [Text], id: beta}", 1),
	} {
		if hash(t, text) != want {
			t.Errorf("another hash for:\n%s", text)
		}
	}
	if hash(t, strings.Replace(kit.SmallPlan, "welder", "Welder", 1)) == want {
		t.Error("a changed fact kept the hash")
	}
}

func TestYAMLRoundTrip(t *testing.T) {
	texts := []string{plan.Template() + "seed: 5"}
	for _, awkward := range []string{"1.10", "null", "a: #b", " two\n lines\n", "\ttab\nx", "\nx", "\n", "\x1b", "a \nb\n\n"} {
		texts = append(texts, fmt.Sprintf("%slimitations: [%q]", kit.SmallPlan, awkward))
	}
	for _, text := range texts {
		written, err := parse(t, text).YAML(false)
		kit.Check(t, err)
		if hash(t, string(written)) != hash(t, text) {
			t.Errorf("changed by writing:\n%s", written)
		}
	}
}
