package plan_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/study/plan"
	"memaudit/study/plan/mask"
	"memaudit/study/text/span"
)

const fuzzBattery = `{id: mira, persona: {name: Mira}, facts: [{id: dog, say: &s "Pilchard."}],
  probes: [{id: name, day: 7, dimension: factual_recall, needs: [dog], say: "Who?", key: *s, anchors: {2: a, 1: b, 0: c}}]}`

// survivesSaving holds a plan that passes its checks to the same bytes once written and read.
func survivesSaving(t *testing.T, text, folder string) {
	t.Helper()
	p, err := plan.Parse("plan.yaml", []byte(text), folder, nil)
	if err != nil {
		return
	}
	if findings := p.Check(); findings.Refusal() != nil {
		return
	}
	saved, err := p.YAML(false)
	if err != nil {
		t.Fatal(err)
	}
	again, err := plan.Parse("saved.yaml", saved, folder, nil)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, saved)
	}
	want, errWant := p.Canonical()
	got, errGot := again.Canonical()
	if errWant != nil || errGot != nil || !bytes.Equal(got, want) {
		t.Fatalf("saving changed the plan (%v, %v):\n%s\n%s", errWant, errGot, want, got)
	}
}

const fuzzAudit = "title: T\nreviewers: [ana, ben]\nproducts: [{id: alpha, name: Alpha, plan: Pro, model: m, memory: on, aliases: [Ava]}]\n"

func FuzzPlan(f *testing.F) {
	f.Add(fuzzAudit + "rules: {window_hours: 48, late: exclude}\nbatteries: [" + fuzzBattery + "]")
	f.Add("title: F\nforecasting:\n  task_types: [builtin:recurring_commitment]\n  seal_within: 1h\n  primary: [a, b]\n" +
		"  systems: [&a {id: a, model: m, tier: L2, memory: on}, {<<: *a, id: b, memory: off}]")
	f.Add("products: [~]\nbatteries: [~, {probes: [~]}]\nforecasting: {constants: ~, systems: [~], task_types: [~]}")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		// A battery's path must not lead out of the test's folder.
		survivesSaving(t, strings.NewReplacer("/", "_", `\`, "_", "!", "_", "\x00", "_").Replace(text), folder)
	})
}

func FuzzBattery(f *testing.F) {
	f.Add([]byte(fuzzBattery))
	f.Add([]byte("id: a\nfacts:\n  - id: f\n    say: |2\n        indented\n      not\nprobes: [{id: p, day: 1, dimension: own, needs: [p], say: s, key: k}]"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, battery []byte) {
		if err := os.WriteFile(filepath.Join(folder, "b.yaml"), battery, 0o600); err != nil {
			t.Fatal(err)
		}
		survivesSaving(t, fuzzAudit+"batteries: [b.yaml]", folder)
	})
}

func FuzzParseDuration(f *testing.F) {
	for _, seed := range []string{"7d", "1d12h", " 2 Days ", "1.5h", "4.1m", "5ms", "-1h", "99999999999w"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := span.Parse(text)
		if got < 0 || got > span.Longest || !ok && got != 0 {
			t.Fatalf("%q gave %v, %v", text, got, ok)
		}
		if want, err := time.ParseDuration(text); ok && err == nil && got < 1000*time.Hour {
			if (got-want).Abs() > time.Microsecond || want%time.Second == 0 && !strings.Contains(text, "s") && got < want {
				t.Fatalf("%q gave %v, and Go reads %v", text, got, want)
			}
		}
		if again, _ := span.Parse(fmt.Sprintf("%ds", got/time.Second)); (got - again).Abs() > time.Second {
			t.Fatalf("%v came back as %v", got, again)
		}
	})
}

func FuzzMask(f *testing.F) {
	f.Add("Ava", "I'm AVA, not Avalon \xff")
	f.Add("Alpha  Pal", "alpha\r\npal")
	f.Add("小冰", "我是小冰。")
	f.Add("C.ai+", "İ c.AI+c.ai+")
	f.Fuzz(func(t *testing.T, name, text string) {
		masker := (&plan.Plan{Products: []plan.Product{{ID: "a", Name: "a", Aliases: []string{name}}}}).Masker()
		name = strings.TrimSpace(name)
		if name != "" && masker.Mask(name) != mask.Placeholder {
			t.Fatalf("%q was left as %q", name, masker.Mask(name))
		}
		// Whatever is not a mask is the text's own, in order.
		kept := strings.Split(masker.Mask(text), mask.Placeholder)
		rest := text
		for _, part := range kept {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			if !found {
				t.Fatalf("%q became %q", text, kept)
			}
		}
		if len(kept) == 1 && kept[0] != text {
			t.Fatalf("%q became %q", text, kept[0])
		}
	})
}
