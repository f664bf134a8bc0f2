package today_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/grade"
	"memaudit/study/publish/bundle"
	"memaudit/study/studytest"
)

func TestMachineMarksOutdateAnEditionAndAskForASecondLook(t *testing.T) {
	s := studytest.Rehearsal(t, studytest.SmallPlan+"grader: {kind: match}\n")
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	_, err := bundle.Propose(s, filepath.Join(t.TempDir(), "first"), bundle.Options{}).Commit()
	studytest.Check(t, err)
	todo := func() string { return fmt.Sprint(statusOf(t, s).Todo) }
	if !strings.Contains(todo(), "no result has changed") || strings.Contains(todo(), "second look") {
		t.Errorf("before grading: %s", todo())
	}
	_, err = grade.Run(t.Context(), s, nil)
	studytest.Check(t, err)
	if strings.Contains(todo(), "no result has changed") || !strings.Contains(todo(), "second look at") {
		t.Errorf("after grading: %s", todo())
	}
}
