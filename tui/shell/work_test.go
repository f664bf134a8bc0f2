package shell

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study/studytest"
)

// chair is a screen that may seat a reviewer.
type chair struct{ reviewer string }

func (c *chair) Seated() string { return c.reviewer }

func (c *chair) View(Env) []string { return nil }

func (c *chair) Actions(Env) []Action {
	return []Action{On("esc", "hand back", Always(AskToHandBack(c.reviewer, func() { c.reviewer = "" })))}
}

func consoleOf(first pane) *Model {
	return New(Session{Screens: []Screen{{Name: ReviewScreen, Pane: first}, {Name: ResultsScreen, Pane: &chair{}}}}, nil)
}

func TestTheCoordinatorsWorkWaitsForTheHandBack(t *testing.T) {
	desk := &chair{}
	m := consoleOf(desk)
	work := func(*Task) (string, error) { return "alpha/mini", nil }
	started := m.apply(FreeKeys("Sending to alpha", work, func(run string) Effect { return Succeed("Sent to %s.", run) }))
	desk.reviewer = "ann"
	drawn := func() string { return strings.Join(m.draw(), "\n") }
	during := drawn()
	m.handle(started().(tea.BatchMsg)[0]())
	m.apply(GoTo(ResultsScreen))
	if shown := during + drawn(); strings.Contains(shown, "alpha") || m.seated() != "ann" {
		t.Fatalf("ann was shown:\n%s", shown)
	}
	m.handleInput(tea.KeyPressMsg{Code: tea.KeyEscape})
	m.handleInput(tea.KeyPressMsg{Code: 'y', Text: "y"})
	if !strings.Contains(drawn(), "Sent to alpha/mini.") {
		t.Errorf("the coordinator is not told:\n%s", drawn())
	}
}

func TestQuittingStopsATaskAndWaitsForIt(t *testing.T) {
	for _, c := range []struct {
		name    string
		tidying time.Duration
		awaited bool
	}{{"prompt", time.Second, true}, {"stuck", time.Hour, false}} {
		synctest.Test(t, func(t *testing.T) {
			m := consoleOf(&chair{})
			var tidied atomic.Bool
			started := m.apply(FreeKeys("Sending", func(t *Task) (Effect, error) {
				<-t.UntilQuit().Done()
				time.Sleep(c.tidying) // In a bubble, where it takes no time.
				tidied.Store(true)
				return nil, nil
			}, Itself))
			go started().(tea.BatchMsg)[0]()
			synctest.Wait()
			studytest.Check(t, m.Close())
			if tidied.Load() != c.awaited {
				t.Errorf("a %s task had tidied up by the console's end: %v", c.name, tidied.Load())
			}
			time.Sleep(c.tidying)
		})
	}
}
