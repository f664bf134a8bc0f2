package tui_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/audit/gather"
	"memaudit/study/studytest"
	"memaudit/tui"
)

// goToGrid steps back from Standings, where Results opens once there is a memory score.
func (c *terminal) goToGrid() {
	c.t.Helper()
	c.goTo("Results")
	if strings.Contains(c.see("Standings"), "[Standings]") {
		c.do("\x1b[Z", "[Grid]")
	}
}

func TestAnswersSearchAndACorrectionsCause(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog", "job")
	studytest.Send(t, s, "beta/mini", "dog", "job")
	studytest.Advance(t, s, 7*studytest.Day)
	studytest.Send(t, s, "alpha/mini", "pet")
	studytest.Replace(t, s, "alpha/mini", "pet", "Biscuit the greyhound")
	studytest.Review(t, s, "bob", studytest.Always(rubric.Correct))
	studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
	studytest.Send(t, s, "beta/mini", "pet")
	studytest.Review(t, s, "ann", studytest.Always(rubric.Failed))
	c := open(t, tui.Options{Path: s.Path()})
	if slices.Contains(c.screens(), "Forecasts") {
		t.Error("a study without forecasting shows that screen")
	}
	c.goTo("Results")
	c.see("[Standings]")
	c.do("a", "Who is my dog?", "Biscuit the greyhound", "A reply to pet", "Mark 2", "No mark yet")
	c.do(right, "I am a pilot now.", "No response.")
	c.do(esc, "[Standings]")
	c.do("/reply to PET"+enter, "1 with", "beta/mini/pet")
	c.do(esc, "[Standings]")
	c.do("/greyhound"+enter, "1 with", "alpha/mini/pet")
	c.do("c", "What should it be?")
	c.do("G"+enter, "Why is there no evidence?")
	c.do(down+enter, "before and after")
	c.do("yLocked out."+enter, "Saved.")
	audited, err := gather.Report(s)
	studytest.Check(t, err)
	if cause := audited.NELog[0].Cause; cause != audit.AccountBlocked {
		t.Errorf("the cause is %q", cause)
	}
	studytest.Check(t, s.RequireVerified(nil))
}

func TestTodayStartsWithAFailedCheck(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Check(t, os.WriteFile(s.Path()+".unverified", nil, 0o600))
	c := open(t, tui.Options{Path: s.Path()})
	c.see("› The last check failed")
	c.do(enter, "Verified")
}
