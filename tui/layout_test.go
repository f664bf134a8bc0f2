package tui_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"memaudit/study/demo"
	"memaudit/study/studytest"
	"memaudit/tui"
)

// fits wants the title on the first row, the keys on the last, and closed panels up to the right edge.
func fits(e *vt.Emulator) error {
	rows := strings.Split(e.String(), "\n")
	if len(rows) != e.Height() || !strings.Contains(rows[0], "memaudit") {
		return errors.New("the title is not on the first row")
	}
	if footer := rows[len(rows)-1]; !strings.Contains(footer, "help") && !strings.Contains(footer, "esc") {
		return errors.New("the keys are not on the last row")
	}
	widest := 0
	for y := range e.Height() {
		for x := range e.Width() {
			if glyph(e, x, y) != "╭" {
				continue
			}
			edge, closed := tracePanel(e, x, y)
			if !closed {
				return fmt.Errorf("the panel at column %d, row %d is crooked or cut off", x, y)
			}
			widest = max(widest, edge)
		}
	}
	if widest != e.Width()-1 {
		return errors.New("no panel reaches the right edge")
	}
	return nil
}

func tracePanel(e *vt.Emulator, left, top int) (edge int, closed bool) {
	for edge = left; edge < e.Width() && glyph(e, edge, top) != "╮"; {
		edge++
	}
	y := top + 1
	for glyph(e, left, y) == "│" && glyph(e, edge, y) == "│" {
		y++
	}
	return edge, glyph(e, left, y) == "╰" && glyph(e, edge, y) == "╯"
}

func glyph(e *vt.Emulator, x, y int) string {
	if cell := e.CellAt(x, y); cell != nil {
		return cell.Content
	}
	return ""
}

// deeper visits what a screen shows only after a key or a wait.
var deeper = map[string]func(*terminal){
	"Review": func(c *terminal) {
		c.press(enter)
		c.see("Mark it against")
	},
	"Ledger": func(c *terminal) { c.see("› ") },
	"Results": func(c *terminal) {
		c.goToGrid()
		c.see("Points out of")
		c.until(fits)
		c.press(enter)
		c.gone("Points out of")
		c.until(fits)
		c.press(esc)
		views := []string{"[Standings]", "]  Agreement", "[Agreement]", "[Log and limitations]"}
		if strings.Contains(c.see("Points out of"), " Stages ") {
			views = slices.Insert(views, 1, "[Stages]")
		}
		for _, view := range views {
			c.press(tab)
			c.see(view)
			c.until(fits)
		}
	},
}

func tour(t *testing.T, path string) {
	t.Helper()
	for _, size := range [][2]int{{80, 24}, {200, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			t.Parallel()
			c := openSized(t, tui.Options{Path: path}, size[0], size[1])
			for _, name := range c.screens() {
				c.goTo(name)
				c.until(fits)
				if visit, ok := deeper[name]; ok {
					visit(c)
					c.until(fits)
				}
				c.press(f1)
				c.see("─ Help ─")
				c.until(fits)
				c.press(esc)
				c.gone("─ Help ─")
				if name == "Review" {
					c.do(esc+"y", "Who is reviewing?")
				}
			}
		})
	}
}

func TestEveryScreenOfTheDemoFits(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "demo.memaudit")
	studytest.Check(t, demo.Build(path))
	tour(t, path)
}

func TestWideCharactersKeepBordersStraight(t *testing.T) {
	t.Parallel()
	widen := strings.NewReplacer("Small audit", "记忆审计 🧠", "Alpha Pal", "星野の友だちアプリ、長い名前 🌸", "Mia", "美亜", "ann,", "安娜,", "Biscuit", "饼干 🐕")
	s, run := seeded(t, widen.Replace(studytest.SmallPlan))
	recordPet(t, s, run, strings.Repeat("你的狗叫饼干🐕, 맞죠? ", 30))
	tour(t, s.Path())
}

func TestAFormSurvivesResizingWithWhatWasTyped(t *testing.T) {
	t.Parallel()
	c := openOn(t, studytest.Rehearsal(t, studytest.SmallPlan))
	c.do("n", "What differed")
	c.do("The app was", "The app was")
	c.resize(30, 8)
	c.see("too small")
	for _, size := range [][2]int{{200, 50}, {80, 24}} {
		c.resize(size[0], size[1])
		c.until(fits)
	}
	c.do(" reinstalled", "The app was reinstalled")
}

var colour = regexp.MustCompile(`\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7])(?:;\d+)*m`)

func TestNoColourIsSentUnderNoColor(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	recordPet(t, s, run, "Biscuit!")
	for _, environment := range [][]string{nil, {"NO_COLOR=1"}} {
		c := openSized(t, tui.Options{Path: s.Path()}, 80, 24, environment...)
		for _, name := range c.screens() {
			c.goTo(name)
		}
		if got, want := colour.MatchString(c.sent()), environment == nil; got != want {
			t.Errorf("with %v, colour is sent: %v", environment, got)
		}
	}
}
