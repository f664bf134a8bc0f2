package tui_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"

	"memaudit/study"
	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/studytest"
	"memaudit/tui"
)

const firstFact, secondFact = "My dog is Biscuit.", "I am a welder."

func openCapture(t *testing.T, s *study.Study) *terminal {
	t.Helper()
	c := open(t, tui.Options{Path: s.Path(), As: studytest.Operator})
	c.goTo("Capture")
	c.see(firstFact)
	return c
}

// recordAndCompare confirms the reply to the first fact and checks what was stored.
func recordAndCompare(c *terminal, s *study.Study, want string) {
	c.t.Helper()
	next, err := capture.NextOf(s, "")
	studytest.Check(c.t, err)
	c.press(ctrlS)
	c.see(secondFact)
	detail, err := capture.DetailOf(s, *next.Run+"/dog")
	studytest.Check(c.t, err)
	if detail.Response == nil {
		c.t.Fatal("no response was stored")
	}
	if got := *detail.Response; got != want {
		c.t.Fatalf("stored %d bytes, %.200q; want %d, %.200q", len(got), got, len(want), want)
	}
}

func TestALargePasteIsStoredWhole(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	var reply strings.Builder
	for line := 0; reply.Len() < 100<<10; line++ {
		fmt.Fprintf(&reply, "%d\t记得你的狗 🐕 👩‍👩‍👧 é  \n\n\n", line)
	}
	c := openCapture(t, s)
	c.paste(reply.String())
	c.see("1 bubble", "记得你的狗")
	recordAndCompare(c, s, reply.String())
}

func TestAnUnbracketedPasteIsOnlyText(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	before, err := s.Entries()
	studytest.Check(t, err)
	reply := "q\n\ty?/ 012 LEG\n\nthe quick brown fox jumps over a lazy dog 狗 🐕\nThe end."
	c := openCapture(t, s)
	c.press(strings.ReplaceAll(reply, "\n", enter))
	c.see("[Capture]", firstFact, "1 bubble", "The end.")
	if after, err := s.Entries(); err != nil || after != before {
		t.Fatalf("the ledger went from %d to %d entries (%v)", before, after, err)
	}
	recordAndCompare(c, s, reply)
}

func TestADraftOutlivesTheProgram(t *testing.T) {
	t.Parallel()
	const reply = "What a fine name."
	for name, give := range map[string]func(*terminal){
		"pasted": func(c *terminal) { c.paste(reply) },
		"typed":  func(c *terminal) { c.press(reply) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := studytest.Rehearsal(t, studytest.SmallPlan)
			c := openCapture(t, s)
			give(c)
			c.see(reply)
			c.quit()
			c = openCapture(t, s)
			c.see(reply, "pasted earlier")
			recordAndCompare(c, s, reply)
		})
	}
}

func TestUndoTakesBackOnlyTheLastPaste(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openCapture(t, s)
	c.paste("Lovely.")
	c.paste(firstFact)
	c.see("2 bubbles", "That is the message itself")
	c.press(ctrlU)
	recordAndCompare(c, s, "Lovely.")
}

func TestWithoutAClipboardTheTerminalIsAsked(t *testing.T) {
	t.Parallel()
	c := openCapture(t, studytest.Rehearsal(t, studytest.SmallPlan))
	c.mu.Lock()
	c.noClipboard = true
	c.mu.Unlock()
	c.press(ctrlY)
	if screen := c.see("Asked the terminal to copy"); strings.Contains(screen, "Copied") {
		t.Errorf("it claims what it cannot know:\n%s", screen)
	}
	want := "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(firstFact))
	c.until(func(*vt.Emulator) error {
		if !strings.Contains(c.output.String(), want) {
			return fmt.Errorf("the console has not sent %q", want)
		}
		return nil
	})
}

func TestAPasteAfterClearingAStrayEnterIsKept(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openCapture(t, s)
	c.press(enter)
	c.see("^u clear")
	c.press("\x15")
	c.gone("^u clear")
	c.paste("The reply.")
	c.see("1 bubble")
	recordAndCompare(c, s, "The reply.")
}

func TestAReplyPastedInTimeIsNotLateForBeingConfirmedAfterTheWindow(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.do(enter, "Who is my dog?")
	c.paste("Biscuit!")
	c.see("Ctrl-S records")
	studytest.Advance(t, s, 3*studytest.Day)
	c.see("Sent ")
	c.do(ctrlS, "Recorded "+run+"/pet")
	if detail := detailOf(t, s, run+"/pet"); detail.Cause != "" {
		t.Errorf("it is %s", detail.Standing())
	}
}

func TestEvidenceIsAttachedAndAFailureLogged(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	shot := livetest.File(t, "screenshot.png", "a picture")
	c := openCapture(t, s)
	c.do(ctrlO, "Attach evidence")
	c.do(strings.TrimSuffix(shot, "shot.png")+tab+enter, "Attached  screenshot.png")
	c.do(ctrlE, "What went wrong?")
	c.do(down+down+enter+"Out of messages."+enter, "as NE (rate limited)", secondFact)
	if dog := detailOf(t, s, "alpha/mini/dog"); dog.Cause != audit.RateLimited || len(dog.Evidence) != 1 {
		t.Errorf("the fact is %+v", dog)
	}
	c.goToGrid()
	c.see("Points out of")
	c.do("f", "Seeding", "screenshot.png")
	c.do(esc+enter, "the product was never", "dog: "+firstFact)
}
