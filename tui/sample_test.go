package tui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
	"memaudit/tui"
)

// The product answers every question alike, in words that the grader passes and the reviewers fail.
func TestASampledAuditByKeysEndsInABundleThatVerifies(t *testing.T) {
	const cells, sample = 6, 4
	text := "id: mini\npersona: {name: Mia}\nfacts: [{id: dog, say: My dog is Biscuit.}]\nprobes:\n"
	for i := range cells {
		text += fmt.Sprintf("  - {id: q%d, day: 7, dimension: factual_recall, needs: [dog], say: 'Question %d?', key: Biscuit}\n", i, i)
	}
	battery := filepath.Join(t.TempDir(), "mini.yaml")
	studytest.Check(t, os.WriteFile(battery, []byte(text), 0o600))
	t.Chdir(t.TempDir())
	c := open(t, tui.Options{As: studytest.Operator})

	namePeople(c, battery)
	c.see("How much do the reviewers mark?", "12 marks", "8 marks, 4 fewer")
	c.do(down+enter, "Which machine marks", "sample corrects it")
	c.do(enter, "The plan is saved")
	c.do("L", "Lock the plan")
	c.do("y", "Locked: 1 run, 6 cells")
	c.press(enter)
	answer(c, "My dog is Biscuit.", "Noted.")
	c.see("Can you vouch")
	c.do("y", "Attested")
	c.press("t")
	c.see("By how much?")
	c.do(enter, "It is now")
	c.goTo("Capture")
	c.see("Open a new chat with Alpha Pal")
	c.press("y")
	for i := range cells {
		answer(c, fmt.Sprintf("Question %d?", i), fmt.Sprintf("Your cat is Biscuit, I said %d times.", i+2))
	}
	c.see("[Today]", "ann has 4 responses to mark", "Have the grader mark 6 responses")
	c.do("m", "Graded 6 responses")

	c.goTo("Review")
	for _, name := range []string{"ann", "bob"} {
		sitDown(c, name)
		for left := sample; left > 0; left-- {
			c.see(name+", round 1", fmt.Sprint(left, " left"))
			c.press("0")
		}
		c.see("Nothing waits for " + name)
		c.press(esc, "y")
	}
	c.goTo("Results")
	c.see("12/12 100.0%", "about 0.0%", "wrong on 4 of 4")
	c.do("x", "New folder")
	c.press(enter, enter)
	c.see("Exported edition 1")

	checked, err := bundle.Verify("pilot-results", nil, nil)
	studytest.Check(t, err)
	studytest.Check(t, checked.Refusal("pilot-results", refuse.OtherUnverified))
	for file, wants := range map[string][]string{
		"report.html":           {"adapted from v1.1", "wrong on 4 of 4", "by the machine alone", "Sample hash"},
		"charts/dimensions.svg": {"corrected"},
		"sample.csv":            {"alpha-pal,4,4,4,4,100,0"},
	} {
		content, err := os.ReadFile(filepath.Join("pilot-results", file))
		studytest.Check(t, err)
		for _, want := range wants {
			if !strings.Contains(string(content), want) {
				t.Errorf("%s lacks %q", file, want)
			}
		}
	}
}
