package tui_test

import (
	"strings"
	"testing"

	"memaudit/study/studytest"
)

func TestOnlyAHandBackLeavesAReviewersSeat(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, strings.Replace(studytest.SmallPlan, "Small audit", "Alpha against Beta", 1))
	recordPet(t, s, run, "We Avas say Biscuit. #AlphaPal")
	c := openOn(t, s)
	c.see("Alpha against Beta")
	c.goTo("Review")
	c.do(enter, "ann, round 1", "We [product]s say Biscuit.", "#[product]")
	c.gone("Alpha")
	c.gone("Results")
	c.see("Esc hands the console back")
	before := len(c.sent())
	const left = "\x1b[D"
	wander := []string{right, left, "l", "h", tab, "3", "4", "5", "6", "7"}
	c.press(wander...)
	for _, dialog := range []string{"?", "p", "f", esc} {
		c.press(dialog, right, left, esc, right)
	}
	c.do(esc+enter+right, "Hand the console back?")
	// The mark is saved only if none of the keys before it led away.
	c.do(esc+"2", "Nothing waits for ann, who has given 1 mark")
	c.press(wander...)
	c.do(esc, "Hand the console back?")
	for _, secret := range []string{"Alpha", "alpha", "Beta", "beta", "Ava", "Results"} {
		if strings.Contains(c.sent()[before:], secret) {
			t.Errorf("a reviewer was shown %q", secret)
		}
	}
	c.do("y", "Who is reviewing?", "Alpha against Beta")
	c.goTo("Results")
}
