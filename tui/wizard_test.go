package tui_test

import (
	"slices"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestEscGoesBackThroughTheWizardWithWhatWasTyped(t *testing.T) {
	t.Chdir(t.TempDir())
	enters := func(n int) string { return strings.Repeat(enter, n) }
	c := open(t, tui.Options{})
	c.do(enter, "It heads the report")
	c.do("Pilot"+enters(5), "Product name")
	c.do("Alpha Pa"+enters(5)+"Ava", "What can you send it?")
	c.do(esc, "> Alpha Pa", "esc back")
	c.do(esc, "The study", "> Pilot")
	c.do(" two"+enters(6), "step 1 of 3", "> Alpha Pa")
	c.do(enters(4), "What can you send it?", "> Ava")
	c.do(enters(5), "Whom will you play?")
	c.do(enters(2), "First reviewer")
	c.do("ann"+enters(2), "cannot be empty")
	c.do(esc, "Whom will you play?")
	c.do(esc, "step 1 of 3", "> Alpha Pa")
	c.do("l"+enters(8), "Whom will you play?")
	c.do(enters(2), "First reviewer", "> ann")
	c.do(enter+"bob"+enters(3), "How much do the reviewers mark?", "> Every answer", "12 an account", "wider")
	c.do(enter, "The plan is saved")
	c.quit()

	s, err := study.Open("pilot.study")
	studytest.Check(t, err)
	defer func() { studytest.Check(t, s.Close()) }()
	p := soundPlan(t, s)
	if len(p.Products) != 1 || p.Title != "Pilot two" || p.Products[0].Name != "Alpha Pal" ||
		!slices.Contains(p.Products[0].Aliases, "Ava") || !slices.Equal(p.Reviewers, []string{"ann", "bob"}) {
		t.Errorf("the plan is %q, with %+v and %q", p.Title, p.Products, p.Reviewers)
	}
}
