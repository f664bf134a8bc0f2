package compare_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/plan"
	"memaudit/study/publish/bundle"
	"memaudit/study/publish/compare"
	"memaudit/study/publish/sequel"
	"memaudit/study/refuse"
	st "memaudit/study/studytest"
	"memaudit/study/text/document"
)

func quiet(float64) {}

func varied(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(st.SmallPlan) }

func TestCompare(t *testing.T) {
	t.Parallel()
	old := st.Rehearsal(t, st.SmallPlan)
	worse := st.Rehearsal(t, varied("id: mini", "id: renamed", "plan: Pro", "plan: Pro, model: m2"))
	st.Finish(t, old, st.Always(rubric.Correct))
	st.Finish(t, worse, st.Always(rubric.Failed))
	folder := filepath.Join(t.TempDir(), "bundle")
	_, err := bundle.Propose(old, folder, bundle.Options{Pseudonyms: true}).Commit()
	st.Check(t, err)
	checked := func(path string) (*compare.Comparison, string) {
		c, err := compare.Of(folder, path, quiet)
		st.Check(t, err)
		c.CheckDrop(10)
		return c, strings.Join(c.Check.Failures, "\n")
	}
	if c, failures := checked(old.Path()); !c.Check.Passed || len(c.Changes) > 0 {
		t.Errorf("a study against its own bundle: %s %v", failures, c.Changes)
	}
	c, failures := checked(worse.Path())
	if !c.Paired || c.Products[0].Interval != nil || len(c.RightToWrong) != 10 || !strings.Contains(failures, "alpha fell by 100.0") ||
		len(c.Changes) != 1 || c.Changes[0].Kind != compare.OfModel {
		t.Errorf("the same persona under another id: %+v", c)
	}
	c, failures = checked(st.Rehearsal(t, varied("a welder", "a vet", "id: beta", "id: gamma")).Path())
	if c.Paired || !strings.Contains(failures, "beta is absent") || !strings.Contains(failures, "alpha is incomplete") {
		t.Errorf("another persona under the same id: paired %v, %s", c.Paired, failures)
	}
	_, err = compare.Of(folder, st.Rehearsal(t, varied("id: alpha", "id: a", "id: beta", "id: b")).Path(), quiet)
	st.Refused(t, err, refuse.Missing)
	st.Check(t, os.WriteFile(filepath.Join(folder, "report.md"), []byte("edited"), 0o600))
	if _, err := compare.Of(folder, old.Path(), quiet); !errors.Is(err, refuse.OtherUnverified) {
		t.Errorf("an edited bundle: %v", err)
	}
}

func TestTheNextStudy(t *testing.T) {
	t.Parallel()
	old := st.Rehearsal(t, `{title: T, reviewers: [ann, bob], seed: 7, personas: 1, batteries: ["builtin:baker"], products: [
  {id: named, driver: {kind: command, command: [x], id: used}}, {id: bare, driver: {kind: command, command: [x]}}]}`)
	was, err := old.Plan()
	st.Check(t, err)
	for _, same := range []bool{false, true} {
		draft, err := sequel.From(old.Path(), same, quiet)
		st.Check(t, err)
		p := draft.Plan
		if strings.Contains(strings.Join(p.Differences(was), " "), "batteries") == same || (p.Seed == was.Seed) != same {
			t.Errorf("same personas %v: differences %v", same, p.Differences(was))
		}
		blocks := strings.Join(p.Check().Errors, "\n")
		if !strings.Contains(blocks, "product named, driver: battery p1 needs the id") || strings.Contains(blocks, "bare") {
			t.Errorf("the lock is blocked by: %s", blocks)
		}
	}
	stored, err := was.Canonical()
	st.Check(t, err)
	loaded, err := plan.Parse("plan.json", stored, "", nil)
	st.Check(t, err)
	if again, _ := loaded.Canonical(); !bytes.Equal(again, stored) {
		t.Error("plan.json loads as another plan")
	}
}

func TestItSaysWhenTheStudiesSeemSwappedOrUngraded(t *testing.T) {
	t.Parallel()
	earlier, later := st.Rehearsal(t, st.SmallPlan), st.Draft(t, varied("reviewers: [ann, bob]", "grader: {kind: match}"), true)
	st.Advance(t, later, st.Day)
	_, err := later.Lock(true)
	st.Check(t, err)
	st.Send(t, later, "alpha/mini", "dog", "job")
	st.Advance(t, later, 7*st.Day)
	st.Send(t, later, "alpha/mini", "pet")
	for _, swapped := range []bool{false, true} {
		paths := []string{earlier.Path(), later.Path()}
		if swapped {
			slices.Reverse(paths)
		}
		c, err := compare.Of(paths[0], paths[1], quiet)
		st.Check(t, err)
		text := strings.Join(c.Document().Lines(200, document.Unpainted), "\n")
		if strings.Contains(text, "wrong way round") != swapped || !strings.Contains(text, "yet to mark 1 response") {
			t.Errorf("swapped is %v:\n%s", swapped, text)
		}
	}
}
