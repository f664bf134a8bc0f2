package main

import (
	"fmt"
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
	const crash = "echo 'raise MemoryError' > adapter.py\n"
	for _, build := range []struct {
		name, change string
		code         int
		scored       bool
	}{
		{"Unchanged", "", 0, true},
		{"Made to forget", "export FORGET_AFTER_DAYS=10\n", 5, true},
		{"Crashes", crash, 1, false},
		{"Crashes, and the job goes on", crash + "set +e\n", 5, false},
	} {
		t.Run(build.name, func(t *testing.T) {
			f := newFolder(t)
			must(t, os.WriteFile(filepath.Join(f.dir, "baseline.study"), []byte(readFile(t, trusted.dir, "baseline.study")), 0o600))
			if out, code := f.shell(path + adapter + build.change + check); code != build.code {
				t.Fatalf("the check exits %d, want %d:\n%s", code, build.code, out)
			}
			if !build.scored {
				return
			}
			type product struct{ Old, New float64 }
			got := ask[struct{ Products []product }](f, "compare", "baseline.study", "build.study").Products[0]
			_, row, _ := strings.Cut(readFile(t, page), "\n| "+build.name)
			row, _, _ = strings.Cut(row, "\n")
			if want := fmt.Sprintf("| %.1f%% |", got.New); !strings.Contains(row, want) {
				t.Errorf("the guide's row %q lacks %q", row, want)
			}
			if unchanged := build.change == ""; unchanged != (got.Old == got.New) {
				t.Errorf("the score went from %v to %v", got.Old, got.New)
			}
		})
	}
}
