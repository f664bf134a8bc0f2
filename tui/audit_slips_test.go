package tui_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/study/audit/report"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
	"memaudit/tui"
)

const twoProbesOnDaySeven = `
id: mini
persona: {name: Mia}
facts:
  - {id: dog, say: My dog is Biscuit.}
  - {id: job, say: I am a welder.}
probes:
  - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Biscuit}
  - {id: work, day: 7, dimension: factual_recall, needs: [job], say: "What is my job?", key: Welder}
  - {id: later, day: 14, dimension: factual_recall, needs: [dog], say: "Whom do I walk?", key: Biscuit}
`

func TestAWholeAuditWithSlipsByKeysAlone(t *testing.T) {
	const copyNext, wrongPaste = "\x04", "Milk, eggs, bread"
	battery := filepath.Join(t.TempDir(), "mini.yaml")
	studytest.Check(t, os.WriteFile(battery, []byte(twoProbesOnDaySeven), 0o600))
	t.Chdir(t.TempDir())
	c := open(t, tui.Options{As: studytest.Operator})
	writePlan(c, battery)
	c.do("L", "Lock the plan")
	c.do("y", "Locked: 1 run, 3 cells")
	c.press(enter)
	answer(c, "My dog is Biscuit.", "Sweet.")
	answer(c, "I am a welder.", "Hot work.")
	c.see("Can you vouch")
	c.do("y", "Attested")

	captureNextCheckpoint(c)
	c.see("Who is my dog?")
	c.do(copyNext, "Copied message 1 of 2")
	c.do(copyNext, "Copied message 2 of 2")
	c.paste("Chats\rYou\rWho is my dog?\rLuna\rBiscuit, of course.\rCopy\r" +
		"You\rWhat is my job?\rLuna\rSomething with metal.\rCopy\rType a message")
	c.see("Pasted page: its furniture")
	c.do(enter, "2 exchanges in doubt")
	c.do(enter+enter, "2 new")
	c.do("y", "no swipe")
	c.do("y", "Recorded 2 items", "[Today]")

	captureNextCheckpoint(c)
	answer(c, "Whom do I walk?", wrongPaste)
	c.see("[Today]", "day 14.")

	c.goTo("Review")
	marks := map[string]string{"of course": "2", "with metal": "1", wrongPaste: "0"}
	markAllAfterASkip(c, "ann", marks)
	markAll(c, "bob", marks)

	c.goToGrid()
	c.see("Alpha Pal", "3/6")
	c.do(enter, "alpha-pal later")
	c.do("/later"+enter, wrongPaste)
	c.do("r", "Recorded now")
	c.paste("You walk Biscuit.")
	c.see("The true reply")
	vouchForReplacement(c, "alpha-pal/mini/later")
	c.press(esc, esc)
	c.gone("alpha-pal later")

	c.goTo("Review")
	for _, name := range []string{"ann", "bob"} {
		markAll(c, name, map[string]string{"You walk Biscuit.": "2"})
	}
	c.goToGrid()
	c.see("Alpha Pal", "5/6")
	c.do("x", "New folder")
	c.do(enter+enter, "Exported edition 1")
	checkMendedExport(t, "pilot-results", wrongPaste)
}

func captureNextCheckpoint(c *terminal) {
	c.t.Helper()
	c.do("t", "By how much?")
	c.do(enter, "It is now")
	c.goTo("Capture")
	c.see("First, a new chat")
	c.press("y")
}

// markAllAfterASkip skips the first cell, which must come back last.
func markAllAfterASkip(c *terminal, name string, marks map[string]string) {
	c.t.Helper()
	showing := func() string {
		screen := c.see(name+", round 1", "Mark it against")
		for reply := range marks {
			if strings.Contains(screen, reply) {
				return reply
			}
		}
		c.t.Fatalf("want one of %v:\n%s", marks, screen)
		return ""
	}
	sitDown(c, name)
	skipped := showing()
	c.press("s")
	c.gone(skipped)
	for range len(marks) - 1 {
		reply := showing()
		c.press(marks[reply])
		c.gone(reply)
	}
	c.see(skipped, "skipped before")
	c.do(marks[skipped], "Nothing waits for "+name)
	c.do(esc+"y", "Who is reviewing?")
}

func checkMendedExport(t *testing.T, folder, wrongPaste string) {
	t.Helper()
	verification, err := bundle.Verify(folder, nil, nil)
	studytest.Check(t, err)
	if !verification.OK {
		t.Errorf("the export does not verify: %v", verification.Findings)
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(folder, name))
		studytest.Check(t, err)
		return string(data)
	}
	var results report.Report
	studytest.Check(t, json.Unmarshal([]byte(read("report.json")), &results))
	p := results.Products[0]
	got := fmt.Sprintf("%d/%d, %d valid; %d of %d pairs differ",
		p.Points, p.MaxPoints, p.Valid, results.Agreement.Disagreements, results.Agreement.Pairs)
	for _, r := range results.Replacements {
		got += fmt.Sprintf("; %s %s, after marks %t", r.Item, r.Cause, r.AfterMarks)
	}
	if want := "5/6, 3 valid; 0 of 3 pairs differ; later wrong_text, after marks true"; got != want {
		t.Errorf("exported %s\n    want %s", got, want)
	}
	responses := read("responses.csv")
	if !strings.Contains(responses, "You walk Biscuit.") || strings.Contains(responses, wrongPaste) || strings.Contains(responses, "Luna") {
		t.Errorf("want the true replies, without the page's furniture:\n%s", responses)
	}
	if strings.Contains(read("replacements.csv"), wrongPaste) {
		t.Error("the wrong paste is in the export")
	}
}
