package shell

import (
	"errors"
	"os"
	"strings"
	"testing"

	"memaudit/study"
	"memaudit/study/audit/capture"
	"memaudit/study/audit/review"
	"memaudit/study/publish/bundle"
	"memaudit/study/refuse"
	"memaudit/study/studytest"
)

func errorOf[T any](_ T, err error) error { return err }

func TestTheConsoleNamesAKeyWhereACommandNamesAFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	studytest.Check(t, os.WriteFile("notes.txt", []byte("These are notes, and no study."), 0o600))
	s := studytest.Rehearsal(t, studytest.SmallPlan)
	studytest.Send(t, s, "alpha/mini", "dog")
	for _, c := range []struct {
		kind refuse.Kind
		err  error
		want string
	}{
		{refuse.NoStudy, errorOf(study.Open("missing.study")), "choose New study"},
		{refuse.NotAStudy, errorOf(study.Open("notes.txt")), "a reviewer's packet"},
		{refuse.Locked, errorOf(s.Lock(true)), "press Enter"},
		{refuse.ItemSettled, errorOf(capture.Record(s, studytest.Reply("alpha/mini", "dog", "Again"))), "Ctrl-U"},
		{refuse.NotInQueue, review.As(s, "ann").Score("AAAAAAAA", review.Judgement{Mark: "2"}), "u changes"},
		{refuse.NotABundle, errorOf(bundle.VerifyAny(t.TempDir(), "", nil)), "x on Results"},
	} {
		refusal, _ := refuse.As(c.err)
		if !errors.Is(c.err, c.kind) || !strings.Contains(refusal.Remedy, "`memaudit") {
			t.Errorf("%s: got %#v", c.kind, c.err)
		}
		m := consoleOf(&chair{})
		m.apply(Complain(c.err))
		if shown := m.notice.Text; !strings.Contains(shown, c.want) || strings.Contains(shown, "`memaudit") {
			t.Errorf("%s: the console says %q", c.kind, shown)
		}
	}
}

func TestARefusalWithoutAKindKeepsItsHint(t *testing.T) {
	m := consoleOf(&chair{})
	m.apply(Complain(refuse.Because("the file is empty").Hint("choose another")))
	if want := "The file is empty. Choose another."; m.notice.Text != want {
		t.Errorf("the console says %q, want %q", m.notice.Text, want)
	}
}
