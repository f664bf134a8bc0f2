package tui_test

import (
	"testing"

	"memaudit/study/studytest"
)

func TestResultsCompareWithAnEarlierStudy(t *testing.T) {
	t.Parallel()
	earlier, later := studytest.Rehearsal(t, studytest.SmallPlan), studytest.Rehearsal(t, studytest.SmallPlan)
	c := openOn(t, later)
	c.goTo("Results")
	c.see("Standings")
	c.do("c", "The earlier study")
	c.paste(earlier.Path())
	c.do("\r", "What changed between two studies")
}
