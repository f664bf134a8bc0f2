package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/studytest"
)

func TestTheCoordinatorsWorkWaitsForTheHandBack(t *testing.T) {
	m := newModel("")
	opened, err := openSession(studytest.Rehearsal(t, studytest.SmallPlan).Path(), studytest.Operator)
	studytest.Check(t, err)
	m.enter(opened)
	t.Cleanup(func() { studytest.Check(t, m.close()) })
	work := func(study.Progress) (string, error) { return "alpha/mini", nil }
	started := m.apply(startTask("Sending to alpha", work, func(run string) effect { return succeed("Sent to %s.", run) }))
	m.apply(goWith(reviewScreen, func(r *reviewPage) { r.handTo("ann") }))
	m.jobs = nil
	screen := func() string { return strings.Join(m.draw(), "\n") }
	during := screen()
	m.handle(started().(tea.BatchMsg)[0]())
	m.apply(goTo(resultsScreen))
	if shown := during + screen(); strings.Contains(shown, "alpha") || m.seated() != "ann" {
		t.Fatalf("ann was shown:\n%s", shown)
	}
	m.handleInput(keyNamed("esc"))
	m.handleInput(keyNamed("y"))
	if !strings.Contains(screen(), "Sent to alpha/mini.") {
		t.Errorf("the coordinator is not told:\n%s", screen())
	}
}
