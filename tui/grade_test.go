package tui_test

import (
	"context"
	"strings"
	"testing"

	"memaudit/rubric"
	"memaudit/study/audit/grade"
	"memaudit/study/plan"
	"memaudit/study/studytest"
	"memaudit/tui"
)

func TestAScreeningIsGradedByOneKeyAndSaysWhatItIs(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, strings.Replace(studytest.SmallPlan, "reviewers: [ann, bob]", "grader: {kind: match}", 1))
	studytest.Finish(t, s, nil)
	c := open(t, tui.Options{Path: s.Path(), As: studytest.Operator})
	c.see("Have the grader mark 10 responses", plan.ScreeningLabel)
	c.do("m", "Graded 10 responses", "Every cell is settled")
}

func TestASecondLookLeadsToACorrection(t *testing.T) {
	t.Parallel()
	s := studytest.Rehearsal(t, studytest.SmallPlan+"grader: {kind: match}\n")
	studytest.Finish(t, s, studytest.Always(rubric.Correct))
	_, err := grade.Run(context.Background(), s, nil)
	studytest.Check(t, err)
	c := open(t, tui.Options{Path: s.Path(), As: studytest.Operator})
	c.see("Every cell is settled")
	c.goTo("Results")
	c.see("second look (10)")
	c.do("L", "Second look", "alpha/mini/pet")
	c.do("c", "It stands at 2")
}

func TestThePlanFormsReachTheGrader(t *testing.T) {
	t.Parallel()
	s := studytest.Draft(t, strings.Replace(studytest.SmallPlan, "reviewers: [ann, bob]", "", 1), true)
	c := open(t, tui.Options{Path: s.Path(), As: studytest.Operator})
	c.see("Write the plan")
	c.goTo("Plan")
	c.see("People and rules")
	c.do("j", "grader")
	c.do("m", "Which machine marks")
	c.do(enter, "whole-word matching", plan.ScreeningLabel)
}
