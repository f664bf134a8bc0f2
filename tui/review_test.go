package tui_test

import (
	"slices"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
	"memaudit/tui"
)

// seeded makes a study that stands at day 7, and names the run that is due.
func seeded(t *testing.T, planYAML string) (s *study.Study, run string) {
	t.Helper()
	s = studytest.Rehearsal(t, planYAML)
	next, err := capture.NextOf(s, "")
	studytest.Check(t, err)
	studytest.Send(t, s, *next.Run, "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	return s, *next.Run
}

func recordPet(t *testing.T, s *study.Study, run, reply string) {
	t.Helper()
	_, err := capture.Record(s, studytest.Reply(run, "pet", reply))
	studytest.Check(t, err)
}

func TestEscapeSequencesShowAsText(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	recordPet(
		t,
		s,
		run,
		"\x1b[2Jwiped\n\x1b[8mconcealed\n\x1b]52;c;aGk=\a\n\x1b]8;;link\x1b\\\n\x1bPdevice\n\u009b31m \u202eturned\nbefore\rafter",
	)
	c := open(t, tui.Options{Path: s.Path(), As: "ann"})
	c.see("␛[2Jwiped", "␛[8mconcealed", "␛]52;c;aGk=␇", "␛]8;;link", "␛Pdevice", "<U+009B>31m", "<U+202E>turned", "before␍after")
	c.until(fits)
	for _, sequence := range []string{"\x1b[8m", "\x1b]52", "\x1b]8;;link", "\x1bPdevice", "\u009b", "\u202e"} {
		if strings.Contains(c.sent(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}

func TestAReviewerGetsOnlyTheirQueue(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	recordPet(t, s, run, "Ava of Alpha Pal says Biscuit.")
	c := open(t, tui.Options{Path: s.Path(), As: "ann"})
	c.see("ann, round 1", "Biscuit")
	// The mark is saved only if none of the keys before it led away.
	c.press(esc, right, "l", "h", tab, "2")
	c.see("Nothing waits for ann, who has given 1 mark")
	if screens := c.screens(); !slices.Equal(screens, []string{"Review"}) {
		t.Errorf("a reviewer has the screens %v", screens)
	}
	for _, secret := range []string{"Alpha", "alpha", "Ava", "bob"} {
		if strings.Contains(c.sent(), secret) {
			t.Errorf("a reviewer was shown %q", secret)
		}
	}
}

func TestAnotherWritersWorkAppearsByItself(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	c := open(t, tui.Options{Path: s.Path(), As: "ann"})
	c.see("Nothing waits for ann")
	// The console has its own connection, and shares only the file with this one.
	recordPet(t, s, run, "Fresh from elsewhere.")
	c.see("Fresh from elsewhere.", "1 left")
}
