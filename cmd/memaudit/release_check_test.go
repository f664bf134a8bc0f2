package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheReleaseCheckCatchesWhatItsGuideSays(t *testing.T) {
	t.Parallel()
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	if err != nil {
		t.Skip("the example adapter needs python3")
	}
	// A version manager's wrapper would take longer to start than the adapter takes to answer.
	path := "PATH='" + filepath.Dir(string(python)) + "':$PATH\n"
	page := filepath.Join(docsFolder, "audit", "release-check.md")
	blocks := shellBlocks(t, page)
	adapter, baseline, check := blocks[0], blocks[1], blocks[2]
	if commands := strings.Count(check, "\n"); commands != 5 {
		t.Errorf("the check has %d commands, and the guide says five", commands)
	}
	trusted := newFolder(t)
	if out, code := trusted.shell(path + adapter + baseline); code != 0 {
		t.Fatalf("the baseline exits %d:\n%s", code, out)
	}
	edit := func(from, to string) string {
		if !strings.Contains(adapter, from) {
			t.Fatalf("the adapter no longer has %q", from)
		}
		return strings.Replace(adapter, from, to, 1)
	}
	const ofUser = `WHERE user = ?", (user,)`
	crashing := edit("import json", "raise MemoryError")
	for _, build := range []struct {
		name, adapter string
		code          int
		says          string
	}{
		{"Unchanged", adapter, 0, ""},
		{"Keeps a memory", edit(ofUser, `WHERE user = ? AND julianday(?) - julianday(time) < 10", (user, time)`), 5, "the stage that grew most is lost"},
		{"Ignores", edit(ofUser, `"`), 5, "another account's name appeared"},
		{"Crashes", crashing, 1, ""},
		{"Crashes", crashing + "set +e\n", 5, "incomplete in the new study"},
	} {
		t.Run(build.name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			must(t, os.WriteFile(filepath.Join(f.dir, "baseline.study"), []byte(readFile(t, trusted.dir, "baseline.study")), 0o600))
			out, code := f.shell(path + build.adapter + check)
			if code != build.code || !strings.Contains(strings.Join(strings.Fields(out), " "), build.says) {
				t.Fatalf("the check exits %d, want %d and %q:\n%s", code, build.code, build.says, out)
			}
			_, row, found := strings.Cut(readFile(t, page), "\n| "+build.name)
			if row, _, _ = strings.Cut(row, "\n"); !found || !strings.Contains(row, build.says) {
				t.Errorf("the guide's row %q lacks %q", row, build.says)
			}
			if build.code != 0 {
				return
			}
			type product struct{ Old, New float64 }
			if got := ask[struct{ Products []product }](f, "compare", "baseline.study", "build.study").Products[0]; got.Old != got.New || got.New == 0 {
				t.Errorf("the score went from %v to %v", got.Old, got.New)
			}
		})
	}
}
