package shell

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memaudit/study"
	"memaudit/study/plan"
	"memaudit/study/text/document"
	"memaudit/study/today"
	"memaudit/tui/widget"
)

// Session is a study that has just been opened, if any, and the screens to show it on.
type Session struct {
	Study   *study.Study
	Status  today.Status
	Screens []Screen
}

// ScreenName heads a screen's tab, and is all that one screen knows of another.
type ScreenName string

const (
	WelcomeScreen  ScreenName = "Welcome"
	TodayScreen    ScreenName = "Today"
	PlanScreen     ScreenName = "Plan"
	CaptureScreen  ScreenName = "Capture"
	ReviewScreen   ScreenName = "Review"
	ResultsScreen  ScreenName = "Results"
	ForecastScreen ScreenName = "Forecasts"
	LedgerScreen   ScreenName = "Ledger"
)

// Screen is a pane with a tab.
type Screen struct {
	Name ScreenName
	Pane pane
	// NeedsItsFooter is set where a screen's own keys are used many times a minute.
	NeedsItsFooter bool
	// OnlyIf, if set, hides the screen while the plan, which may be nil, has no use for it.
	OnlyIf func(*plan.Plan) bool
}

func (m *Model) enter(s Session) {
	m.ctx, m.stopTasks = context.WithCancel(context.Background())
	m.study, m.status, m.dialogs, m.current = s.Study, s.Status, nil, 0
	m.screens, m.everyScreen = s.Screens, s.Screens
	m.followPlan()
}

func (m *Model) followPlan() {
	showing := m.screens[m.current].Name
	m.screens = slices.DeleteFunc(slices.Clone(m.everyScreen), func(s Screen) bool { return s.OnlyIf != nil && !s.OnlyIf(m.status.Plan) })
	m.current = max(m.find(showing), 0)
}

func (m *Model) find(name ScreenName) int {
	return slices.IndexFunc(m.screens, func(s Screen) bool { return s.Name == name })
}

// EnterSession closes the study that is open, if one is.
func EnterSession(s Session) Effect {
	return func(m *Model) tea.Cmd {
		var failure Effect
		if m.study != nil {
			if err := m.Close(); err != nil {
				failure = Complain(err)
			}
		}
		m.enter(s)
		return m.apply(All(RefreshScreen, fillIn, failure))
	}
}

// Close finishes the work that the user has asked for, so that quitting loses nothing.
func (m *Model) Close() (err error) {
	m.finishWork()
	if m.study == nil {
		return nil
	}
	for _, s := range m.screens {
		if pane, ok := s.Pane.(saver); ok {
			err = errors.Join(err, pane.Save(m.env()))
		}
	}
	return errors.Join(err, m.study.Close())
}

// UseStudy goes on with the same study, under another name or clock.
func UseStudy(s *study.Study) Effect {
	return func(m *Model) tea.Cmd {
		m.study = s
		return nil
	}
}

// UsePlan shows a draft that has just been saved, ahead of the next reload.
func UsePlan(draft *plan.Plan) Effect {
	return func(m *Model) tea.Cmd {
		m.status.Plan = draft
		return nil
	}
}

// GoTo never takes a reviewer from their seat.
func GoTo(name ScreenName) Effect {
	return func(m *Model) tea.Cmd {
		if at := m.find(name); at >= 0 && m.seated() == "" {
			return m.show(at)
		}
		return nil
	}
}

// Hand has a screen begin a task. The screen chooses whether to show itself.
func Hand(name ScreenName, todo today.Todo) Effect {
	return func(m *Model) tea.Cmd {
		if at := m.find(name); at >= 0 && m.seated() == "" {
			return m.apply(m.screens[at].Pane.(doer).Begin(m.env(), todo))
		}
		return nil
	}
}

func (m *Model) show(index int) tea.Cmd {
	m.current, m.dialogs = (index+len(m.screens))%len(m.screens), nil
	return RefreshScreen(m)
}

func RefreshScreen(m *Model) tea.Cmd {
	if pane, ok := m.screens[m.current].Pane.(refresher); ok {
		return m.apply(pane.Refresh(m.env()))
	}
	return nil
}

func (m *Model) withStatus(status today.Status) Effect {
	m.status = status
	m.followPlan()
	return RefreshScreen
}

func Reload(m *Model) tea.Cmd {
	if m.study == nil {
		return RefreshScreen(m)
	}
	s := m.study
	return m.apply(HoldKeys(func() (today.Status, error) { return today.StatusOf(s) }, m.withStatus))
}

// fillIn replaces the outline that a session opens with.
func fillIn(m *Model) tea.Cmd {
	if m.study == nil {
		return nil
	}
	s := m.study
	return m.apply(FreeKeys(NoBar, func(*Task) (today.Status, error) { return today.StatusOf(s) }, m.withStatus))
}

// watch notices other people's writes, and windows that open and close.
func watch(m *Model) tea.Cmd {
	again := after(500*time.Millisecond, watch)
	if m.study == nil || len(m.jobs) > 0 {
		return m.apply(again)
	}
	s, seen, aged := m.study, m.status.Entries, time.Since(m.watchedAt) > 20*time.Second
	look := func(*Task) (Effect, error) {
		if entries, err := s.Entries(); err != nil || entries == seen && !aged {
			return nil, err
		}
		status, err := today.StatusOf(s)
		return func(m *Model) tea.Cmd {
			m.watchedAt = time.Now()
			return m.apply(m.withStatus(status))
		}, err
	}
	return m.apply(All(again, FreeKeys(NoBar, look, Itself)))
}

// seated names the reviewer who has the console, if one does. Until they hand it
// back it has no other screen, and shows nothing that the coordinator began.
func (m *Model) seated() string {
	if pane, ok := m.screens[m.current].Pane.(seat); ok {
		return pane.Seated()
	}
	return ""
}

// seatLine stands in for the tabs, and shows the way out, for which the footer seldom has room.
func (m *Model) seatLine() string {
	tab := m.theme.Tabs([]string{string(m.screens[m.current].Name)}, 0)
	if !slices.ContainsFunc(m.actions(), func(a Action) bool { return a.Help().Key == "esc" && a.Help().Desc == "hand back" }) {
		return tab
	}
	return widget.Spread(tab, m.theme.Paint(document.Faint, "Esc hands the console back "), m.width)
}

// AskToHandBack is the only way out of a reviewer's seat.
func AskToHandBack(reviewer string, leave func()) Effect {
	var d document.Document
	d.Say(document.Plain, "%s's marks are saved.", reviewer)
	d.Say(document.Warning, "The other screens show which product said what, so a reviewer must not see them.")
	d.Say(document.Plain, "Press y once the coordinator or the next reviewer has the keyboard, or Esc to go on reviewing.")
	return Confirm("Hand the console back?", d, "hand back", func(m *Model) tea.Cmd {
		leave()
		waiting := m.afterHandBack
		m.dialogs, m.afterHandBack = nil, nil
		return m.apply(All(waiting...))
	})
}

// unseenByReviewer keeps an effect, whose notice or dialog may name a product, until no reviewer is seated.
func unseenByReviewer(e Effect) Effect {
	return func(m *Model) tea.Cmd {
		if m.seated() == "" {
			return m.apply(e)
		}
		m.afterHandBack = append(m.afterHandBack, e)
		return nil
	}
}
