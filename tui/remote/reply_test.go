package remote_test

import (
	"net/http"
	"regexp"
	"testing"

	"memaudit/study/audit"
	"memaudit/study/audit/capture"
	"memaudit/study/studytest"
)

func TestAStaleFormNeverStoresUnderTheNextItem(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	for range 2 {
		s.reply("dog", "Good\r\ndog.", "record").is(http.StatusOK, "I am a welder.").lacks("Nothing was saved")
	}
	s.reply("dog", "From an old tab.", "record").is(http.StatusConflict, "Nothing was saved", "From an old tab.").lacks("<form")
	s.reply("dog", "From an old tab.", "autosave").is(http.StatusConflict)
	s.reply("dog", "", "ne", "cause", "outage", "note", "Down").is(http.StatusConflict)
	s.get("olga", "run?run="+run).is(http.StatusOK, "I am a welder.").lacks("old tab")
	if dog, job := s.detail("dog"), s.detail("job"); dog.Text() != "Good\ndog." || dog.History[0].By != "olga" || len(job.History) > 0 {
		t.Errorf("stored %+v and %+v", dog, job)
	}
}

func TestAnEmptyBoxNeitherDropsNorRecordsAReplyPastedElsewhere(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	check(t, capture.KeepDraft(s.study, run, "dog", capture.Draft{Bubbles: [][]byte{[]byte("One"), []byte("Two")}, Method: capture.Pasted}))
	s.reply("dog", "", "record").is(http.StatusUnprocessableEntity, "pasted elsewhere", "One\n\nTwo")
	s.reply("dog", "", "autosave").is(http.StatusNoContent)
	s.reply("dog", "", "record").is(http.StatusUnprocessableEntity, "empty")
}

func TestADoubtedReplyComesBackUntilItIsVouchedFor(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	s.reply("dog", "Mia\nMy dog is Biscuit.\nPal\nWhat a name!", "record").is(http.StatusUnprocessableEntity, "copied chat", "What a name!")
	asked := s.reply("dog", "My dog is Biscuit.", "record").is(http.StatusUnprocessableEntity, "the prompt itself")
	doubted := regexp.MustCompile(`name="doubted" value="(\w+)"`).FindStringSubmatch(asked.body)[1]
	s.reply("dog", "I am Beta Buddy.", "record-as-is", "doubted", doubted).is(http.StatusUnprocessableEntity, "another product")
	s.reply("dog", "My dog is Biscuit.", "record-as-is", "doubted", doubted).is(http.StatusOK, "Recorded")
	if dog := s.detail("dog"); len(dog.History) != 1 || len(dog.Evidence) > 0 {
		t.Errorf("the earlier drafts left a trace: %+v", dog)
	}
}

func TestNENeedsItsNoteAndKeepsTheReplyMeanwhile(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	s.reply("dog", "Half a rep", "ne", "cause", "capture_lost").is(http.StatusUnprocessableEntity, "needs a note", "Half a rep").lacks("--note")
	s.reply("dog", "Half a rep", "ne", "cause", "capture_lost", "note", "It crashed").is(http.StatusOK, "as NE")
	if cause := s.detail("dog").Cause; cause != audit.CaptureLost {
		t.Errorf("the cause is %q", cause)
	}
}

func TestAReplyPastedInItsWindowIsNotLateAndKeepsItsPlace(t *testing.T) {
	t.Parallel()
	s := serve(t, studytest.SmallPlan)
	s.toDay7()
	s.reply("pet", "Biscuit!", "autosave").is(http.StatusNoContent)
	if draft, err := capture.ReadDraft(s.study, run, "pet"); err != nil || !draft.HasReply() {
		t.Fatalf("the console would find %+v, %v", draft, err)
	}
	studytest.Advance(t, s.study, 7*studytest.Day)
	s.get("olga", "run?run="+run+"&at=current").is(http.StatusOK, "gives up", "Send the overdue messages first")
	s.get("olga", "run?run="+run).is(http.StatusOK, "Who is my dog?", "Biscuit!").lacks("window closed")
	s.reply("pet", "Biscuit!", "record", "at", "overdue").is(http.StatusOK, "Recorded", "I am a pilot now.", "window closed").lacks("Late: sent")
	s.reply("fix", "", "missed", "cause", "missed_window", "note", "Away").is(http.StatusOK, "That ends day 7")
}
