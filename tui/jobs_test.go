package tui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memaudit/rubric"
	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/forecasting/livetest"
	"memaudit/study/publish/bundle"
	"memaudit/study/rfc3161/tsatest"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func openOn(t *testing.T, s *study.Study) *terminal {
	t.Helper()
	c := open(t, tui.Options{Path: s.Path(), As: studytest.Operator})
	c.see("To do")
	return c
}

func detailOf(t *testing.T, s *study.Study, cell string) *capture.Detail {
	t.Helper()
	detail, err := capture.DetailOf(s, cell)
	studytest.Check(t, err)
	return detail
}

func wantResponse(t *testing.T, s *study.Study, cell, want string) {
	t.Helper()
	if got := detailOf(t, s, cell).Response; got == nil || *got != want {
		t.Errorf("%s does not have the response %q", cell, want)
	}
}

func TestADoubtedKeyIsAmendedAndItsCellGoesBackToReview(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	recordPet(t, s, run, "Biscuit!")
	studytest.Review(t, s, "bob", studytest.Always(rubric.Correct))
	ann := open(t, tui.Options{Path: s.Path(), As: "ann"})
	ann.see("Biscuit!")
	ann.do("fA nickname counts too."+enter, "Flagged")
	ann.do("2", "Nothing waits for ann")

	c := openOn(t, s)
	c.see("1 doubt")
	c.do("/doubt"+enter+enter, "A nickname counts too.")
	c.do(enter, "The key of pet")
	c.do(strings.Repeat(enter, 4), "Nothing was changed.")
	c.do(enter, "The key of pet")
	c.do(" or Bis"+strings.Repeat(enter, 4), "before and after", "post hoc")
	c.do("yAnn is right."+enter, "Saved.")
	ann.see("Biscuit or Bis")
}

func TestTheAdjudicatorSettlesAndTheAnalystCorrects(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan+"adjudicator: cho")
	recordPet(t, s, run, "Some biscuit?")
	for range 2 {
		studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
		studytest.Review(t, s, "bob", studytest.Always(rubric.Failed))
		studytest.Review(t, s, "ann", studytest.Always(rubric.Correct))
	}
	cho := open(t, tui.Options{Path: s.Path(), As: "cho"})
	cho.see("round 3", "reviewer 2 gave 0")
	cho.do("1"+enter, "Nothing waits for cho")

	c := openOn(t, s)
	c.goToGrid()
	c.see("1/2 50.0%")
	c.do(enter, "1, settled by the")
	c.do("c"+down+enter, "before and after", "2/2 100.0%")
	c.do("yIt names the dog."+enter, "2, corrected")
	if got := detailOf(t, s, run+"/pet").Mark; got != rubric.Correct {
		t.Errorf("the cell stands at %s", got)
	}
}

func TestAPacketGoesOutAndComesBack(t *testing.T) {
	t.Parallel()
	s, run := seeded(t, studytest.SmallPlan)
	recordPet(t, s, run, "Biscuit!")
	studytest.Review(t, s, "bob", studytest.Always(rubric.Partial))
	c := openOn(t, s)
	c.goTo("Review")
	c.see("1 waiting")
	c.do("x"+enter, "Packed 1 cell for ann")

	packet := filepath.Join(filepath.Dir(s.Path()), "ann.packet")
	ann := open(t, tui.Options{Path: packet})
	ann.see("from a packet", "Biscuit!")
	ann.do("0", "Nothing waits")
	ann.do("u", "revising: you gave 0")
	ann.do("1", "Saved 1")

	c.do("m"+packet+enter, "Merged 1 mark of ann")
	if got := detailOf(t, s, run+"/pet").Mark; got != rubric.Partial {
		t.Errorf("the cell stands at %q", got)
	}
}

func TestAChatIsImportedAfterItsDatesAreSettledAndItsPreviewSeen(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Advance(t, s, time.Until(livetest.Start.Add(time.Hour)))
	chat := livetest.File(t, "chat.txt", "04/01/2100, 09:10 - Mia: My dog is Biscuit", "04/01/2100, 09:11 - Pal: What a name!")
	c := openOn(t, s)
	c.do("i"+chat+strings.Repeat(enter, 4), "Day or month first?")
	c.do(enter, "nothing is written yet", "What a name!")
	c.do("y", "Imported 1 item")
	wantResponse(t, s, "alpha/mini/dog", "What a name!")
}

func TestAProductGetsItsAPIAndIsDriven(t *testing.T) {
	t.Setenv("ALPHA_KEY", "secret")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "Heard at ", r.URL.Path)
	}))
	defer server.Close()
	s := studytest.Draft(t, studytest.SmallPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(down+down+down+"p", "The driver of Alpha Pal")
	c.do(down+down+enter+server.URL+enter+"pal-1"+enter+"sk-secret"+enter, "never be the key itself")
	c.do(ctrlU+"ALPHA_KEY"+enter, "kindroid at "+server.URL)
	c.do("Ly", "Locked")
	c.see("by its driver")
	c.do("/alpha"+enter+enter+"y", "Recorded 2 responses")
	wantResponse(t, s, "alpha/mini/job", "Heard at /v1/send-message")
}

func TestATimestampByFilesAndByAddress(t *testing.T) {
	t.Parallel()
	authority := tsatest.New(t)
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	c := openOn(t, s)
	c.goTo("Ledger")
	c.do("t", "self attested")
	c.do("r"+enter, "press a here")
	reply := authority.Write("reply.tsr", authority.Reply(strings.TrimSuffix(s.Path(), study.Extension)+".tsq"))
	c.do("a"+reply+enter+reply+enter, "holds no certificate", "CERTIFICATE")
	c.do(ctrlU+authority.Roots+enter, "Timestamped through entry 2")
	c.do("t", "witnessed by an outside timestamp")
	c.do("s"+authority.Serve()+enter+authority.Roots+enter, "Timestamped through entry 4")
	c.do("v", "Verified")
}

func TestTheNameGivenInTheConsoleIsRemembered(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	first := open(t, tui.Options{Path: s.Path()})
	first.do("uCora"+enter, "as Cora")
	first.quit()
	c := open(t, tui.Options{Path: s.Path()})
	c.do("nA note."+enter+enter, "Logged")
	entries, err := s.Ledger(1, 0, "")
	studytest.Check(t, err)
	if entries[0].Actor != "Cora" {
		t.Errorf("the ledger says %+v", entries[0])
	}
}

func TestACommandThatCannotRunIsCaughtInItsForm(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "my bot")
	studytest.Check(t, os.WriteFile(program, []byte("#!/bin/sh\necho '{\"response\": \"Hi\"}'\n"), 0o600))
	s := studytest.Draft(t, studytest.SmallPlan, true)
	c := openOn(t, s)
	c.goTo("Plan")
	c.do(down+down+down+"p", "The driver of Alpha Pal")
	c.do(strings.Repeat(down, 5)+enter, "for each message")
	c.do(program+enter, "executable")
	studytest.Check(t, os.Chmod(program, 0o700))
	c.do(enter, "the command")
	c.do("Ly", "Locked")
	c.do("dy", "Recorded 2 responses")
}

func TestTheExportFormRemembersWhatTheLastEditionHid(t *testing.T) {
	t.Chdir(t.TempDir())
	s, run := seeded(t, studytest.SmallPlan)
	studytest.Check(t, os.WriteFile("private.png", []byte("pixels"), 0o600))
	draft := capture.Draft{Bubbles: [][]byte{[]byte("Biscuit!")}, Evidence: []string{"private.png"}, Method: capture.Pasted}
	studytest.Check(t, capture.KeepDraft(s, run, "pet", draft))
	c := openOn(t, s)
	c.see("a pasted reply waits")
	c.do(enter, "Biscuit!")
	c.do(ctrlS, "Recorded")
	c.goTo("Results")
	c.do("x", "New folder")
	c.do(enter+down+enter+down+strings.Repeat(enter, 4)+"Ours."+enter, "pet: private.png")
	c.do(" "+enter+enter+"A face."+enter, "Exported edition 1")

	c = openOn(t, s)
	c.goTo("Results")
	c.do("x", "New folder")
	c.do(strings.Repeat(enter, 10), "Exported edition 2")
	last, err := study.Query(s, bundle.LastOptions)
	if err != nil || !last.Pseudonyms || len(last.Withhold) != 1 || last.Why != "A face." || last.Summary != "Ours." {
		t.Errorf("the second edition was made with %+v (%v)", last, err)
	}
}
