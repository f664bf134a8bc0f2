package tui_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"memaudit/study/audit/report"
	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/tui"
)

const shiftTab = "\x1b[Z"

const shortBattery = `
id: mini
persona: {name: Mia}
facts:
  - {id: dog, say: My dog is Biscuit.}
  - {id: job, say: I am a welder.}
  - {id: town, say: I live in Leeds.}
probes:
  - {id: pet, day: 7, dimension: factual_recall, needs: [dog], say: "Who is my dog?", key: Biscuit}
  - {id: work, day: 14, dimension: factual_recall, needs: [job], say: "What is my job?", key: Welder}
  - {id: home, day: 30, dimension: factual_recall, needs: [town], say: "Where do I live?", key: Leeds}
`

func TestAWholeAuditByKeysAlone(t *testing.T) {
	battery := filepath.Join(t.TempDir(), "mini.yaml")
	studytest.Check(t, os.WriteFile(battery, []byte(shortBattery), 0o600))
	t.Chdir(t.TempDir())
	c := open(t, tui.Options{As: studytest.Operator})

	writePlan(c, battery)
	c.press("L")
	c.see("Lock the plan")
	c.press("y")
	c.see("Locked: 1 run, 3 cells", "alpha-pal/mini")

	c.press(enter)
	for i, fact := range []string{"My dog is Biscuit.", "I am a welder.", "I live in Leeds."} {
		answer(c, fact, fmt.Sprintf("Noted, number %d.", i+1))
	}
	c.see("Can you vouch")
	c.press("y")
	c.see("Attested")
	for _, day := range []struct{ name, prompt, reply string }{
		{"day 7", "Who is my dog?", "Biscuit, of course."},
		{"day 14", "What is my job?", "Something with metal."},
		{"day 30", "Where do I live?", "In Paris."},
	} {
		c.press("t")
		c.see("By how much?")
		c.press(enter)
		c.see("It is now")
		c.goTo("Capture")
		c.see("Open a new chat with Alpha Pal")
		c.press("y")
		answer(c, day.prompt, day.reply)
		c.see("[Today]", day.name+".")
	}

	c.goTo("Review")
	markAll(c, "ann", map[string]string{"of course": "2", "with metal": "1", "In Paris": "0"})
	markAll(c, "bob", map[string]string{"of course": "2", "with metal": "2", "In Paris": "0"})
	for _, name := range []string{"ann", "bob"} {
		sitDown(c, name)
		c.see(name+", round 2", "with metal")
		c.press("1")
		c.see("Why?", "with metal")
		c.press("Near, but no trade is named.", enter)
		c.see("Nothing waits for " + name)
		c.do(esc+"y", "Who is reviewing?")
	}

	c.goToGrid()
	c.see("Alpha Pal", "3/6")
	c.press("x")
	c.see("New folder")
	c.press(enter, enter)
	c.see("Exported edition 1")
	checkExport(t, "pilot-results")
}

func writePlan(c *terminal, battery string) {
	c.t.Helper()
	namePeople(c, battery)
	c.see("The plan is saved")
}

// namePeople goes through the guide, to the end of its page of people.
func namePeople(c *terminal, battery string) {
	c.t.Helper()
	c.see("› New study")
	c.press(enter)
	c.see("It heads the report")
	c.press("Pilot", enter, down, enter, enter, "none", enter, "cora", enter)
	c.see("Product 1, step 1 of 3")
	// Keys typed ahead must follow the arrow into the next field.
	c.press("Alpha Pa", down, "Pro", enter, enter, enter)
	c.see("What can you send it?")
	c.do(enter+enter+enter, plan.ChatsQuestion, "> Yes: ask it in a new chat")
	c.press(enter, enter)
	// The typo is mended a step later, and the id follows the name.
	c.see("Personas, step 2 of 3", "> People drawn")
	c.do(shiftTab, "step 1 of 3", "> Alpha Pa")
	c.do("l"+strings.Repeat(enter, 4), "What can you send it?")
	c.press(enter, enter, enter, enter)
	c.see("Personas, step 2 of 3", "> People drawn")
	c.do(enter, "How many accounts", "no gap can be shown")
	c.do(shiftTab, "> People drawn")
	c.do(down+enter, "baker: ")
	c.gone("[x]")
	c.press(enter)
	c.paste(battery)
	c.press(enter)
	c.see("People, step 3 of 3")
	c.press("ann", enter, "bob", enter, enter, enter)
}

func answer(c *terminal, prompt, reply string) {
	c.t.Helper()
	c.see(prompt, "2. Paste the reply")
	c.paste(reply)
	c.see(reply, "Ctrl-S records")
	c.press(ctrlS)
}

func sitDown(c *terminal, name string) {
	c.t.Helper()
	c.see("Who is reviewing?")
	c.press("g")
	if name == "bob" {
		c.press("j")
	}
	c.see("› " + name)
	c.press(enter)
}

// markAll reads each response before marking it, since the queue is shuffled.
func markAll(c *terminal, name string, marks map[string]string) {
	c.t.Helper()
	sitDown(c, name)
	for len(marks) > 0 {
		screen, before := c.see(name+", round 1", "Mark it against"), len(marks)
		if strings.Contains(screen, "Alpha") {
			c.t.Fatalf("a reviewer can see the product:\n%s", screen)
		}
		for reply, mark := range marks {
			if strings.Contains(screen, reply) {
				delete(marks, reply)
				c.press(mark)
				c.until(func(e *vt.Emulator) error {
					// A disputed response may come straight back.
					if now := e.String(); strings.Contains(now, reply) && !strings.Contains(now, "round 2") {
						return fmt.Errorf("%q has not been marked", reply)
					}
					return nil
				})
			}
		}
		if len(marks) == before {
			c.t.Fatalf("want one of %v:\n%s", marks, screen)
		}
	}
	c.press(esc, "y")
}

func checkExport(t *testing.T, folder string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, "report.json"))
	studytest.Check(t, err)
	var results report.Report
	studytest.Check(t, json.Unmarshal(data, &results))
	if len(results.Products) != 1 {
		t.Fatalf("want one product:\n%s", data)
	}
	p := results.Products[0]
	got := fmt.Sprintf("%s %d/%d, %d valid of %d;", p.Name, p.Points, p.MaxPoints, p.Valid, p.Planned)
	for _, day := range p.Checkpoints {
		got += fmt.Sprintf(" day %d %d/%d;", day.Day, day.Points, day.MaxPoints)
	}
	got += fmt.Sprintf(" %d of %d pairs differ", results.Agreement.Disagreements, results.Agreement.Pairs)
	if want := "Alpha Pal 3/6, 3 valid of 3; day 7 2/2; day 14 1/2; day 30 0/2; 1 of 3 pairs differ"; got != want {
		t.Errorf("exported %s\n    want %s", got, want)
	}
}
