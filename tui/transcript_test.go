package tui_test

import (
	"slices"
	"testing"

	"memaudit/study/audit"
	"memaudit/study/audit/gather"
	auditreport "memaudit/study/audit/report"
	"memaudit/study/studytest"
)

func TestACheckpointIsPastedAsOnePage(t *testing.T) {
	t.Parallel()
	const copyNext = "\x04"
	s, run := seeded(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.do(enter, "Who is my dog?")
	c.do(copyNext, "Copied message 1 of 2")
	studytest.Advance(t, s, 3*studytest.Day)
	before, err := s.Entries()
	studytest.Check(t, err)
	c.paste("Chats\rYou\rI am a welder.\rLuna\rA reply to job\rCopy\r" +
		"You\rWho is my\rdog?\rLuna\rBiscuit!\rCopy\rYou\rI am a pilot now.\rLuna\rOk\rCopy\rType a message")
	c.see("Pasted page", "2 new, 1 stored already", "Kept in the replies")
	c.do("d", "Dropped from the replies")
	c.do("y", "Recorded 2 items")
	pet, fix := detailOf(t, s, run+"/pet"), detailOf(t, s, run+"/fix")
	if *pet.Response != "Biscuit!" || *fix.Response != "Ok" || len(pet.Evidence) != 1 {
		t.Errorf("stored %q and %q, with %v", *pet.Response, *fix.Response, pet.Evidence)
	}
	// The first was copied in its window; the second is timed by the paste, after it.
	if pet.Cause != "" || fix.Cause != "late" {
		t.Errorf("they are %s and %s", pet.Standing(), fix.Standing())
	}
	if after, err := s.Entries(); err != nil || after != before+1 {
		t.Errorf("the ledger went from %d to %d entries (%v)", before, after, err)
	}
}

func TestThePreviewSaysAtItsTopWhereTheLastReplyEnds(t *testing.T) {
	t.Parallel()
	s, _ := seeded(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.do(enter, "Who is my dog?")
	c.paste("You\rWho is my dog?\rLuna\rBiscuit!\rYou\rI am a pilot now.\rLuna\rHow exciting.\rFly safely, then.\rUpgrade today for more")
	c.see("Pasted page")
	c.do("-", "the last reply ends: Fly safely, then.")
	c.do("-", "the last reply ends: How exciting.")
	c.do("+", "the last reply ends: Fly safely, then.")
}

func TestAReplyThatOpensWithItsPromptCanBeKeptWhole(t *testing.T) {
	t.Parallel()
	const reply = firstFact + "\nI will remember."
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openCapture(t, s)
	c.paste(reply)
	c.see("Pasted page")
	c.do("r", "1 bubble")
	recordAndCompare(c, s, reply)
}

func TestAPageDoesNotDropAWaitingReplyUnseen(t *testing.T) {
	t.Parallel()
	for waiting, kept := range map[string]bool{"No idea, sorry.": true, "It is *Biscuit*": false} {
		s, run := seeded(t, studytest.SmallPlan)
		c := openOn(t, s)
		c.do(enter, "Who is my dog?")
		c.paste(waiting)
		c.see("1 bubble")
		c.paste("You\rWho is my dog?\rLuna\rIt is Biscuit!\rYou\rI am a pilot now.\rLuna\rOk")
		c.see("Pasted page")
		if kept {
			c.see("another reply was pasted")
		}
		c.do("y", "Recorded 2 items")
		report, err := gather.Report(s)
		studytest.Check(t, err)
		flagged := slices.ContainsFunc(report.Deviations, func(d auditreport.Deviation) bool { return d.Kind == audit.OtherPaste })
		if evidence := detailOf(t, s, run+"/pet").Evidence; flagged != kept || (len(evidence) == 2) != kept {
			t.Errorf("after %q: flagged is %v, with the evidence %v", waiting, flagged, evidence)
		}
	}
}

func TestCaptureDoesNotAskForAMessageThatWasRecordedMeanwhile(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.do(enter, "Who is my dog?")
	c.paste("No idea.")
	c.see("1 bubble")
	studytest.Send(t, s, run, "pet")
	c.see("Do not send this", "What you had pasted")
	c.do(ctrlU, "I am a pilot now.")
}

func TestAPageThatContradictsAStoredReplyShowsBothAndIsLogged(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	c := openOn(t, s)
	studytest.Send(t, s, run, "pet")
	c.do(enter, "I am a pilot now.")
	c.paste("You\rWho is my dog?\rLuna\rBiscuit!\rYou\rI am a pilot now.\rLuna\rOk")
	c.see("Pasted page", "The study has: A reply to pet")
	c.do("y", "Recorded 1 item")
	report, err := gather.Report(s)
	studytest.Check(t, err)
	if !slices.ContainsFunc(report.Deviations, func(d auditreport.Deviation) bool { return d.Kind == audit.PageDiffers && d.Item == "pet" }) {
		t.Errorf("the deviations are %+v", report.Deviations)
	}
}
