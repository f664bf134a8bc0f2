package tui_test

import (
	"slices"
	"testing"
	"time"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

const ctrlNextMessage, ctrlMissedAll = "\x04", "\x18"

func TestOneKeyCopiesEachMessageAndThePlaceOutlivesTheProgram(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openCapture(t, s)
	c.do(ctrlNextMessage+ctrlNextMessage, "Copied message 2 of 2.", "2 of 2 copied", secondFact)
	c.do(ctrlY+ctrlNextMessage, "Every message has been copied")
	c.quit()
	if want := []string{firstFact, secondFact, secondFact}; !slices.Equal(c.clipboard, want) {
		t.Errorf("the clipboard got %q", c.clipboard)
	}
	c = openCapture(t, s)
	c.see("2 of 2 copied")
	c.do(ctrlU, "fact 1 of 2")
	c.do(ctrlNextMessage, "2 of 2 copied")

	// A single reply still goes to the first message, timed so that the second can follow it.
	studytest.Advance(t, s, time.Hour)
	c.paste("Lovely.")
	c.see("You sent on ahead", "fact 1 of 2")
	c.do(enter, "Ctrl-S records the reply.", "1 bubble")
	c.do(ctrlS, "Recorded alpha/mini/dog (7 B)", "Alpha Pal │ Lovely.", "copy again")
	draft, err := capture.ReadDraft(s, "alpha/mini", "job")
	studytest.Check(t, err)
	second := studytest.Reply("alpha/mini", "job", "Hot work.")
	second.SentAt = draft.CopiedAt["job"]
	if len(draft.CopiedAt) != 1 || second.SentAt.IsZero() {
		t.Fatalf("the times kept are %v", draft.CopiedAt)
	}
	_, err = capture.Record(s, second)
	studytest.Check(t, err)
}

func TestAMissedCheckpointIsOneStep(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	studytest.Advance(t, s, 3*studytest.Day)
	studytest.Send(t, s, "beta/mini", "dog", "job")
	before, err := s.Entries()
	studytest.Check(t, err)
	c := openOn(t, s)
	c.do(enter, "Who is my dog?", "^x missed all")
	c.do(ctrlMissedAll, "rest of day 7", "2 messages")
	c.do(enter+"I was ill."+enter, "Logged 2 messages", "That ends day 7")
	for item, want := range map[string]audit.Cause{
		"pet": audit.MissedWindow, "fix": audit.MissedWindow, "kept": audit.PrerequisiteMissing, "mood": "",
	} {
		if got := detailOf(t, s, run+"/"+item).Cause; got != want {
			t.Errorf("%s has the cause %q, want %q", item, got, want)
		}
	}
	if after, err := s.Entries(); err != nil || after != before+1 {
		t.Errorf("the ledger went from %d to %d entries (%v)", before, after, err)
	}
}
