package tui_test

import (
	"testing"

	"memaudit/study/audit/review"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestAReviewerSkipsNotesFlagsAndRevisesByKeys(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	studytest.Send(t, s, run, "pet", "fix")
	ann := review.As(s, "ann")
	queue, err := ann.Queue()
	studytest.Check(t, err)
	skipped := queue.Next.Code
	c := open(t, tui.Options{Path: s.Path(), As: "ann"})
	c.see("Response " + skipped)
	c.press("t")
	c.see("All that the persona had told", "My dog is Biscuit.", "I am a welder.")
	c.press(esc)
	c.see("Response " + skipped)
	c.press("s", "w", "n")
	c.see("Your note")
	c.press("Rex", enter)
	c.see("Note: Rex", "gave its product away")
	c.press("2")
	c.see("Response "+skipped, "skipped before")
	c.press("1")
	c.see("Nothing waits for ann")
	c.press("m")
	c.see("My marks")
	c.press("j", enter)
	c.see("revising: you gave 2", "Note: Rex")
	c.press("i")
	c.see("Saved 0 invented")
	marks, err := ann.Marks()
	studytest.Check(t, err)
	if marks[0].Judgement != (review.Judgement{Mark: "0", Note: "Rex", Invented: true, GaveAway: true}) ||
		marks[1].Code != skipped || marks[1].Judgement != (review.Judgement{Mark: "1"}) {
		t.Errorf("the marks are %+v", marks)
	}
}
