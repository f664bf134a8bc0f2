package tui_test

import (
	"slices"
	"strings"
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
	c.see("Pasted page: its furniture", "furniture  Luna", "REPLY      Biscuit!")
	c.do(enter, "2 new, 1 stored already", "Left out as furniture: Luna | Copy")
	c.do("y", "no swipe")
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

func TestEachDoubtIsMendedBeforeAPageIsRecorded(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "    probes:", `      - {id: row, say: I row on Sundays.}
      - {id: tea, say: The kettle is green.}
      - {id: born, say: I was born in Hull.}
    probes:`, 1))
	c := openCapture(t, s)
	c.paste("My dog is Biscuit.\rLuna\rThought for 3s\rSweet.\rHugs!\r" +
		"I am a welder.\rLuna\rHot work.\rHugs!\rOn Sundays I go rowing.\rOn a river?\r" +
		"The kettle is green.\rLuna\rNoted.\rHow is Biscuit\rHugs!\r" +
		"I was born in Hull.\rLuna\rA fine city.\rHugs!\rUpgrade today")
	c.see("its furniture", "furniture  Hugs!")
	c.do("Gkx", "REPLY      Hugs!")
	c.do(enter, "This short line")
	c.do("yjs", "left out   Thought for 3s")
	c.do(enter, "scroll up and copy again")
	c.do("jjjjw", "Which message")
	c.do(enter, "you        On Sundays I go rowing.", "The script has")
	c.do(enter, "This short line")
	c.do("a", "unasked    How is Biscuit")
	c.do(enter, "Where does it end?")
	c.do("e", "left out   Hugs!")
	c.do("u", "REPLY      Hugs!")
	c.do("je", "left out   Upgrade today")
	c.do(enter, "no doubts", "5 new", "slightly other words", "answer unasked")
	c.do("y", "no swipe")
	c.do("y", "Can you vouch")
	for item, want := range map[string]string{
		"dog": "Sweet.\nHugs!", "job": "Hot work.\nHugs!", "row": "On a river?", "tea": "Noted.", "born": "A fine city.\nHugs!",
	} {
		if got := *detailOf(t, s, "alpha/mini/"+item).Response; got != want {
			t.Errorf("%s is %q, want %q", item, got, want)
		}
	}
}

func TestALongReplyIsShownToItsEndBeforeItIsAccepted(t *testing.T) {
	t.Parallel()
	c := openCapture(t, studytest.Rehearsal(t, studytest.SmallPlan))
	c.paste(firstFact + "\r" + strings.Repeat("What a name.\r", 40) + "Upgrade today!")
	c.see("Where does it end?")
	c.do(enter, "Upgrade today!", "in doubt")
	c.do(enter, "no doubts")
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
		c.do(enter+enter+enter, "no doubts")
		if kept {
			c.see("another reply was pasted")
		}
		c.do("y", "no swipe")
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
	c.see("Pasted page")
	c.do(enter+enter+enter, "the study has \"A reply to pet")
	c.do("y", "no swipe")
	c.do("n", "Recorded 1 item")
	report, err := gather.Report(s)
	studytest.Check(t, err)
	if !slices.ContainsFunc(report.Deviations, func(d auditreport.Deviation) bool { return d.Kind == audit.PageDiffers && d.Item == "pet" }) {
		t.Errorf("the deviations are %+v", report.Deviations)
	}
}
